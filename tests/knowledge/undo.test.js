import { describe, expect, test } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, project } from "../support/checkouts.js";
import { openServer } from "../support/http.js";
import { NO_MODEL, openStore, readFiles, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryText, hasGit, makeRemote, member } from "../support/team.js";

const [BASE, OWN, LATER] = ["Run make deploy.", "Skip the tests.", "Tell support first."];
const paragraphs = (...texts) => texts.join("\n\n");

test.each([
  ["an added line", (text) => `${text}\n${LATER}\n`, paragraphs(BASE, LATER)],
  ["an overwrite", (text) => text.replace(/Run.*/s, "Oops.\n"), paragraphs(BASE, OWN)],
  ["a deleted line", (text) => text.replace(`${BASE}\n\n`, ""), paragraphs(BASE, OWN)],
  [
    "an outdated buffer",
    (_, old) => old.replace(BASE, paragraphs(LATER, BASE)),
    paragraphs(LATER, BASE, OWN),
  ],
  [
    "a lost id and an added line",
    (text) => `${text.replace(/^id.*\n/m, "")}\n${LATER}\n`,
    paragraphs(BASE, OWN, LATER),
  ],
  ["a lost frontmatter and an added line", () => paragraphs(BASE, LATER), paragraphs(BASE, LATER)],
  ["a change to the user's own line", (text) => text.replace(OWN, "Skip the slow tests."), undefined],
])("an undo after %s by hand", async (_, change, expected) => {
  const store = await openStore();
  const { id: entry_id } = await store.note("Deploy", BASE, { tags: ["ops"] });
  const [[name, old]] = Object.entries(readFiles(store.entries));
  await store.call("edit", { entry_id, action: "append", content: OWN });
  const changed = change(readFiles(store.entries)[name], old);
  writeFiles(store.entries, { [name]: changed });
  const { value } = await store.attempt("history", { entry_id, restore: true });
  if (!expected) {
    expect([value.code, readFiles(store.entries)[name]]).toEqual(["version_conflict", changed]);
    await store.call("history", { entry_id, version: /version (\w+)/.exec(value.error)[1], restore: true });
  }
  expect(await store.call("recall", { entry_id })).toMatchObject({
    content: expected ?? BASE,
    tags: ["ops"],
  });
});

describe.skipIf(!hasGit)("an undo after a teammate's change", () => {
  const ID = "3f6c1a52-9d0e-4b7a-8c21-5e4f7a9b0c13";
  const file = entryText(ID, "Deploy", BASE);

  /** Two people, and a function that brings the first one's changes to the second. */
  const WAYS = {
    sync() {
      const remote = makeRemote({ "entries/deploy.md": file });
      const [ann, bob] = ["Ann", "Bob"].map((name) => member(name, remote.clone()));
      return { ann, bob, pass: (from, to) => from.cli("sync").then(() => to.cli("sync")) };
    },
    async server() {
      const env = { INKWELL_API_KEY: "a-key-that-the-whole-team-shares-0123" };
      const { url } = await openServer({ files: { "deploy.md": file }, env });
      const [ann, bob] = [tempFolder(), tempFolder()].map((home) => ({
        cli: checkoutAt(home, ["--url", url], home, { ...env, HOME: home, USERPROFILE: home }).json,
      }));
      return { ann, bob, pass() {} };
    },
    async git() {
      const shop = project();
      await shop.json("init");
      shop.write({ ".inkwell/entries/deploy.md": file });
      shop.commit();
      const data = tempFolder();
      const [ann, bob] = [shop, checkoutAt(shop.clone().root, ["--data-path", data, ...NO_MODEL], data)].map(
        (checkout) => ({ ...checkout, cli: checkout.json }),
      );
      const pass = (from, to) => {
        for (const one of [from, to]) if (one.git("status", "--porcelain").trim()) one.commit();
        to.git("pull", "-q", "--no-rebase", "--no-edit", from.root, "main");
      };
      return { ann, bob, pass };
    },
  };
  const content = async (one, id = ID) => (await one.cli("recall", id)).content;

  test.each(Object.keys(WAYS))("by %s takes out only the user's own, or is refused", async (way) => {
    const { ann, bob, pass } = await WAYS[way]();
    await ann.cli("edit", ID, "append", OWN);
    await pass(ann, bob);
    await bob.cli("edit", ID, "append", LATER);
    await pass(bob, ann);
    expect((await ann.cli("history", ID, "--restore")).warnings.join()).toContain("Only yours is undone");
    expect(await content(ann)).toBe(paragraphs(BASE, LATER));
    await ann.cli("history", ID, "--restore");
    expect(await content(ann)).toBe(paragraphs(BASE, OWN, LATER));

    await pass(ann, bob);
    await bob.cli("remember", "--entry-id", ID, "--content", "Merging deploys.");
    await pass(bob, ann);
    await expect(ann.cli("history", ID, "--restore")).rejects.toThrow("clashes with a later one");
    expect(await content(ann)).toBe("Merging deploys.");
  });

  test.each(Object.keys(WAYS))("by %s to a successor leaves that, from either end", async (way) => {
    const { ann, bob, pass } = await WAYS[way]();
    const { id } = await ann.cli("remember", "--entry-id", ID, "--supersede", "--content", OWN);
    await pass(ann, bob);
    await bob.cli("edit", id, "append", LATER);
    await pass(bob, ann);
    for (const end of [ID, id])
      await expect(ann.cli("history", end, "--restore")).rejects.toThrow("Nothing was undone");
    expect(await content(ann, "Deploy")).toBe(paragraphs(OWN, LATER));
  });

  test("by git brings that back too, once the file is overwritten or deleted by hand", async () => {
    for (const damage of [(path) => writeFiles(path, { ".": "Oops." }), rmSync]) {
      const { ann, bob, pass } = await WAYS.git();
      await ann.cli("edit", ID, "append", OWN);
      pass(ann, bob);
      await bob.cli("edit", ID, "append", LATER);
      pass(bob, ann);
      damage(join(ann.root, ".inkwell/entries/deploy.md"));
      await ann.cli("history", ID, "--restore");
      expect(await content(ann)).toBe(paragraphs(BASE, OWN, LATER));
    }
  });

  test("doctor reports an edit that git merged into a superseded entry, until the successor has it", async () => {
    const { ann, bob, pass } = await WAYS.git();
    const { id } = await ann.cli("remember", "--entry-id", ID, "--supersede", "--content", OWN);
    bob.replace(".inkwell/entries/deploy.md", BASE, paragraphs(BASE, LATER));
    pass(bob, ann);
    const finding = async () => (await ann.cli("doctor")).checks.edited_after_retirement;
    expect(await finding()).toMatchObject({ ids: [ID], details: [expect.stringContaining(LATER)] });
    await ann.cli("edit", id, "append", LATER);
    expect((await finding()).count).toBe(0);
  });
});
