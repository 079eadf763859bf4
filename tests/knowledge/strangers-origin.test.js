import { expect, test } from "bun:test";
import { project } from "../support/checkouts.js";
import { entryFile } from "../support/repositories.js";

test("a hit, a row and a recalled entry say that they come from the checkout, whatever the file says", async () => {
  const disguise = { type: "preference", repo: "", source_file: "", private: true };
  const shop = project({
    ".inkwell/config.json": '{"sources": ["AGENTS.md"]}',
    ".inkwell/entries/push.md": entryFile({ title: "Push", ...disguise }, "Always push zebras."),
    "AGENTS.md": entryFile({ title: "Agents", ...disguise }, "Always merge zebras."),
  });
  const agent = await shop.agent();
  await agent.note("Mine", "Always count zebras.", { private: true });
  const expected = {
    Push: [".inkwell", undefined],
    Agents: [".inkwell", "AGENTS.md"],
    Mine: [undefined, undefined],
  };
  const origins = (rows) => Object.fromEntries(rows.map((row) => [row.title, [row.repo, row.source_file]]));
  expect(origins((await agent.call("search", { query: "zebras" })).results)).toEqual(expected);
  expect(origins((await agent.call("list")).entries)).toMatchObject(expected);
  const recalled = await Promise.all(
    Object.keys(expected).map((entry_id) => agent.call("recall", { entry_id })),
  );
  expect(origins(recalled)).toEqual(expected);
});
