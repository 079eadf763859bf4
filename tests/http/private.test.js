import { expect, test } from "bun:test";
import { serve } from "../support/http.js";
import { NO_MODEL, run, tempFolder } from "../support/inkwell.js";

test("a server with a chosen key shows no private entry, and the user's own server takes one", async () => {
  const data = tempFolder();
  const json = async (...words) =>
    JSON.parse((await run([...words, "--json", "--data-path", data, ...NO_MODEL])).stdout);
  const note = (title, ...flags) =>
    json("remember", title, `About ${title}.`, "--entry-type", "note", "--force", ...flags);
  const [kept, deleted] = [
    await note("Salary", "--private"),
    await note("Raise", "--private"),
    await note("Lunch"),
  ];
  await json("forget", deleted.id);
  await json("rebuild");

  const key = "a-key-for-the-whole-team";
  const team = await serve({ data, env: { INKWELL_API_KEY: key } });
  const ask = async (...words) =>
    (await run([...words, "--json", "--url", team.url], { env: { INKWELL_API_KEY: key } })).stdout;
  const byId = [kept, deleted].flatMap(({ id, version }) => [
    ["recall", id],
    ["history", id],
    ["history", id, version],
  ]);
  const replies = await Promise.all(
    [["list"], ["search", "about"], ["history"], ["doctor"], ...byId].map((words) => ask(...words)),
  );
  expect(replies[0]).toContain("Lunch");
  expect(replies.join()).not.toMatch(/salary|raise/i);
  expect((await json("search", "salary")).results).toMatchObject([{ id: kept.id }]);

  const own = await serve({ data });
  const { stdout } = await run([
    "remember",
    "Diary",
    "Mine.",
    "--entry-type",
    "note",
    "--private",
    "--url",
    own.url,
  ]);
  expect(stdout).toContain("created");
  expect(await ask("list")).not.toContain("Diary");
});
