import { expect } from "bun:test";
import {
  browserTests,
  button,
  expectAccessible,
  link,
  region,
  shows,
  staleStore,
} from "../support/browser.js";
import { eventually } from "../support/inkwell.js";

const test = browserTests();
const settled = (page) => page.locator("canvas[aria-busy=false]").waitFor();

/** The box around all that is drawn, in shares of the canvas. */
const drawnBox = (page) =>
  page.locator("canvas").evaluate((canvas) => {
    const { width, height } = canvas;
    const copy = new OffscreenCanvas(width, height).getContext("2d");
    copy.drawImage(canvas, 0, 0);
    const { data } = copy.getImageData(0, 0, width, height);
    const box = { left: 1, right: 0, top: 1, bottom: 0 };
    for (let i = 0; i < width * height; i++) {
      if (!data[i * 4 + 3]) continue;
      const [x, y] = [(i % width) / width, i / width / height];
      Object.assign(box, {
        left: Math.min(box.left, x),
        right: Math.max(box.right, x),
        top: Math.min(box.top, y),
        bottom: y,
      });
    }
    return box;
  });

test("the graph opens fitted to the screen, and pans", async ({ dashboard, visit }) => {
  const files = Object.fromEntries(
    Array.from({ length: 200 }, (_, i) => [`n${i}.md`, `See [[n${i >> 2}]].`]),
  );
  const page = await visit(await dashboard({ files }), "/graph");
  await settled(page);
  await shows(page.locator(".caption"), ["200 entries, 199 links"]);
  const fitted = () =>
    eventually(async () => {
      const { left, right, top, bottom } = await drawnBox(page);
      expect(Math.min(left, top, 1 - right, 1 - bottom)).toBeGreaterThan(0.01);
      expect(Math.max(right - left, bottom - top)).toBeGreaterThan(0.8);
    });
  await fitted();
  await page.mouse.move(260, 70);
  await page.mouse.down();
  await page.mouse.move(760, 70);
  await page.mouse.up();
  await eventually(async () => expect((await drawnBox(page)).left).toBeGreaterThan(0.55));
  await page.keyboard.press("0");
  await fitted();
});

test("its legend filters, its search finds, a click opens, and it narrows and grows live", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  await staleStore(server);
  await server.note("Elsewhere", "Alone.");
  const page = await visit(server, "/graph");
  const caption = (text) => shows(page.locator(".caption"), [text]);
  await caption("4 entries, 3 links");
  await shows(region(page, "Legend").locator(".name"), [
    "note",
    "hub",
    "part of",
    "relies on",
    "unlinked entries",
  ]);
  await region(page, "Legend").getByRole("button", { name: "hub" }).click();
  await page.reload();
  await caption("3 entries, 1 link");
  await settled(page);

  await page.getByRole("searchbox").fill("work");
  await caption("1 match");
  await button(page.getByRole("list", { name: "Matches" }), "note Workers").click();
  const opened = page.getByRole("complementary").getByRole("heading", { name: "Workers" });
  await opened.waitFor();
  await expectAccessible(page);
  await button(page, "Close").click();
  await opened.waitFor({ state: "detached" });
  // Choosing a match put it in the middle.
  await eventually(async () => {
    await page.locator("canvas").click();
    await opened.waitFor({ timeout: 2000 });
  });

  await link(page, "Show its neighbours").click();
  await caption("3 entries, 3 links");
  await link(page, "Show all").click();
  await page.getByLabel("Project", { exact: true }).selectOption({ label: "billing" });
  await server.note("Late", "After [[Workers]].", { project: "billing" });
  await caption("4 entries, 5 links");
});
