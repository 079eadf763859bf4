import { expect } from "bun:test";
import { browserTests, button, shows } from "../support/browser.js";
import { eventually } from "../support/inkwell.js";

const test = browserTests();
const lines = (page) => page.locator(".cm-line");
const holds = (server, entry_id, content) =>
  eventually(async () => expect((await server.call("recall", { entry_id })).content).toBe(content));

/** Holds back the page's saves until the result is called. */
async function holdSaves(page) {
  const { promise, resolve } = Promise.withResolvers();
  await page.route("**/api/remember", (route) => promise.then(() => route.continue()));
  return resolve;
}

for (const [path, keys, total] of [
  ["/entries/Port/edit", "Control+s", 1],
  ["/entries/Port/edit", "Control+Enter", 1],
  ["/entries/Port/supersede", "Control+s", 2],
  ["/new", "Control+s", 2],
])
  test(`what is typed after ${keys} in ${path} is kept`, async ({ dashboard, visit }) => {
    const server = await dashboard();
    await server.note("Port", "Old.");
    const page = await visit(server, path);
    const release = await holdSaves(page);
    await page.getByLabel("Title").fill("Mine");
    await page.getByLabel("Content").fill("One ");
    await page.keyboard.press(keys);
    await page.keyboard.type("during ");
    release();
    await page.getByText("Saved “Mine”.").waitFor();
    await page.keyboard.type("until");
    await shows(lines(page), ["One during until"]);
    await holds(server, "Mine", "One ");
    expect(page.url()).toEndWith(`/${(await server.call("recall", { entry_id: "Mine" })).id}/edit`);

    await page.keyboard.press("Control+s");
    await page.keyboard.type(" now");
    await page.keyboard.press("Control+Enter");
    await shows(page.locator("article .prose"), ["One during until now"]);
    expect((await server.call("list", { include_superseded: true })).total).toBe(total);
    expect(await page.evaluate(() => Object.keys(localStorage).join())).not.toContain("draft");
  });

test("merging an edit with the deletion of its table brings the table back whole", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const text = (port) => `Intro.\n\n| Host | Port |\n| - | - |\n| db | ${port} |\n| web | 80 |\n\nEnd.`;
  const { id } = await server.note("Hosts", text(1));
  const page = await visit(server, `/entries/${id}/edit`);
  await page.getByLabel("Content").fill(text(2));
  await server.call("remember", { entry_id: id, content: "Intro.\n\nEnd." });
  await button(page, "Merge both").click();
  await button(page, "Save").click();
  await holds(server, id, text(2));
});
