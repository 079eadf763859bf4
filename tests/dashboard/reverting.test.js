import { expect } from "bun:test";
import { browserTests, button, card, expectAccessible, link, region, shows } from "../support/browser.js";
import { eventually, readFiles, writeFiles } from "../support/inkwell.js";

const test = browserTests();
const titles = (page) => page.locator("li.card .entry-link");

test("cards stay where they are until the reviewer asks for what is new", async ({ dashboard, visit }) => {
  const server = await dashboard();
  for (const name of ["One", "Two", "Three"]) await server.note(name, `${name}.`, { force: true });
  const page = await visit(server, "/review");
  const revert = button(card(page, "Two"), "Revert");
  const place = await revert.boundingBox();
  await server.note("Four", "Four.", { force: true });
  await server.call("edit", { entry_id: "Three", action: "append", content: "A\n\nlonger\n\ntext." });
  await button(page, "Show 2 updates").waitFor();
  expect(await revert.boundingBox()).toEqual(place);
  await expectAccessible(page);
  await revert.click();
  await shows(titles(page), ["Three", "One"]);
  await button(page, "Undo").click();
  await shows(titles(page), ["Three", "Two", "One"]);
  await button(page, "Keep all").click();
  await shows(titles(page), ["Four"]);

  await server.call("forget", { entry_id: "One" });
  await button(page, "Show 1 update").click();
  await shows(titles(page), ["One", "Four"]);
  await link(page, "Deleted").click();
  await shows(titles(page), ["One"]);
  await server.call("forget", { entry_id: "Two" });
  await button(page, "Show 1 update").click();
  await shows(titles(page), ["Two", "One"]);
});

test("the safe repairs change only what they showed, as it was shown", async ({ dashboard, visit }) => {
  const tagged = (text) => `---\ntags: [note]\n---\n${text}\n`;
  const files = {
    "templates/day.md": tagged("{{date}}"),
    "a.md": tagged("Apples."),
    "b.md": tagged("Boats."),
  };
  const server = await dashboard({ files });
  const page = await visit(server, "/review/doctor");
  await shows(region(page, "Safe repairs").locator(".entry-link"), ["a", "b"]);
  const later = { "b.md": tagged("Bigger boats."), "c.md": tagged("Cars.") };
  writeFiles(server.entries, later);
  await page.getByRole("button", { name: /^Show \d update/ }).waitFor();
  await button(page, "Make the safe repairs").click();
  await page.getByText("Made 1 repair").waitFor();
  const { "a.md": repaired, ...others } = readFiles(server.entries);
  expect(repaired).not.toContain("[note]");
  expect(others).toEqual({ "templates/day.md": files["templates/day.md"], ...later });
  await shows(region(page, "Safe repairs").locator(".entry-link"), ["b", "c"]);
});

test("a new entry that was then confirmed shows its text, and Revert deletes it", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const pool = await server.note("Pool", "Forty.");
  const { id } = await server.note("Workers", `Eight fit [it](kb://${pool.id}#depends-on).`);
  await server.call("remember", { entry_id: pool.id, content: "Fifty." });
  await server.call("review", { entry_id: id, verdict: "confirm" });
  const page = await visit(server, "/review");
  await card(page, "Workers").locator("ins").getByText("Eight fit").waitFor();
  await button(card(page, "Workers"), "Revert").click();
  await page.getByText("Deleted “Workers”.").waitFor();
});

test("a new project can be reverted only once it has no entries", async ({ dashboard, visit }) => {
  const server = await dashboard();
  await server.note("Pool", "Forty.", { project: "billing" });
  const page = await visit(server, "/review");
  await card(page, "billing").getByText("1 entry belongs to it").waitFor();
  expect(await button(card(page, "billing"), "Revert").count()).toBe(0);
  await page.route("**/api/events", () => {});
  await page.reload();
  await button(card(page, "Pool"), "Revert").click();
  await shows(titles(page), ["billing"]);
  await server.note("Late", "Fifty.", { project: "billing" });
  await button(page, "Revert").click();
  await page.getByText("Nothing was done").waitFor();
  expect((await server.call("list", { project: "billing" })).total).toBe(2);
});

test("a version from before a rename keeps the links to the newer titles", async ({ dashboard, visit }) => {
  const server = await dashboard();
  const { id } = await server.note("First name", "Text.");
  for (const title of ["Second name", "Third name"]) await server.call("remember", { entry_id: id, title });
  await server.note("Index", "[[Second name]] and [[third name]]");
  const page = await visit(server);
  for (const isDeleted of [false, true]) {
    if (isDeleted) await server.call("forget", { entry_id: id });
    await page.goto(`${server.url}/entries/${id}/history`);
    await page.getByRole("link", { name: "created" }).click();
    await button(page, "Restore this version").click();
    await shows(page.locator("h1"), ["First name"]);
    await page.goto(`${server.url}/entries/Index`);
    await shows(page.locator(`.prose a[href='/entries/${id}']`), ["Second name", "third name"]);
  }
});

test("an overwritten file has a way back from each screen", async ({ dashboard, visit }) => {
  const files = { "mine.md": "---\nid: mine\ntitle: Mine\n---\nBy hand.\n", "plain.md": "Plain.\n" };
  const server = await dashboard({ files });
  for (const entry_id of ["mine", "plain"])
    await server.call("edit", { entry_id, action: "append", content: "More." });
  writeFiles(server.entries, { "mine.md": "Oops.\n", "plain.md": "Oh no.\n" });
  const holds = (name, text) => eventually(() => expect(readFiles(server.entries)[name]).toContain(text));
  const page = await visit(server, "/entries/plain/history");
  await page.getByRole("link", { name: "updated" }).click();
  await button(page, "Restore this version").click();
  await holds("plain.md", "Plain.");

  const file = await server.call("recall", { entry_id: "mine.md" });
  for (const path of [`/entries/${file.id}/history`, "/review/doctor"]) {
    await page.goto(server.url + path);
    await page.locator("a[href='/entries/mine/history']").waitFor();
  }
  await link(page, "Deleted").click();
  await card(page, "Mine").getByText("overwritten outside Inkwell").waitFor();
  await button(page, "Restore").click();
  await holds("mine.md", "By hand.");
  await button(page, "Undo").click();
  await holds("mine.md", "Oops.");
});
