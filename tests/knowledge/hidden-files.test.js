import { expect, test } from "bun:test";
import { mkdirSync, readFileSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import {
  eventually,
  execute,
  openStore,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { titlesOf } from "../support/repositories.js";

const notes = (...paths) => Object.fromEntries(paths.map((path) => [path, `About ${path}.`]));
const listed = async ({ call }) => titlesOf(await call("list")).sort();

test("packages, backups and what a vault's own tool excludes stay out, and doctor counts them", async () => {
  const store = await openStore({
    files: {
      ...notes("kept.md", "git-ignored.md", "bak/mine.md", "graph/pages/page.md", "graph/oldest.md"),
      ...notes("node_modules/a/readme.md", "site/node_modules/b/readme.md"),
      ...notes("graph/logseq/bak/pages/page/1.md", "graph/logseq/version-files/base/page.md"),
      ...notes("graph/old/a.md", "Archive/b.md", "c.draft.md", "Forms/d.md", "Scripts/e.md", "_site/f.md"),
      ".gitignore": "git-ignored.md",
      ".obsidian/app.json": JSON.stringify({ userIgnoreFilters: ["archive/", "/\\.draft\\.md$/", "/(/", 5] }),
      ".obsidian/templates.json": '{"folder": "Forms"}',
      ".obsidian/plugins/templater-obsidian/data.json": '{"templates_folder": "Scripts/"}',
      ".vscode/settings.json": '{ // Foam\n"foam.files.exclude": ["_site/**/*"], }',
      "graph/logseq/config.edn": '{;; :hidden ["/pages"]\n :hidden ["/old" ; gone\n "/"]}',
    },
  });
  expect(await listed(store)).toEqual(["git-ignored", "kept", "mine", "oldest", "page"]);
  const { hidden } = await store.call("doctor");
  expect([hidden.count, hidden.paths.length]).toEqual([10, 10]);
  expect(hidden.by_reason).toEqual({
    "installed packages": 2,
    backups: 2,
    "Logseq's hidden files": 1,
    "Obsidian's excluded files": 2,
    "Obsidian's templates": 2,
    "Foam's excluded files": 1,
  });
  expect((await run(["doctor", ...store.args])).stdout).toContain("backups: 2");
});

test("the rules are followed live, and .inkwellignore brings files back", async () => {
  const files = notes("a.md", "drafts/b.md", "Forms/c.md", "Forms/d.md", "node_modules/x/e.md");
  const store = await openStore({ files: { ...files, ".obsidian/app.json": "{}" } });
  const after = async (changes, titles) => {
    writeFiles(store.entries, changes);
    await eventually(async () => expect(await listed(store)).toEqual(titles), 5000);
  };
  await after({}, ["a", "b", "c", "d"]);
  await after({ ".obsidian/templates.json": '{"folder": "Forms"}' }, ["a", "b"]);
  await after({ ".inkwellignore": "# Not yet\r\ndrafts/\r\n!Forms/c.md\r\n!e.md\r\n" }, ["a", "c"]);
  await after(notes("drafts/new.md", "f.md"), ["a", "c", "f"]);
  expect((await store.call("search", { query: "drafts" })).results).toEqual([]);
  await after({ ".inkwellignore": "!Forms/\n!node_modules/x/", "drafts/.inkwellignore": "n*" }, [
    ..."abcdef",
  ]);
  rmSync(join(store.entries, ".inkwellignore"));
  await after({}, ["a", "b", "f"]);
  await store.close();
  writeFiles(store.entries, { ".inkwellignore": "a.md" });
  expect(titlesOf(JSON.parse((await execute(["list", "--json", ...store.args])).stdout)).sort()).toEqual([
    "b",
    "f",
  ]);
});

test("an entry that Inkwell made is never hidden; its copy is, and so is a note that it only edited", async () => {
  const store = await openStore({ files: notes("diary.md") });
  await store.call("edit", { entry_id: "diary", action: "append", content: "More." });
  writeFiles(store.entries, { ".inkwellignore": "*" });
  const { id } = await store.note("Ports", "Staging listens on 5433.");
  const { path } = await store.call("recall", { entry_id: id });
  writeFiles(store.entries, { [`copies/${path}`]: readFileSync(join(store.entries, path)) });
  expect((await store.call("doctor")).hidden.paths).toEqual([`copies/${path}`, "diary.md"]);
  rmSync(join(store.entries, "copies"), { recursive: true });
  mkdirSync(join(store.entries, "moved"));
  renameSync(join(store.entries, path), join(store.entries, "moved", path));
  await store.call("doctor");
  expect(await listed(store)).toEqual(["Ports"]);
  expect(await listed(await openStore({ files: readFiles(store.entries) }))).toEqual(["Ports"]);
});

test("settings behind a symlink are not read, and a slow pattern is left out", async () => {
  const [outside, vault] = [tempFolder(), tempFolder()];
  const name = "a".repeat(80);
  writeFiles(outside, { all: "*", "app.json": '{"userIgnoreFilters": ["/./"]}' });
  writeFiles(vault, {
    ...notes(`sub/${name}.md`),
    "sub/.inkwellignore": `${"*a".repeat(20)}b\n../*`,
    "sub/.obsidian/app.json": '{"userIgnoreFilters": ["/(a+)+b/"]}',
  });
  symlinkSync(join(outside, "all"), join(vault, ".inkwellignore"));
  symlinkSync(outside, join(vault, ".obsidian"));
  expect(await listed(await openStore({ flags: ["--entries-path", vault] }))).toEqual([name]);
});

test("doctor names notes in other formats, unless they are ignored", async () => {
  const files = notes("a.mdx", "b/c.org", "d.rst", "logo.png", "LICENSE.txt", "node_modules/e.mdx");
  const { call } = await openStore({ files: { ...files, ".inkwellignore": "*.rst" } });
  expect((await call("doctor")).checks.passed_over).toMatchObject({ count: 2, ids: ["a.mdx", "b/c.org"] });
});

test("import leaves hidden files out, and a backup keeps .inkwellignore", async () => {
  const [source, dest] = [tempFolder(), tempFolder()];
  writeFiles(source, { ...notes("a.md", "b.md", "logseq/bak/a/1.md"), ".inkwellignore": "b.md" });
  const store = await openStore({ files: { ".inkwellignore": "*.md" } });
  await execute(["import", source, ...store.args]);
  expect(await listed(store)).toEqual(["a"]);
  await execute(["backup", "--dest", dest, ...store.args]);
  expect(readFiles(dest)["entries/.inkwellignore"]).toBe("*.md");
});
