import { expect } from "bun:test";
import { browserTests, button, expectAccessible, link, shows, staleStore } from "../support/browser.js";
import { BINARY, DENO, eventually, writeFiles } from "../support/inkwell.js";

const test = browserTests();
const titles = (page) => page.locator(".rows .title > :first-child");

test("an empty store says what to do, and fills as entries are written anywhere", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const page = await visit(server);
  await page.getByText("inkwell setup claude-code").waitFor();
  await expectAccessible(page);
  await server.note("From an agent", "Text.");
  await shows(titles(page), ["From an agent"]);
  await server.call("forget", { entry_id: "From an agent" });
  writeFiles(server.entries, { "by-hand.md": "# From an editor\n" });
  await shows(titles(page), ["From an editor"]);
});

test("search finds a half-typed word, marks it, and is not counted as use", async ({ dashboard, visit }) => {
  const server = await dashboard();
  await server.note("Staging database", "Postgres listens on 5433.");
  await server.note("Release day", "Never on a Friday.");
  const page = await visit(server);
  await page.getByRole("searchbox").pressSequentially("postg");
  await shows(titles(page), ["Staging database"]);
  await shows(page.locator(".rows mark"), ["Postgres"]);
  await expectAccessible(page);
  await page.reload();
  await shows(titles(page), ["Staging database"]);

  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows(page.locator("h1"), ["Staging database"]);
  await page.keyboard.press("/");
  await page.getByRole("searchbox").fill("zebra");
  await page.getByText("Nothing matches").waitFor();
  expect(await server.ok("GET", "/api/analytics")).toMatchObject({ searches: 0, recalls: 0 });
});

test("the list narrows by project, type, tag and staleness, and pages", async ({ dashboard, visit }) => {
  const files = Object.fromEntries(Array.from({ length: 100 }, (_, i) => [`${i}.md`, `# Zz ${100 + i}\n`]));
  const server = await dashboard({ files });
  await staleStore(server);
  const page = await visit(server, "/?sort=title");
  await link(page, "Next").click();
  await shows(titles(page), ["Zz 197", "Zz 198", "Zz 199"]);
  const filter = (name) =>
    page.getByRole("navigation", { name: "Filters" }).getByRole("link", { name }).click();
  await filter("billing");
  await shows(titles(page), ["Pool size", "Workers"]);
  await filter("db");
  await shows(titles(page), ["Pool size"]);
  await filter("db");
  await page.getByLabel("Stale only").check();
  await shows(titles(page), ["Workers"]);
  await page.goto(server.url);
  await filter("hub");
  await shows(titles(page), ["billing"]);
});

test("the light theme lasts, and no view overflows a phone or fails its checks there", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const { workers } = await staleStore(server);
  const page = await visit(server, "/", { viewport: { width: 360, height: 700 } });
  const theme = () => page.locator("html").getAttribute("data-theme");
  expect(await theme()).toBe("dark");
  await button(page, "Switch theme").click();
  const entry = `/entries/${workers.id}`;
  const views = {
    "/": ".rows",
    [entry]: ".diff",
    [`${entry}/edit`]: ".cm-content",
    "/graph": "canvas",
    "/review": ".diff",
    "/analytics": ".bars",
  };
  for (const [path, ready] of Object.entries(views)) {
    await page.goto(server.url + path);
    await page.locator(ready).first().waitFor();
    expect(await theme()).toBe("light");
    const widths = await page
      .locator("html, main")
      .evaluateAll((all) => all.map(({ scrollWidth }) => scrollWidth));
    expect([path, ...widths]).toEqual([path, 360, 360]);
    await expectAccessible(page);
  }
});

test("it says when the server has gone, and recovers when it is back", async ({ dashboard, visit }) => {
  const server = await dashboard({ command: [BINARY], flags: ["--no-auth"] });
  const page = await visit(server, "/", { expects: /net::ERR_/ });
  await page.getByText("The memory is empty").waitFor();
  await server.stop();
  await page.getByText("Reconnecting").waitFor();
  await page.getByRole("searchbox").fill("back");
  await page.getByText("check that Inkwell is still running, then try again").waitFor();
  const mode = ["dashboard", "--no-auth", "--port", new URL(server.url).port];
  await eventually(() => dashboard({ data: server.data, files: { "back.md": "# Back again\n" }, mode }));
  await shows(titles(page), ["Back again"]);
});

test("it runs under Deno, editor and graph included", async ({ dashboard, visit }) => {
  const page = await visit(await dashboard({ command: DENO }), "/new");
  await page.getByLabel("Title").fill("Served by Deno");
  await page.getByLabel("Content").fill("It works.");
  await button(page, "Save").click();
  await link(page, "Show in graph").click();
  await page.locator("canvas[aria-busy=false]").waitFor();
  await shows(page.locator(".caption"), ["1 entry, 0 links"]);
});

const numbered = (count, textOf) =>
  Object.fromEntries(Array.from({ length: count }, (_, i) => [`n${i}.md`, textOf(i)]));
const facets = (page) => page.getByRole("navigation", { name: "Filters" }).getByRole("link");

test("every start of a word finds it, whatever its stem and whatever else is a word", async ({
  dashboard,
  visit,
}) => {
  const words = ["urgency", "writing", "database", "studying", "configuration", "приложения"];
  const files = { ...numbered(words.length, (i) => `Of ${words[i]}.`), "other.md": "An urge, data, urgen." };
  const server = await dashboard({ files });
  for (const [i, word] of words.entries()) {
    for (let length = 2; length <= word.length; length++) {
      const query = encodeURIComponent(word.slice(0, length));
      const { rows } = await server.ok("GET", `/api/dashboard/search?query=${query}`);
      expect([word, length, rows.some(({ title }) => title === `n${i}`)]).toEqual([word, length, true]);
    }
  }
  const page = await visit(server);
  await page.getByRole("searchbox").pressSequentially("Urgen");
  await shows(titles(page), ["other", "n0"]);
  await page.getByRole("searchbox").press("Space");
  await shows(titles(page), ["other"]);
});

test("Enter opens the first result of what was typed, even before it has arrived", async ({
  dashboard,
  visit,
}) => {
  const files = { "Dates.md": "A day.", "Dates in queries.md": "Dates, dates, dates.", "Other.md": "Text." };
  const page = await visit(await dashboard({ files }), "/?q=other");
  await shows(titles(page), ["Other"]);
  const answering = Promise.withResolvers();
  await page.route("**/api/dashboard/search*", (route) => answering.promise.then(() => route.continue()));
  await page.getByRole("searchbox").fill("dat");
  await page.keyboard.type("es\n");
  answering.resolve();
  await shows(page.locator("article h1"), ["Dates"]);
});

test("a search counts all its results, pages through them, and its facets follow it", async ({
  dashboard,
  visit,
}) => {
  const tagOf = (i) => (i < 10 ? "pets/cats" : "wild");
  const noteOf = (i) =>
    `---\ntype: ${i % 2 ? "idea" : "note"}\ntags: [${tagOf(i)}]\n---\n${i < 111 ? "Fur" : "Scales"}.`;
  const page = await visit(await dashboard({ files: numbered(130, noteOf) }), "/?q=fur");
  await shows(page.locator(".summary"), ["111 results"]);
  await shows(facets(page), ["note56", "idea55", "wild101", "pets10", "pets/cats10"]);
  const seen = new Set();
  for (const number of [1, 2, 3]) {
    await page.getByText(`Page ${number} of 3`).waitFor();
    for (const title of await titles(page).allTextContents()) seen.add(title);
    if (number < 3) await link(page, "Next").click();
  }
  expect(seen.size).toBe(111);
  await facets(page).filter({ hasText: "idea" }).click();
  await shows(page.locator(".summary"), ["55 results"]);
  await shows(facets(page), ["note56", "idea55", "wild50", "pets5", "pets/cats5"]);
});

test("a search with very many results says so, and still reaches the last", async ({ dashboard, visit }) => {
  const server = await dashboard({ files: numbered(1030, () => "Fur.") });
  const page = await visit(server, "/?q=fur&page=18");
  await page.getByText("More than 1,000 results").waitFor();
  await link(page, "Next").click();
  await page.getByText("Page 20 of 21").waitFor();
  await link(page, "Next").click();
  await shows(page.locator(".pages .dim"), ["Page 21 of 21"]);
  expect(await titles(page).count()).toBe(30);
});

for (const [screen, width, list] of [
  ["desktop", 1100, ".results"],
  ["phone", 360, "main"],
]) {
  test(`Back, Forward and a reload keep the scroll position on a ${screen}`, async ({ dashboard, visit }) => {
    const server = await dashboard({ files: numbered(200, () => "Line.\n\n".repeat(90)) });
    const page = await visit(server, "/", { viewport: { width, height: 700 } });
    const offsetOf = (pane) => page.locator(pane).evaluate(({ scrollTop }) => scrollTop);
    const isAt = (pane, offset) => eventually(async () => expect(await offsetOf(pane)).toBe(offset));
    await link(page, "Next").scrollIntoViewIfNeeded();
    const onFirstPage = await offsetOf(list);
    await link(page, "Next").click();
    await page.getByText("Page 2 of 2").waitFor();
    await isAt(list, 0);
    await titles(page).nth(60).scrollIntoViewIfNeeded();
    const onSecondPage = await offsetOf(list);
    expect(onSecondPage).toBeGreaterThan(700);
    await titles(page).nth(60).click();
    await page.locator(".prose p").nth(70).scrollIntoViewIfNeeded();
    const inEntry = await offsetOf("main");

    await page.goBack();
    await isAt(list, onSecondPage);
    await page.goBack();
    await page.getByText("Page 1 of 2").waitFor();
    await isAt(list, onFirstPage);
    await page.goForward();
    await page.goForward();
    await isAt("main", inEntry);
    await page.reload();
    await isAt("main", inEntry);
  });
}

test("an address that names nothing, or several things, says so in plain words", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard({ files: { "a/Twin.md": "One.", "b/Twin.md": "Two." } });
  const gone = "0a1b2c3d-0000-4000-8000-000000000000";
  const page = await visit(server, "/", { expects: /status of 4/ });
  const messages = {
    "/?project=nowhere": "There is no such project",
    [`/?project=${gone}`]: "Deleted project",
    [`/graph?project=${gone}`]: "There is no such project",
    [`/graph?focus=${gone}`]: "There is no such entry",
    "/graph?focus=Twin": "More than one entry has this name",
  };
  for (const [path, message] of Object.entries(messages)) {
    await page.goto(server.url + path);
    await page.getByText(message).waitFor();
    expect(await page.locator("main").innerText()).not.toMatch(/pass |\bid\b|0a1b/);
  }
  await page.getByRole("link", { name: "b/Twin.md" }).click();
  await page.getByText("Around Twin").waitFor();
});

test("“True on” means the day in the browser's time zone", async ({ dashboard, visit }) => {
  const from = (date) => `---\nvalid_at: ${date}\n---\nText.\n`;
  const files = {
    "Early.md": from("2024-03-01T03:00:00Z"),
    "Late.md": from("2024-03-01T20:00:00Z"),
    "Bare.md": from("2024-03-01"),
  };
  const server = await dashboard({ files });
  for (const [timezoneId, day, expected] of [
    ["America/Los_Angeles", "2024-02-29", ["Early"]],
    ["Asia/Tokyo", "2024-03-01", ["Bare", "Early"]],
  ]) {
    const page = await visit(server, `/?sort=title&as_of=${day}`, { timezoneId });
    await shows(titles(page), expected);
  }
});
