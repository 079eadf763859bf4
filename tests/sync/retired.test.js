import { describe, expect, test } from "bun:test";
import { entryText, hasGit, makeRemote, member } from "../support/team.js";

const [ID, OTHER] = ["3f6c1a52-9d0e-4b7a-8c21-5e4f7a9b0c13", "7a9b0c13-9d0e-4b7a-8c21-5e4f3f6c1a52"];
const files = {
  "entries/db.md": entryText(ID, "Staging database", "It listens on 5433."),
  "entries/other.md": entryText(OTHER, "Databases", "It listens on 6432."),
};
const RETIRING = {
  superseded: ["remember", "--entry-id", ID, "--supersede", "--content", "It listens on 6432."],
  replaced: ["review", ID, "replace", "--other-id", OTHER],
  deprecated: ["review", ID, "deprecate"],
};

describe.skipIf(!hasGit)("an edit to an entry that a teammate", () => {
  test.each(Object.keys(RETIRING).flatMap((how) => ["editor", "teammate"].map((first) => [how, first])))(
    "%s is a conflict for both, when the %s syncs first",
    async (how, first) => {
      const remote = makeRemote(files);
      const [ann, bob] = [member("Ann", remote.clone()), member("Bob", remote.clone())];
      await ann.cli("edit", ID, "append", "Never vacuum it.");
      await bob.cli(...RETIRING[how]);
      const [one, two] = first === "editor" ? [ann, bob] : [bob, ann];
      await one.cli("sync");
      expect((await two.cli("sync")).conflicts).toBe(1);
      await one.cli("sync");
      const [copy] = (await one.cli("search", "vacuum")).results;
      const { checks } = await one.cli("doctor");
      expect([checks.sync_conflict.ids, checks.link_to_superseded.ids]).toEqual([[copy.id], []]);
      const { id } = await one.cli("resolve", copy.id);
      expect((await one.cli("recall", id)).content).toBe(
        `It listens on ${how === "deprecated" ? 5433 : 6432}.\n\nNever vacuum it.`,
      );
      expect((await one.cli("search", "vacuum")).results[0].id).toBe(id);
    },
  );

  test("superseded after pulling it is no conflict", async () => {
    const remote = makeRemote(files);
    const [ann, bob] = [member("Ann", remote.clone()), member("Bob", remote.clone())];
    await ann.cli("edit", ID, "append", "Never vacuum it.");
    for (const one of [ann, bob]) await one.cli("sync");
    await bob.cli(...RETIRING.superseded);
    await ann.note("Pool size", "Twenty.");
    for (const one of [bob, ann]) expect((await one.cli("sync")).conflicts).toBe(0);
  });
});
