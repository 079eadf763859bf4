import { expect } from "bun:test";
import { browserTests, button, expectAccessible, link, region, shows } from "../support/browser.js";
import { initialised, inRepository, project } from "../support/checkouts.js";

const test = browserTests();
const FILE = "src/net/retry.ts";

test("an entry shows its quotes beside the code of now, and a pinned one blames the code", async ({
  dashboard,
  visit,
}) => {
  const shop = project();
  const id = await shop.note(
    "Five tries",
    "More would outlast the lock.",
    "--evidence",
    `${FILE}: MAX_ATTEMPTS = 5`,
  );
  shop.replace(FILE, "MAX_ATTEMPTS = 5", "MAX_ATTEMPTS = 9");
  shop.commit("Try <b>harder</b>");
  const server = await dashboard({ data: shop.data, cwd: shop.root });
  const page = await visit(server, `/entries/${id}`, { expects: /409/ });
  await shows(region(page, "Evidence").locator("pre"), [
    "MAX_ATTEMPTS = 5",
    "export const MAX_ATTEMPTS = 9;",
  ]);
  await region(page, "Commits to its code since it was confirmed").getByText("Try <b>harder</b>").waitFor();
  await page.getByText("This may be out of date.").waitFor();

  await page.keyboard.press("p");
  await page.getByText("The code breaks this rule.").waitFor();
  expect(await page.getByText(/out of date|Still true/).count()).toBe(0);
  await expectAccessible(page);
  expect(await server.call("recall", { entry_id: id })).toMatchObject({ pinned: true, broken_rule: true });
  await button(page, "Unpin").click();
  await page.getByText("This may be out of date.").waitFor();
  const late = await server.request("POST", "/api/pin", { entry_id: id, expected_version: "0123456789ab" });
  expect(late.json.code).toBe("version_conflict");
});

test("evidence and rules are edited, and an entry is shared and taken back", async ({ dashboard, visit }) => {
  const shop = await initialised();
  const id = await shop.note("Five tries", "More would outlast the lock.", "--private");
  const server = await dashboard({ data: shop.data, cwd: shop.root });
  const page = await visit(server, `/entries/${id}/edit`);
  await page.getByText("Evidence and rules").click();
  await button(page, "Add a quote").click();
  await page.getByLabel("File", { exact: true }).fill(FILE);
  await page.getByLabel("This code").fill("MAX_ATTEMPTS = 6");
  await button(page, "Save").click();
  await page.getByText("Evidence 1 (src/net/retry.ts) was left out").waitFor();
  await page.getByLabel("This code").fill("MAX_ATTEMPTS = 5");
  await page.getByLabel("Commands to hold back").fill("npm install*\n\nnpm i*");
  await page.getByLabel("Files that it applies to").fill("src/{net,db}/**");
  await expectAccessible(page);
  await button(page, "Save").click();
  await page.getByText("Verified.").waitFor();
  await shows(region(page, "Holds back these commands").locator("li"), ["npm install*", "npm i*"]);
  await shows(region(page, "Applies to these files").locator("li"), ["src/{net,db}/**"]);

  const before = shop.stored();
  await button(page, "Share").click();
  await page.getByText("in the repository", { exact: true }).waitFor();
  expect(inRepository(shop)).toContain("MAX_ATTEMPTS = 5");
  await button(page, "Undo").click();
  await page.getByText("Undone.").waitFor();
  expect([inRepository(shop), shop.stored()]).toEqual(["", before]);

  await link(page, "Edit").click();
  await page.getByText("Evidence and rules: 1 quote, commands, files").click();
  await button(page, "Remove").click();
  await button(page, "Save").click();
  await link(page, "Edit").waitFor();
  const entry = await server.call("recall", { entry_id: id });
  expect([entry.evidence, entry.commands]).toEqual([undefined, ["npm install*", "npm i*"]]);
});

test("a quote that a save left out stays in the editor, unsaved", async ({ dashboard, visit }) => {
  const shop = project();
  const id = await shop.note("Five tries", "More would outlast the lock.");
  const server = await dashboard({ data: shop.data, cwd: shop.root });
  const page = await visit(server, `/entries/${id}/edit`);
  await page.getByLabel("Title").fill("Six tries");
  await page.getByText("Evidence and rules").click();
  await button(page, "Add a quote").click();
  await page.getByLabel("File", { exact: true }).fill(FILE);
  await page.getByLabel("This code").fill("MAX_ATTEMPTS = 6");
  await button(page, "Save").click();
  await page.getByText("was left out").waitFor();
  shop.replace(FILE, "MAX_ATTEMPTS = 5", "MAX_ATTEMPTS = 6");
  await button(page, "Save").click();
  await link(page, "Edit").waitFor();
  expect(await server.call("recall", { entry_id: id })).toMatchObject({
    title: "Six tries",
    evidence: [{ quote: "MAX_ATTEMPTS = 6" }],
  });
});
