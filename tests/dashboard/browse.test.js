import { expect } from "bun:test";
import { browserTests, button, expectAccessible, link, shows, staleStore } from "../support/browser.js";
import { DENO, eventually, writeFiles } from "../support/inkwell.js";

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
  const server = await dashboard();
  const page = await visit(server, "/", { expects: /net::ERR_/ });
  await page.getByText("The memory is empty").waitFor();
  await server.stop();
  await page.getByText("Reconnecting").waitFor();
  await page.getByRole("searchbox").fill("back");
  await page.getByText("check that Inkwell is still running, then try again").waitFor();
  const mode = ["dashboard", "--port", new URL(server.url).port];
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
