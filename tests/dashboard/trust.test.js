import { expect, test as plainTest } from "bun:test";
import { browserTests, button, expectAccessible, link, region, shows } from "../support/browser.js";
import { initialised, project } from "../support/checkouts.js";
import { openServer } from "../support/http.js";
import { eventually } from "../support/inkwell.js";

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

plainTest("a broken rule is not stale, in the filters or in the graph", async () => {
  const shop = project();
  for (const title of ["Note", "Rule"]) {
    const naming = await shop.note(`${title} on waiting`, "See `src/net/sleep.ts`.", "--force");
    const quoted = await shop.note(`${title} on tries`, "Five.", "--force", ...quoting("MAX_ATTEMPTS = 5"));
    if (title === "Rule") for (const id of [naming, quoted]) await shop.json("pin", id);
  }
  shop.git("rm", "-q", "src/net/sleep.ts");
  shop.replace(FILE, "MAX_ATTEMPTS = 5", "MAX_ATTEMPTS = 9");
  shop.commit("Try more often, without waiting");
  const server = await openServer({
    mode: ["--enable-dashboard", "--dashboard-port", "0"],
    data: shop.data,
    cwd: shop.root,
  });
  const read = (path) => server.ok("GET", `/api/dashboard/${path}`);
  const titles = (entries) => entries.map(({ title }) => title);
  const listed = async (filter) => titles((await read(`search?sort=title&${filter}`)).rows);
  await eventually(async () =>
    expect(await listed("trust=broken")).toEqual(["Rule on tries", "Rule on waiting"]),
  );
  expect(await listed("stale=true")).toEqual(["Note on waiting"]);
  expect(await listed("code_changed=true")).toEqual(["Note on tries"]);
  expect(titles((await read("graph")).nodes.filter(({ stale }) => stale))).toEqual(["Note on waiting"]);
});

test("confirming a source offers no undo that would do nothing", async ({ dashboard, visit }) => {
  const shop = await initialised({ "AGENTS.md": "# Rules\n\nWait with `src/net/sleep.ts`.\n" });
  shop.git("rm", "-q", "src/net/sleep.ts");
  shop.commit("Stop waiting");
  const page = await visit(await dashboard({ data: shop.data, cwd: shop.root }), "/review/stale");
  await button(page, "Still true").click();
  await page.getByLabel("Reason").fill("It is generated now");
  await page.keyboard.press("Enter");
  await page.getByText("remove its lines from .inkwell/dismissed.txt").waitFor();
  expect(await button(page, "Undo").count()).toBe(0);
});
