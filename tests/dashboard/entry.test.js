import { expect } from "bun:test";
import { createServer } from "node:http";
import {
  browserTests,
  button,
  expectAccessible,
  link,
  region,
  shows,
  staleStore,
} from "../support/browser.js";
import { project } from "../support/checkouts.js";
import { afterTest, eventually, writeFiles } from "../support/inkwell.js";

const test = browserTests();

test("Markdown renders, and each kind of link leads to its entry", async ({ dashboard, visit }) => {
  const files = {
    "a/start.md":
      "# Start\n\n[[Target#Far down|wiki]] [path](../b/target.md) [id](kb://odd%2Fid) [[Unwritten]] `[[Target]]`\n\n| x |\n|--:|\n| 1 |\n\n- [x] done\n",
    "b/target.md": `---\nid: odd/id\ntitle: Target\n---\n${"Filler.\n\n".repeat(80)}## Far down\n\nHere.\n`,
  };
  const page = await visit(await dashboard({ files }), "/entries/Start");
  await shows(page.locator(".prose a"), ["wiki", "path", "id", "Unwritten"]);
  await shows(page.locator(".prose :is(td, li, code, h2)"), ["[[Target]]", "1", "☑ done"]);
  const hrefs = await page.locator(".prose a").evaluateAll((all) => all.map((a) => a.getAttribute("href")));
  expect(hrefs).toEqual([
    "/entries/odd%2Fid#Far%20down",
    "/entries/odd%2Fid",
    "/entries/odd%2Fid",
    "/new?title=Unwritten",
  ]);
  await expectAccessible(page);

  await link(page, "wiki").click();
  await eventually(async () => expect((await page.getByText("Far down").boundingBox()).y).toBeLessThan(700));
  await page.reload();
  await shows(region(page, "Linked from").getByRole("link"), ["Start"]);
});

test("a stale entry shows what changed, and a click confirms it", async ({ dashboard, visit }) => {
  const server = await dashboard();
  const { workers } = await staleStore(server);
  const page = await visit(server, `/entries/${workers.id}`);
  await shows(region(page, "Why it is stale").locator("mark"), ["40", "25"]);
  await expectAccessible(page);
  await button(page, "Still true").click();
  await region(page, "Why it is stale").waitFor({ state: "detached" });
  expect((await server.call("recall", { entry_id: workers.id })).stale).toBeUndefined();
});

test("history shows each change as a diff, and restores a version", async ({ dashboard, visit }) => {
  const server = await dashboard();
  const { pool } = await staleStore(server);
  const page = await visit(server, `/entries/${pool.id}/history`);
  await shows(page.locator(".diff mark"), ["40", "25"]);
  await expectAccessible(page);
  await page.getByRole("link", { name: "created" }).click();
  await page.reload();
  await button(page, "Restore this version").click();
  await shows(page.locator(".prose"), ["The pool holds 40 connections."]);
  const { versions } = await server.call("history", { entry_id: pool.id });
  expect(versions[0]).toMatchObject({ action: "restored", source: "dashboard", version: pool.version });
});

test("deprecating and deleting can be taken back", async ({ dashboard, visit }) => {
  const server = await dashboard();
  const { id } = await server.note("Use the VPN", "Always.");
  const page = await visit(server, `/entries/${id}`);
  await button(page, "Deprecate").click();
  await page.getByLabel("Reason").fill("It is gone");
  await page.keyboard.press("Enter");
  await page.getByText("Deprecated. It is gone").waitFor();
  await button(page, "Reinstate").click();
  await button(page, "Deprecate").waitFor();

  const { version } = await server.call("recall", { entry_id: id });
  await button(page, "Delete").click();
  await page.getByText("The memory is empty").waitFor();
  await button(page, "Undo").click();
  await shows(page.locator("h1"), ["Use the VPN"]);
  expect(await server.call("recall", { entry_id: id })).toMatchObject({ version });

  await server.call("forget", { entry_id: id });
  await link(page, "restore it from its history").click();
  await button(page, "Restore this version").click();
  await shows(page.locator(".prose"), ["Always."]);
});

test("deleting says what becomes of a project's entries, and of a superseded one", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  const { pool } = await staleStore(server);
  const [hub] = (await server.call("recall", { entry_id: pool.id })).part_of;
  const page = await visit(server, `/entries/${hub}`);
  await button(page, "Delete").click();
  await page.getByText("2 entries belong to this project").waitFor();
  expect(await server.call("recall", { entry_id: hub })).toMatchObject({ title: "billing" });
  await button(page, "Delete the project").click();
  await page.getByText("Deleted “billing”.").waitFor();

  const { id } = await server.note("Tabs are four wide", "By habit.");
  const next = await server.call("remember", {
    entry_id: id,
    supersede: true,
    title: "Tabs are two wide",
    content: "By vote.",
  });
  await page.goto(`${server.url}/entries/${next.id}`);
  await button(page, "Delete").click();
  await page.getByText("“Tabs are four wide”, which it superseded, is current again.").waitFor();
});

test("scripts stay text in every view, and no image is fetched", async ({ dashboard, visit }) => {
  const asked = [];
  const other = createServer((request, response) => asked.push(request.url) && response.end());
  await new Promise((resolve) => other.listen(0, "127.0.0.1", resolve));
  afterTest(() => other.close());
  const image = `http://127.0.0.1:${other.address().port}/pixel.png`;
  const html = `<img src="${image}" onerror="window.ran=1">`;
  const script = "<script>window.ran=1</script>";
  const body = `${script} ${html} [a](javascript:window.ran=1) [b](JaVaScRiPt&#58;window.ran=1) <javascript:window.ran=1> [c](data:text/html,x) ![pixel](${image}) [[${html}]] [[${script}?]]`;

  const server = await dashboard();
  const { id } = await server.note(html, body, {
    tags: [script],
    resource: "javascript:window.ran=1",
    project: script,
    source: html,
  });
  await server.call("search", { query: "<b>zebra</b>", tags: ["none"] });
  const page = await visit(server, `/entries/${id}`);
  await shows(page.locator("h1"), [html]);
  expect(await page.locator(".prose").textContent()).toContain(
    `${script} Image: ${image}onerror="window.ran=1"`,
  );
  const views = {
    [`/entries/${id}`]: "Image: pixel",
    [`/entries/${id}/edit`]: "Image: pixel",
    [`/entries/${id}/history`]: script,
    [`/?q=${encodeURIComponent(script)}`]: html,
    [`/graph?open=${id}`]: "Image: pixel",
    "/review": script,
    "/review/doctor": html,
    "/analytics": "<b>zebra</b>",
  };
  for (const [path, text] of Object.entries(views)) {
    await page.goto(server.url + path);
    await page.locator("main").getByText(text).first().waitFor();
    const found = await page.evaluate(() => ({
      ran: window.ran,
      elements: document.querySelectorAll("main :is(img[src], script, b, [onerror])").length,
      schemes: [...document.links].map(({ protocol }) => protocol).filter((scheme) => scheme !== "http:"),
    }));
    expect({ path, ...found }).toEqual({ path, ran: undefined, elements: 0, schemes: [] });
  }
  expect(asked).toEqual([]);
});

test("other frontmatter is shown, with its links", async ({ dashboard, visit }) => {
  const files = { "Film.md": '---\ndirector: "[[Ann|A. Lee]]"\nyear: 1982\n---\n', "Ann.md": "Directs.\n" };
  const page = await visit(await dashboard({ files }), "/entries/Film");
  await shows(page.locator(".prose td"), ["director", "A. Lee", "year", "1982"]);
  await expectAccessible(page);
  await link(page, "A. Lee").click();
  await shows(page.locator("h1"), ["Ann"]);
});

test("an entry says whether it is private, in the repository or a read-only source", async ({
  dashboard,
  visit,
}) => {
  const shop = project();
  writeFiles(shop.root, {
    "AGENTS.md": "# Rules\n\nBe brief.\n",
    ".inkwell/config.json": '{"sources": ["AGENTS.md"]}',
    ".inkwell/entries/shared.md": "# Shared\n\nOurs.\n",
  });
  const server = await dashboard({ cwd: shop.root, files: { "mine.md": "# Mine\n\nOwn.\n" } });
  const page = await visit(server);
  for (const [title, place, edits] of [
    ["Mine", "private", 1],
    ["Shared", "in the repository", 1],
    ["Rules", "read-only source", 0],
  ]) {
    await page.goto(`${server.url}/entries/${title}`);
    await shows(page.locator(".meta span.pill"), [place]);
    expect([await link(page, "Edit").count(), await button(page, "Delete").count()]).toEqual([edits, edits]);
  }
});
