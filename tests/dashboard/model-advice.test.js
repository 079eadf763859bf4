import { expect } from "bun:test";
import { browserTests, button, expectAccessible } from "../support/browser.js";

const test = browserTests();

test("German entries bring the command for a multilingual model, until it is dismissed", async ({
  dashboard,
  visit,
}) => {
  const files = { "a.md": "# Sicherung\n\nDie Datenbank wird auf das Band gesichert." };
  const page = await visit(await dashboard({ files, model: true }));
  const banner = page.getByRole("complementary", { name: "Model" });
  expect(await banner.locator("code").innerText()).toMatch(/^inkwell model \S+multilingual\S+$/);
  await expectAccessible(page);
  await button(banner, "Dismiss").click();
  await banner.waitFor({ state: "detached" });
  await Promise.all([page.waitForResponse("**/api/dashboard/model"), page.reload()]);
  await page.getByText("Sicherung").first().waitFor();
  expect(await banner.count()).toBe(0);
});
