import { expect } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { browserTests, button, card, expectAccessible, link, shows } from "../support/browser.js";
import { initialised, inRepository, project } from "../support/checkouts.js";
import { openTeams } from "../support/http.js";
import { eventually, ROOT, tempFolder } from "../support/inkwell.js";

const test = browserTests();
const titles = (page) => page.locator("[data-item] [data-row]");
const count = (page, length) =>
  eventually(async () => expect(await titles(page).count()).toBe(length), 60_000);

async function press(page, keys) {
  for (const key of keys) await page.keyboard.press(key);
}

async function undo(page) {
  await button(page, "Undo").waitFor();
  await press(page, "u");
  await page.getByText("Undone.").waitFor();
}

test("a hundred learned notes are worked by keyboard and in bulk, with one undo", async ({
  dashboard,
  visit,
}) => {
  const shop = await initialised();
  const server = await dashboard({ data: shop.data, cwd: shop.root });
  const [{ id: hub }] = (await shop.json("list", "--entry-type", "hub")).entries;
  for (let i = 0; i < 100; i++)
    await server.note(`Lesson ${i}`, `Fact ${i}.`, {
      tags: ["learned"],
      private: true,
      part_of: [hub],
      force: true,
    });
  const page = await visit(server, "/review/learned");
  await count(page, 100);
  expect((await server.ok("GET", "/api/dashboard/changes")).changes.map(({ title }) => title)).not.toContain(
    "Lesson 0",
  );

  // No key waits for the write before it.
  await press(page, "jyydsy");
  await count(page, 95);
  expect(await page.locator(":focus").innerText()).toBe("Lesson 5");
  expect(inRepository(shop).match(/Fact \d+/g)).toEqual(["Fact 3"]);
  await press(page, "xjjxs");
  await page.getByText("Shared 2.").waitFor();
  expect(
    inRepository(shop)
      .match(/Fact \d+/g)
      .sort(),
  ).toEqual(["Fact 3", "Fact 5", "Fact 7"]);
  await undo(page);
  await count(page, 95);

  const before = shop.stored();
  await press(page, "ad");
  await page.getByText("Deleted 95.").waitFor();
  await undo(page);
  await count(page, 95);
  expect(shop.stored()).toEqual(before);
  await press(page, "ay");
  await page.getByText("Nothing learned is waiting").waitFor();
  await undo(page);
  await count(page, 95);
});

test("stale notes are confirmed together, with one reason", async ({ dashboard, visit }) => {
  const shop = project();
  await shop.note("Status", "checkStatus throws.");
  await shop.note("Delay", "retryDelay doubles.");
  shop.replace("src/net/retry.ts", "checkStatus", "assertOk");
  shop.replace("src/net/retry.ts", "2 **", "3 **");
  const page = await visit(await dashboard({ data: shop.data, cwd: shop.root }), "/review/stale");
  await count(page, 2);
  await page.locator(".diff").nth(1).waitFor();
  await press(page, "ay");
  await page.getByLabel("Reason").fill("Only renamed");
  await expectAccessible(page);
  await page.keyboard.press("Enter");
  await page.getByText("Nothing is stale").waitFor();
  expect(await shop.marks()).toEqual({});
  await undo(page);
  await count(page, 2);
});

test("flagged notes are kept or deprecated, and a bulk action says what it could not do", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  for (const title of ["Lunch", "Parking"]) {
    await server.note(title, `About ${title}.`);
    await server.call("review", { entry_id: title, verdict: "unhelpful", reason: `<b>No</b> ${title}` });
  }
  const page = await visit(server, "/review/unhelpful", { expects: /Failed to load/ });
  await card(page, "Lunch").getByText("<b>No</b> Lunch").waitFor();
  await expectAccessible(page);
  await press(page, "jy");
  await shows(titles(page), ["Parking"]);
  expect((await server.call("doctor")).checks.unhelpful.count).toBe(1);
  await undo(page);
  await shows(titles(page), ["Lunch", "Parking"]);

  await page.route("**/api/review", (route) => route.abort(), { times: 1 });
  await press(page, "ad");
  await page.getByText("Deprecated 1 of 2").waitFor();
  // On a busy machine, the request that is cut off may be either of the two.
  const { entries } = await server.call("list");
  expect(entries).toHaveLength(1);
  await shows(titles(page), [entries[0].title]);
  await undo(page);
  await shows(titles(page), ["Lunch", "Parking"]);
});

test("changes are reverted together, and deleted entries restored together", async ({ dashboard, visit }) => {
  const server = await dashboard();
  await server.note("Basket", "It holds fifty things.", { project: "shop" });
  await server.note("Parking", "Behind the house.");
  const page = await visit(server, "/review");
  await count(page, 3);
  await press(page, "jxjxr");
  await page.getByText("Reverted 2.").waitFor();
  await link(page, "Deleted").click();
  await shows(titles(page), ["Basket", "Parking"]);
  await press(page, "ar");
  await page.getByText("Restored 2.").waitFor();
  expect((await server.call("list")).total).toBe(3);
});

test("deleting all the duplicates leaves one of them", async ({ dashboard, visit }) => {
  const text = "The staging database listens on port 5433, because the pooler has taken 5432 for itself.";
  const server = await dashboard({
    files: { "a.md": `# Staging port\n\n${text}`, "b.md": `# The staging port\n\n${text}` },
  });
  const page = await visit(server, "/review/doctor");
  await button(page, "Delete").nth(1).waitFor();
  await press(page, "aD");
  await page.getByText("Left 1 entry").waitFor();
  expect((await server.call("list")).total).toBe(1);
});

test("what is kept is kept in its store, for every browser and no other store", async ({ visit }) => {
  const server = await openTeams();
  const [red, blue] = [await server.addTeam("red"), await server.addTeam("blue")];
  for (const team of [red, blue]) await team.note("Lunch", "At noon.");
  const open = ({ key }) =>
    visit(server, "/review", { extraHTTPHeaders: { authorization: `Bearer ${key}` } });
  const page = await open(red);
  await button(page, "Keep").click();
  await page.getByText("Nothing new").waitFor();
  await (await open(red)).getByText("Nothing new").waitFor();
  await shows(titles(await open(blue)), ["Lunch"]);
  expect((await blue.request("POST", "/api/dashboard/keep", { marks: ["made up"] })).status).toBe(409);
  const reader = server.as(
    (await server.ok("POST", "/admin/api/teams/blue/rotate", { read_only: true })).api_key,
  );
  const { latest } = await reader.ok("GET", "/api/dashboard/changes");
  expect((await reader.request("POST", "/api/dashboard/keep", { marks: [latest] })).status).toBe(403);
});

// Every later version must open this folder as it is: never write it again.
test("a stored keep holds, and an undone one does not", async ({ dashboard, visit }) => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/kept-v1"), data, { recursive: true });
  await shows(titles(await visit(await dashboard({ data }), "/review")), ["Parking"]);
});
