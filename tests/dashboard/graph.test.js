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

/** A note, and twelve better-linked ones whose titles hold its own. */
const DATES = {
  "Dates.md": "A day.\n\n".repeat(50),
  ...Object.fromEntries(
    Array.from({ length: 12 }, (_, i) => [
      `Dates ${i}.md`,
      `[[Dates ${(i + 1) % 12}]] [[Dates ${(i + 2) % 12}]]`,
    ]),
  ),
};

test("the finder lists every match, and Enter opens the exact title", async ({ dashboard, visit }) => {
  const page = await visit(await dashboard({ files: DATES }), "/graph");
  await page.getByRole("searchbox").pressSequentially("dates\n");
  await shows(page.locator(".peek > h2"), ["Dates"]);
  await button(page, "5 more").click();
  await link(page, "Open").click();
  await page.goBack();
  await eventually(async () => expect(await page.locator(".matches li").count()).toBe(13));
});

test("on a phone, finding a note leaves the graph in view", async ({ dashboard, visit }) => {
  const phone = { viewport: { width: 360, height: 640 }, isMobile: true, hasTouch: true };
  const page = await visit(await dashboard({ files: DATES }), "/graph", phone);
  const height = async () => (await page.locator("canvas").boundingBox()).height;
  await page.getByRole("searchbox").fill("dates");
  await shows(page.locator(".caption"), ["13 matches"]);
  expect(await height()).toBeGreaterThan(400);
  await page.keyboard.press("Enter");
  await shows(page.locator(".peek > h2"), ["Dates"]);
  expect(await height()).toBeGreaterThan(250);

  // It stays in the middle while the layout settles.
  await settled(page);
  await button(page, "Close").click();
  await eventually(async () => {
    await page.locator("canvas").click();
    await page
      .locator(".peek")
      .getByRole("heading", { name: "Dates", exact: true })
      .waitFor({ timeout: 2000 });
  });
});

test("a neighbourhood rings its centre", async ({ dashboard, visit }) => {
  const server = await dashboard({ files: DATES });
  const page = await visit(server, "/graph?focus=Dates 3");
  await settled(page);
  const findRing = () =>
    page.locator("canvas").evaluate((canvas) => {
      const accent = getComputedStyle(document.querySelector(".centre-mark")).borderColor;
      const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      const points = [];
      for (let i = 0; i < data.length; i += 4)
        if (`rgb(${data[i]}, ${data[i + 1]}, ${data[i + 2]})` === accent) points.push(i / 4);
      const mean = (of) => points.reduce((sum, point) => sum + of(point), 0) / points.length;
      return { x: mean((point) => point % width), y: mean((point) => point / width) };
    });
  await eventually(async () => {
    await page.locator("canvas").click({ position: await findRing(), timeout: 2000 });
    await page.locator(".peek").getByRole("heading", { name: "Dates 3" }).waitFor({ timeout: 2000 });
  });
});

test("the finder offers what is filtered out, and neighbours start at one link", async ({
  dashboard,
  visit,
}) => {
  const files = {
    "Near.md": "[[Middle]]",
    "Middle.md": "---\ntype: decision\n---\n[[Far]]",
    "Far.md": "Away.",
  };
  const page = await visit(await dashboard({ files }), "/graph?hide=decision&q=middle");
  await shows(page.locator(".caption"), ["1 match, 1 hidden by the legend"]);
  await page.getByRole("searchbox").press("Enter");
  await page.getByRole("searchbox").fill("");
  await shows(page.locator(".caption"), ["3 entries, 2 links"]);
  await page.getByRole("searchbox").fill("near");
  await page.getByRole("searchbox").press("Enter");
  await link(page, "Show its neighbours").click();
  await shows(page.locator(".caption"), ["2 entries, 1 link"]);
  await page.getByRole("searchbox").fill("far");
  await shows(page.locator(".caption"), ["0 matches in this view"]);
  await region(page, "Outside this view").getByRole("link", { name: "Far" }).click();
  await page.getByText("Around Far").waitFor();
});
