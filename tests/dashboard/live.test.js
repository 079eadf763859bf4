import { expect } from "bun:test";
import { existsSync, mkdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { browserTests, expectAccessible, shows } from "../support/browser.js";
import { BINARY, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { folderOf } from "../support/transfer.js";

const test = browserTests();

const titles = (page) => page.locator(".rows .title");
const says = (page, state) => shows(page.locator(".live"), [state]);

/** Returns once the page has made its last request, so that only the server can bring it a change. */
async function settled(visit, server, options) {
  const page = await visit(server, "/", options);
  await says(page, "Live");
  for (let count = -1, now = 0; now !== count; await page.waitForTimeout(400))
    [count, now] = [now, await page.evaluate(() => performance.getEntriesByType("resource").length)];
  return page;
}

test("another process's first note appears on a data path that did not exist", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard({ data: join(tempFolder(), "not/yet") });
  const page = await settled(visit, server);
  await run(["remember", "First", "Text.", "--entry-type", "note", ...server.args]);
  await shows(titles(page), ["First"]);
});

test("an entries folder that is made later, deleted or replaced is followed", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const page = await settled(visit, server);
  writeFiles(server.entries, { "made.md": "# Made" });
  await shows(titles(page), ["Made"]);
  rmSync(server.entries, { recursive: true });
  await shows(titles(page), []);
  renameSync(folderOf({ "other.md": "# Other" }), server.entries);
  await shows(titles(page), ["Other"]);
  writeFiles(server.entries, { "other.md": "# Edited" });
  await shows(titles(page), ["Edited"]);
});

test("a link to a vault that is pointed elsewhere is followed", async ({ dashboard, visit }) => {
  const data = tempFolder();
  symlinkSync(folderOf({ "a.md": "# Before" }), join(data, "entries"));
  const page = await settled(visit, await dashboard({ data }));
  symlinkSync(folderOf({ "b.md": "# After" }), join(data, "next"));
  renameSync(join(data, "next"), join(data, "entries"));
  await shows(titles(page), ["After"]);
});

test("a vault that is away is not called live, nor made again, and comes back", async ({
  dashboard,
  visit,
}) => {
  const drive = folderOf({ "vault/a.md": "# Walrus" });
  const vault = join(drive, "vault");
  const page = await settled(visit, await dashboard({ flags: ["--entries-path", vault] }));
  renameSync(vault, join(drive, "unmounted"));
  await says(page, "Paused");
  await page.reload();
  await page.getByRole("alert").getByText("is away").waitFor();
  await expectAccessible(page);
  expect(existsSync(vault)).toBe(false);
  renameSync(join(drive, "unmounted"), vault);
  await says(page, "Live");
  await shows(titles(page), ["Walrus"]);
});

test("a data path that is away is not called live, nor written to", async ({ dashboard, visit }) => {
  const drive = folderOf({ "data/entries/a.md": "# Walrus" });
  const data = join(drive, "data");
  const page = await settled(visit, await dashboard({ data }), { expects: /status of 500/ });
  renameSync(data, join(drive, "unmounted"));
  mkdirSync(data);
  await says(page, "Paused");
  // This fails unless the folder is still empty.
  renameSync(join(drive, "unmounted"), data);
  writeFiles(data, { "entries/a.md": "# Seal" });
  await says(page, "Live");
  await shows(titles(page), ["Seal"]);
});

test("Live is shown neither before the server has answered nor once it is silent", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard({ command: [BINARY] });
  const page = await visit(server);
  await page.clock.install();
  const { promise: answered, resolve: answer } = Promise.withResolvers();
  await page.route("**/api/events", (route) => answered.then(() => route.continue()));
  await page.goto(server.url);
  await says(page, "Connecting");
  answer();
  await says(page, "Live");
  server.child.kill("SIGSTOP");
  await page.clock.runFor(60_000);
  await says(page, "Reconnecting");
  server.child.kill("SIGCONT");
  await says(page, "Live");
});
