import { expect, test } from "bun:test";
import { join } from "node:path";
import { execute, openStore, outsideData, writeFiles } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";
import { ageUsage } from "../support/usage.js";

const checksOf = async (files) => (await (await openStore({ files })).call("doctor")).checks;
const named = ({ details = [] }) => details.map((detail) => detail.split(":")[0]);

test("links to files that exist, and links in comments, do not dangle", async () => {
  const body = [
    "![[data.csv]] [[files/Plan.docx]] [[page]] [[Draft]] [old](drafts/Draft.md) [t](.foam/t.md) [[{{date}}]]",
    "Text <!-- [[a]]\n\n[[b]] --> and %% [[c]]\n\n[[d]] %%",
    "[//]: # (see [[e]])",
    "`<!--` [[gone.csv]] `-->`",
  ].join("\n\n");
  const others = ["files/data.csv", "files/Plan.docx", "page.mdx", "drafts/Draft.md", ".foam/t.md"];
  const { dangling_link } = await checksOf({
    ...Object.fromEntries(others.map((path) => [path, "x"])),
    ".inkwellignore": "drafts/",
    "a note.md": body,
  });
  expect(dangling_link.details).toEqual(["a note.md: [[gone.csv]] points to no entry"]);
});

test("an entry is unused only once the store has been in use for 90 days", async () => {
  const old = (id, body) => [`${id}.md`, entryFile({ id, created: "2019-01-01" }, body)];
  const files = Object.fromEntries([old("dusty", "Fax."), old("read", "Tax."), old("found", "Walrus.")]);
  const { args, data, close } = await openStore({ files });
  await close();
  const unused = async () =>
    JSON.parse((await execute(["doctor", "--json", ...args])).stdout).checks.cleanup_candidate.ids;
  await execute(["recall", "dusty", ...args]);
  expect(await unused()).toEqual([]);

  ageUsage(data);
  await execute(["recall", "read", ...args]);
  await execute(["search", "walrus", ...args]);
  writeFiles(data, { "source/new.md": old("imported", "Pager.")[1] });
  await execute(["import", join(data, "source"), ...args]);
  expect(await unused()).toEqual(["dusty"]);
});

test("an index page may have many links, and a fact may not", async () => {
  const names = Array.from({ length: 16 }, (_, i) => `n${i}`);
  const { high_degree } = await checksOf({
    ...Object.fromEntries(names.map((name) => [`${name}.md`, ""])),
    "topics.md": entryFile({ id: "topics" }, names.map((name) => `- [[${name}]]: more`).join("\n")),
    "fact.md": `It rests on ${names.map((name) => `[[${name}]]`).join(", ")}.`,
  });
  expect(named(high_degree)).toEqual(["fact.md"]);
});

test("corrections and copies by hand are listed; translations, templates and sibling how-tos are not", async () => {
  const howTo = (title, text, command) => `# ${title}\n\n${text}\n\n\`\`\`sh\n${command}\n\`\`\`\n`;
  const backup = howTo("Back up the wiki", "Dump the wiki database before each upgrade.", "wiki dump --all");
  const deploy = "Deploy the storefront with the release script, from the main branch.";
  const { unsettled_pair, near_duplicate } = await checksOf({
    "a.md": "# Sessions are kept in Redis\n\nThe session store is Redis, with SESSION_TTL of one day.",
    "b.md": "# Session store is Postgres\n\nSessions live in a table, and last for SESSION_TTL.",
    "c.md": howTo("Deploy the storefront", deploy, "release storefront"),
    "d.md": howTo(
      "The storefront deploys by tag now",
      "Deploy the storefront with a tag on the main branch.",
      "release tag",
    ),
    "e.md": howTo("List stashes", "Use git stash to list the stashed changes.", "git stash list"),
    "f.md": howTo("Drop stashes", "Use git stash to drop the stashed changes.", "git stash drop"),
    "en/tar.md": "# tar\n\ntar cf target.tar file1 file2",
    "de/tar.md": "# tar\n\ntar cf target.tar file1 file2",
    "Templates/City.md": "Population, mayor and founding year go here.",
    "Kyoto.md": "Population, mayor and founding year go here.",
    "x.md": backup,
    "y.md": backup,
  });
  const pairs = { a: "ab", b: "ab", c: "cd", d: "cd", x: "xy", y: "xy" };
  expect(
    named(unsettled_pair)
      .map((path) => pairs[path.slice(0, -3)])
      .sort(),
  ).toEqual(["ab", "cd", "xy"]);
  expect(named(near_duplicate)).toEqual(["x.md", "y.md"]);
});

const vaults = outsideData("vaults");

test
  .skipIf(!vaults)
  .each(["adr-madr", "foam-docs", "kepano-obsidian", "obsidian-tasks-docs", "tldr-multilingual"])(
  "in %s doctor finds nothing but links to absent files",
  async (vault) => {
    const { call } = await openStore({ flags: ["--entries-path", join(vaults, vault)] });
    const { dangling_link: _, ...others } = (await call("doctor")).checks;
    expect(Object.values(others).flatMap(({ details = [] }) => details)).toEqual([]);
  },
);
