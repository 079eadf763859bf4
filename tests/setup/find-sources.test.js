import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { findSources } from "../../src/setup/find-sources.ts";
import { project } from "../support/checkouts.js";
import { tempFolder, writeFiles } from "../support/inkwell.js";
import { repository } from "../support/repositories.js";

const texts = (...paths) => Object.fromEntries(paths.map((path) => [path, "Text."]));

async function found(files, links = {}, ignored = {}) {
  const root = repository("shop", undefined, { ".gitignore": "local/\n", ...files });
  writeFiles(root, ignored);
  for (const [path, target] of Object.entries(links)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    symlinkSync(target, join(root, path));
  }
  const { globs, leftOut } = await findSources(root);
  return { globs: globs.sort(), leftOut: Object.fromEntries(leftOut) };
}

test("init follows imports from each file's folder, but not in code", async () => {
  const { globs, leftOut } = await found({
    "CLAUDE.md":
      "See @docs/a.md, @package.json and ann@b.md.\n\n- @./my\\ notes.md#top\n\n`@b.md`\n\n```\n@b.md\n```\n\n@gone.md",
    "docs/a.md": "@deep/c.md @../CLAUDE.md",
    "app/CLAUDE.md": "(@style.md)",
    "AGENTS.md": "@b.md",
    ...texts("b.md", "my notes.md", "docs/deep/c.md", "app/style.md", "package.json"),
  });
  expect(globs).toEqual([
    "AGENTS.md",
    "CLAUDE.md",
    "app/CLAUDE.md",
    "app/style.md",
    "docs/a.md",
    "docs/deep/c.md",
    "my notes.md",
  ]);
  expect(leftOut).toEqual({});
});

test("init takes the instructions on a folder of tests, but no fixture's", async () => {
  const teams = ["tests/CLAUDE.md", "web/test/AGENTS.md"];
  const others = ["tests/app/CLAUDE.md", "tests/fixtures/AGENTS.md", "vendor/lib/tests/AGENTS.md"];
  expect((await found(texts(...teams, ...others))).globs).toEqual(teams);
});

test("init takes the targets of linked rules, and other tools' memories", async () => {
  const { globs } = await found(
    {
      "ai/main.md": "@more.md",
      ...texts(
        "ai/more.md",
        "one.md",
        "team/two.mdc",
        "three.md",
        ".serena/memories/a.md",
        "docs/memory-bank/b.md",
      ),
    },
    {
      "CLAUDE.md": "ai/main.md",
      "app/AGENTS.md": "../three.md",
      ".claude/rules/web/one.md": "../../../one.md",
      ".claude/rules/loop": ".",
      ".claude/rules/self.md": "self.md",
      ".cursor/rules": "../team",
    },
    texts("local/memory-bank/c.md"),
  );
  expect(globs).toEqual([
    ".serena/memories/**/*.md",
    "ai/main.md",
    "ai/more.md",
    "docs/memory-bank/**/*.md",
    "one.md",
    "team/two.mdc",
    "three.md",
  ]);
});

test("init names what a rule leads to outside the checkout, ignored or secret, and leaves it out", async () => {
  const outside = tempFolder();
  writeFiles(outside, texts("diary.md"));
  const { globs, leftOut } = await found(
    {
      "CLAUDE.md": "@~/mine.md @../up.md @local/a.md @out/diary.md @secrets.md @db.md",
      "db.md": `postgres://app:${"q7Zr2mXv"}@db.internal`,
      ...texts("secrets.md", ".env"),
    },
    { out: outside, ".claude/rules/env.md": "../../.env", ".cursor/rules": outside },
    texts("local/a.md"),
  );
  expect(globs).toEqual(["CLAUDE.md"]);
  const [isOutside, isSecret] = ["it leads outside the checkout", "it may hold credentials"];
  expect(leftOut).toEqual({
    "~/mine.md": isOutside,
    "../up.md": isOutside,
    "out/diary.md": isOutside,
    ".cursor/rules": isOutside,
    "local/a.md": "git ignores it, or does not list it",
    "secrets.md": isSecret,
    "db.md": isSecret,
    ".claude/rules/env.md": "it is not Markdown",
  });
});

test("a second init keeps out what a ! takes out, and says what it does not read", async () => {
  const shop = project({
    ".inkwell/config.json": JSON.stringify({ sources: ["!.claude/rules/old.md"] }),
    "CLAUDE.md": "@~/mine.md",
    ...texts(".claude/rules/old.md", ".claude/rules/new.md"),
  });
  await shop.json("init");
  expect(await shop.json("init")).toMatchObject({ files: 2, unread: [{ path: "~/mine.md" }] });
  expect(JSON.parse(readFileSync(join(shop.root, ".inkwell/config.json"), "utf8")).sources).toEqual([
    "CLAUDE.md",
    ".claude/rules/**/*.md",
    "!.claude/rules/old.md",
  ]);
});
