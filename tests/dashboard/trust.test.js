import { expect } from "bun:test";
import { browserTests, expectAccessible, link, region, shows } from "../support/browser.js";
import { project } from "../support/checkouts.js";

const test = browserTests();
const FILE = "src/net/retry.ts";
const quoting = (quote) => ["--evidence", `${FILE}: ${quote}`];
const tiles = (page) => region(page, "Trust").locator(".standing a");

async function shopWithNotes() {
  const shop = project();
  await shop.note(
    "Waiting",
    "It comes from its own module.",
    ...quoting('import { sleep } from "./sleep.ts"'),
  );
  await shop.note("Five tries", "More would outlast the lock.", ...quoting("MAX_ATTEMPTS = 5"));
  await shop.json(
    "pin",
    await shop.note("Errors throw", "Never return them.", ...quoting("function checkStatus")),
  );
  await shop.note("Fridays", "Nobody deploys then.");
  await shop.note("No jitter", "A gap.", "--evidence", `${FILE} lacks: jitter`);
  await shop.note("Invoices", "They are monthly.", "--project", "billing");
  return shop;
}

test("the first page counts the project's notes by trust, and each count is its list's length", async ({
  dashboard,
  visit,
}) => {
  const shop = await shopWithNotes();
  shop.replace(FILE, "MAX_ATTEMPTS = 5", "MAX_ATTEMPTS = 9");
  shop.replace(FILE, "checkStatus", "statusOf");
  const page = await visit(await dashboard({ data: shop.data, cwd: shop.root }));
  await shows(tiles(page).locator("strong"), ["1", "2", "1", "1"]);
  await expectAccessible(page);
  await page.getByLabel("Order").selectOption("title");
  for (const [i, titles] of [
    ["Waiting"],
    ["Fridays", "No jitter"],
    ["Five tries"],
    ["Errors throw"],
  ].entries()) {
    await shows(tiles(page).locator("strong"), ["1", "2", "1", "1"]);
    await tiles(page).nth(i).click();
    await page.getByLabel("Order").selectOption("title");
    await shows(page.locator(".rows .title > :first-child"), titles);
  }
  const waiting = page.getByRole("navigation", { name: "Waiting for review" }).getByRole("link");
  const lists = ["Recent changes 8", "Stale 1", "Broken rules 1"];
  await shows(waiting, lists);
  for (const name of lists) {
    await link(page, name).click();
    await page.locator("li.card").first().waitFor();
    expect(await page.locator("li.card").count()).toBe(Number(name.at(-1)));
    await page.goBack();
  }
});

test("without the checkout nothing is verified", async ({ dashboard, visit }) => {
  const page = await visit(await dashboard({ data: (await shopWithNotes()).data }));
  await shows(tiles(page).locator("strong"), ["0", "6", "0"]);
  await page.getByText("No code is checked here").waitFor();
});

test("the lists of stale notes and broken rules follow the code", async ({ dashboard, visit }) => {
  const shop = await shopWithNotes();
  const page = await visit(await dashboard({ data: shop.data, cwd: shop.root }), "/review/stale");
  await page.getByText("Nothing is stale").waitFor();
  for (const [from, to] of [
    [5, 6],
    [6, 7],
  ]) {
    shop.replace(FILE, `MAX_ATTEMPTS = ${from}`, `MAX_ATTEMPTS = ${to}`);
    await page.locator("ins").getByText(`MAX_ATTEMPTS = ${to}`).waitFor();
  }
  shop.replace(FILE, "MAX_ATTEMPTS = 7", "MAX_ATTEMPTS = 5");
  await page.getByText("Nothing is stale").waitFor();
  await link(page, "Broken rules").click();
  await page.getByText("No rule is broken").waitFor();
  shop.replace(FILE, "checkStatus", "statusOf");
  await page.getByText("The code breaks 1 pinned rule.").waitFor();
  await link(page, "Stale").click();
  await page.getByText("Nothing is stale").waitFor();
});
