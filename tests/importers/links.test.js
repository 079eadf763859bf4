import { expect, test } from "bun:test";
import { join } from "node:path";
import { repository } from "../support/repositories.js";
import { hasGit } from "../support/team.js";
import { commandStore, folderOf } from "../support/transfer.js";

const source = (id, fact) =>
  folderOf({
    "target.md": `---\nid: ${JSON.stringify(id)}\ntitle: Target ${fact}\n---\n${fact}\n`,
    "deep/by-path.md": `---\ntitle: By path ${fact}\n---\nSee [it](/target.md).\n`,
    "typed.md": `---\ntitle: Typed ${fact}\ntype: note\npermalink: typed\n---\n- depends_on [[Target ${fact}]]\n`,
  });

test.each(["step 1)", "a\u00a0b", "größe/2"])("imported links lead to the id %p", async (id) => {
  const store = commandStore();
  await store.json("import", source(id, "one"));
  const { relations } = await store.json("recall", "Target one");
  expect(relations.in.map(({ title }) => title).sort()).toEqual(["By path one", "Typed one"]);
});

test("links follow a note whose id is taken here", async () => {
  const store = commandStore({ "mine.md": "---\nid: step 1\ntitle: Mine\n---\nAnother fact.\n" });
  await store.json("import", source("step 1", "two"));
  expect((await store.json("recall", "Target two")).relations.in).toHaveLength(2);
  expect((await store.json("recall", "Mine")).relations.in).toEqual([]);
});

test.skipIf(!hasGit)("two folders of one name keep their own links in a shared repository", async () => {
  const store = commandStore({}, ["--sync-repo", repository("shared")]);
  for (const owner of ["Ana", "Bo"]) {
    const files = {
      "notes/a.md": `# Start of ${owner}\n\nSee [it](b.md).`,
      "notes/b.md": `# End of ${owner}`,
    };
    await store.json("import", join(folderOf(files), "notes"));
  }
  expect((await store.json("recall", "Start of Bo")).relations.out).toMatchObject([{ title: "End of Bo" }]);
});
