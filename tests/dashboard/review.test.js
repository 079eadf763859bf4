import { expect } from "bun:test";
import {
  browserTests,
  button,
  card,
  expectAccessible,
  link,
  region,
  shows,
  staleStore,
} from "../support/browser.js";
import { project } from "../support/checkouts.js";
import { eventually, readFiles, run } from "../support/inkwell.js";
import { ageUsage } from "../support/usage.js";

const test = browserTests();
const contentOf = async (server, entry_id) => (await server.call("recall", { entry_id })).content;

test("what agents wrote is kept or reverted in a click, and so is what went stale", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const { pool } = await staleStore(server);
  await server.note("Nonsense", "Wrong.");
  await server.call("remember", { entry_id: "billing", tags: ["money"] });
  const page = await visit(server, "/review/stale");
  await shows(card(page, "Workers").locator("mark"), ["40", "25"]);
  await expectAccessible(page);
  await button(page, "Deprecate").click();
  await page.getByText("Nothing is stale").waitFor();
  expect((await server.call("list", { entry_type: "note" })).total).toBe(2);

  await link(page, "Recent changes").click();
  await shows(page.locator("li.card .entry-link"), ["billing", "Nonsense", "Pool size"]);
  await shows(card(page, "billing").locator("ins"), ["tags: money"]);
  await expectAccessible(page);
  await button(card(page, "Nonsense"), "Revert").click();
  await card(page, "Nonsense").waitFor({ state: "detached" });
  await button(card(page, "Pool size"), "Revert").click();
  await card(page, "Pool size").waitFor({ state: "detached" });
  await button(page, "Keep").click();
  await page.reload();
  await page.getByText("Nothing new").waitFor();
  expect(await contentOf(server, pool.id)).toBe("The pool holds 40 connections.");
  expect((await server.call("list", { entry_type: "note" })).total).toBe(1);
});

test("sync conflicts show both sides, and either can stay", async ({ dashboard, visit }) => {
  const file = (id, title, body, more = "") => [
    `${id}.md`,
    `---\nid: ${id}\ntitle: ${title}\n${more}---\n${body}\n`,
  ];
  const clash = (id, title) => [
    file(id, title, "The remote text."),
    file(
      `${id}-copy`,
      `"[Sync Conflict] ${title}"`,
      `This version clashed with [${title}](kb://${id}#conflicts_with) in: text.\n\nThe local text.`,
    ),
  ];
  const forks = [
    file("old", "Old", "Was."),
    ...["Left", "Right"].map((side) => file(side, side, `${side}.`, "supersedes: old\n")),
  ];
  const server = await dashboard({
    files: Object.fromEntries([...clash("a", "Alpha"), ...clash("b", "Beta"), ...forks]),
  });
  const page = await visit(server, "/review/conflicts");
  await shows(card(page, "Alpha").locator("mark"), ["remote", "local"]);
  await expectAccessible(page);
  for (const key of "ao") await page.keyboard.press(key);
  await page.getByText("No sync conflicts").waitFor();
  await button(page, "Undo").click();
  await page.getByText("Undone.").waitFor();
  for (const [title, choice] of [
    ["Alpha", "Use the copy's"],
    ["Beta", "Keep as it stands"],
    ["Left", "Keep the second"],
  ]) {
    await button(card(page, title), choice).click();
    await card(page, title).waitFor({ state: "detached" });
  }
  expect([await contentOf(server, "a"), await contentOf(server, "b")]).toEqual([
    "The local text.",
    "The remote text.",
  ]);
  expect((await server.call("list")).entries.map(({ title }) => title)).toEqual(["Alpha", "Beta", "Right"]);
  expect((await server.call("doctor")).checks.sync_conflict.count).toBe(0);
  expect(readFiles(server.entries)["old.md"]).toContain("superseded_by: Right");
});

test("doctor's findings are settled from their list", async ({ dashboard, visit }) => {
  const files = {
    "tagged.md": "---\ntags: [note]\n---\nText.\n",
    "old.md": "---\ncreated: 2020-01-01\n---\nDust.\n",
  };
  const server = await dashboard({ files });
  await run(["recall", "old", ...server.args]);
  ageUsage(server.data);
  const page = await visit(server, "/review/doctor");
  await shows(page.locator("summary strong"), ["cleanup candidate", "tag type collision"]);
  await expectAccessible(page);
  await button(page, "Make the safe repairs").click();
  await shows(page.locator("summary strong"), ["cleanup candidate"]);
  await button(page, "Delete").click();
  await page.getByText("The store is in good order").waitFor();
});

test("analytics plot the agents' use, and lead from a missed question to its answer", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  await server.note("Pool size", "Forty connections.");
  await server.note("Unread", "Nobody asks.");
  for (const query of ["pool size", "zebra crossing", "zebra crossing"])
    await server.call("search", { query });
  const page = await visit(server, "/analytics?days=7");
  await shows(region(page, "Reads and writes").locator(".key > span"), [
    " searches 3",
    " recalls 0",
    " writes 2",
  ]);
  expect(await region(page, "Searches by match").locator(".bars > div").count()).toBe(7);
  await shows(region(page, "Never used").getByRole("link"), ["Unread"]);
  await shows(region(page, "Questions that found nothing").getByRole("listitem"), ["zebra crossing2×Answer"]);
  await expectAccessible(page);
  await link(region(page, "Questions that found nothing"), "Answer").click();
  expect(await page.getByLabel("Title").inputValue()).toBe("zebra crossing");
});

test("a dashboard that was started in a checkout shows what the code did, and settles it", async ({
  dashboard,
  visit,
}) => {
  const shop = project();
  await shop.note("Status", "checkStatus throws.");
  await shop.note("Delay", "retryDelay doubles.");
  shop.replace("src/net/retry.ts", "checkStatus", "assertOk");
  shop.replace("src/net/retry.ts", "2 **", "3 **");
  shop.commit("Tidy <b>up</b>");
  const server = await dashboard({ data: shop.data, cwd: shop.root });
  await eventually(async () =>
    expect(await server.ok("POST", "/api/check", {})).not.toHaveProperty("pending_checks"),
  );
  const page = await visit(server, "/?sort=title");
  await shows(page.locator(".rows .pill"), ["code changed", "stale"]);
  await page.goto(`${server.url}/review/stale`);
  await card(page, "Status").getByText("checkStatus is now assertOk").waitFor();
  await card(page, "Delay").getByText("Tidy <b>up</b>").waitFor();
  await shows(card(page, "Delay").locator("mark"), ["2", "3"]);
  await expectAccessible(page);
  for (const title of ["Status", "Delay"]) {
    await button(card(page, title), "Still true").click();
    if (title === "Status") {
      await page.getByLabel("Reason").fill("Only renamed");
      await page.keyboard.press("Enter");
    }
    await card(page, title).waitFor({ state: "detached" });
  }
  expect(await shop.marks()).toEqual({});
});
