import { expect } from "bun:test";
import { browserTests, button, card, expectAccessible, shows } from "../support/browser.js";
import { eventually } from "../support/inkwell.js";
import { commitFiles, entryText, gitEnv, makeRemote, member } from "../support/team.js";

const test = browserTests();
const ID = "11111111-1111-4111-8111-111111111111";

async function team(dashboard, file) {
  const remote = makeRemote({ "entries/ports.md": file });
  const [ana, ben] = ["Ana", "Ben"].map((name) => member(name, remote.clone()));
  const dashboardOf = (person, name) =>
    dashboard({
      data: person.data,
      env: gitEnv(name),
      flags: ["--sync-repo", person.clone, "--sync-interval", "0"],
    });
  return { remote, ana, ben, dashboardOf };
}

test("both machines name the same authors, and a side's choice changes only what clashed", async ({
  dashboard,
  visit,
}) => {
  const file = entryText(ID, "Ports", "db 5432\n\nweb 80\n\ncache 6379", "type: note\n");
  const { ana, ben, dashboardOf } = await team(dashboard, file);
  await ana.cli(
    "remember",
    "--entry-id",
    ID,
    "--content",
    "db 6000\n\nweb 8080\n\ncache 6379",
    "--entry-type",
    "reference",
    "--tags",
    "net",
  );
  await ben.cli(
    "remember",
    "--entry-id",
    ID,
    "--content",
    "db 5433\n\nweb 80\n\ncache 6379",
    "--entry-type",
    "idea",
  );
  for (const person of [ana, ben, ana]) await person.cli("sync");
  await ana.replace(ID, "6379", "6380");
  for (const person of [ana, ben]) await person.cli("sync");

  let server;
  let page;
  for (const [person, name] of [
    [ben, "Ben"],
    [ana, "Ana"],
  ]) {
    server = await dashboardOf(person, name);
    page = await visit(server, "/review/conflicts");
    await shows(page.locator("del"), ["type: reference\ndb 6000"]);
    await shows(page.locator("ins"), ["type: idea\ndb 5433"]);
    await page.getByText(/stands now by Ana, \w+ \d+, 20/).waitFor();
    await page.getByText(/the conflict copy by Ben, \w+ \d+, 20/).waitFor();
  }
  await expectAccessible(page);
  await button(page, "Use Ben's").click();
  await page.getByText("No sync conflicts").waitFor();
  expect(await server.call("recall", { entry_id: ID })).toMatchObject({
    type: "idea",
    tags: ["net"],
    content: "db 5433\n\nweb 8080\n\ncache 6380",
  });
  await button(page, "Undo").click();
  await button(page, "Keep Ana's").click();
  await page.getByText("No sync conflicts").waitFor();
  expect((await server.call("recall", { entry_id: ID })).content).toStartWith("db 6000");
});

test("a clash in a hub's resource, or in a key of the user's own, is shown and can be taken", async ({
  dashboard,
  visit,
}) => {
  const file = (n) =>
    entryText(ID, "Shop", "The shop.", `type: hub\nresource: https://example.com/${n}\nowner: team ${n}\n`);
  const { remote, ben, dashboardOf } = await team(dashboard, file(0));
  remote.publish({ "entries/ports.md": file(1) });
  commitFiles(ben.clone, { "entries/ports.md": file(2) });
  await ben.cli("sync");
  const page = await visit(await dashboardOf(ben, "Ben"), "/review/conflicts");
  await shows(page.locator("ins"), ["resource: https://example.com/2\nowner: team 2"]);
  await ben.cli("resolve", "[Sync Conflict] Shop");
  expect(ben.files()).toEqual({ "ports.md": file(2) });
  await page.getByText("No sync conflicts").waitFor();
});

test("a pulled supersede is one change", async ({ dashboard, visit }) => {
  const { ana, ben, dashboardOf } = await team(dashboard, entryText(ID, "Ports", "db 5432"));
  await ana.cli("remember", "--entry-id", ID, "--content", "db 6000", "--supersede");
  for (const person of [ana, ben]) await person.cli("sync");
  const server = await dashboardOf(ben, "Ben");
  const page = await visit(server, "/review");
  await shows(page.locator("li.card :is(del, ins)"), ["db 5432", "db 6000"]);
  expect(await page.locator("li.card").count()).toBe(1);
  await button(card(page, "supersedes Ports"), "Revert").click();
  await page.getByText("Deleted “Ports”").waitFor();
  expect(await server.call("recall", { entry_id: "Ports" })).toMatchObject({ id: ID, superseded_by: "" });
});

test("if each of two people keeps another successor, the conflict comes back", async ({
  dashboard,
  visit,
}) => {
  const rejected = "supersedes: old\ndeprecated: Another successor was chosen\n";
  const files = {
    "old.md": entryText("old", "Old", "Was.", "superseded_by: left\n"),
    "left.md": entryText("left", "Left", "Left.", rejected),
    "right.md": entryText("right", "Right", "Right.", rejected),
  };
  const server = await dashboard({ files });
  const page = await visit(server, "/review/conflicts");
  await button(page, "Keep the second").click();
  await page.getByText("No sync conflicts").waitFor();
  expect((await server.call("list")).entries.map(({ id }) => id)).toEqual(["right"]);
  // The page hears of the first file that a write changes before the last is written.
  await eventually(async () =>
    expect((await server.call("recall", { entry_id: "old" })).superseded_by).toBe("right"),
  );
});
