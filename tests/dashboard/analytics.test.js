import { expect } from "bun:test";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { hooksOn, scratchHome } from "../support/agents.js";
import { browserTests, button, expectAccessible, region, shows } from "../support/browser.js";
import { project } from "../support/checkouts.js";
import { connect, eventually, readFiles } from "../support/inkwell.js";

const test = browserTests();

const rows = (page, list) => region(page, list).locator(".entry-link");
const figure = (page, name) => page.locator(".figures .card", { has: page.getByText(name, { exact: true }) });
const analytics = (server, query = "") => server.ok("GET", `/api/analytics?${query}`);
const numbered = (length, each) => Array.from({ length }, (_, i) => each(i));

/** Adds events as the first release recorded them. */
function addUsage({ data }, events) {
  const ledger = new DatabaseSync(join(data, "state/ledger.db"), { timeout: 10_000 });
  const insert = ledger.prepare("INSERT INTO usage (at, event) VALUES (?, ?)");
  for (const event of events) insert.run(event.at, JSON.stringify(event));
  ledger.close();
}

const READ_ONLY_KEY = "read-only-key-for-the-tests-0123456789";
const WAYS = {
  "its own process": async ({ args }) => args,
  "a running server": async ({ args }, env) => {
    await connect(args, { env });
    return [...args, "--backend", "./absent.js"];
  },
  "--url": async ({ url }) => ["--url", url],
};

for (const [way, argsFor] of Object.entries(WAYS)) {
  test(`what a hook delivers through ${way} is used, and its prompt is kept nowhere`, async ({
    dashboard,
    visit,
  }) => {
    const server = await dashboard({
      files: {
        "port.md": "# Staging Postgres listens on port 5433\n\n5432 belongs to the pooler.",
        "mirror.md": "# Certificate has expired for the registry mirror\n\nRenew it.",
        "other.md": "# Lunch\n\nAt noon.",
      },
    });
    const { env } = scratchHome();
    const hooks = hooksOn(await argsFor(server, env), { env });
    const prompt = "Which port does staging Postgres listen on, xylophone?";
    await eventually(async () => expect(await hooks.prompt(prompt)).toContain("5433"));
    const error = "Exit code 1\ncertificate has expired for registry mirror";
    await hooks.send("PostToolUseFailure", { tool_name: "Bash", error });
    await eventually(async () =>
      expect(await analytics(server)).toMatchObject({ deliveries: 2, searches: 0 }),
    );
    const page = await visit(server, "/analytics");
    await shows(rows(page, "Never used"), ["Lunch"]);
    await shows(figure(page, "Hook deliveries").locator("dd"), ["2"]);

    expect(await hooks.start()).toContain("Lunch");
    await eventually(async () => expect((await analytics(server)).never_used.count).toBe(0));
    expect(Object.values(readFiles(server.data, "latin1")).join()).not.toMatch(/xylophone|Exit code/);
  });
}

test("a read-only key can report deliveries, and nothing but known ids is kept", async ({ dashboard }) => {
  const env = { INKWELL_API_KEY: "key-for-the-tests-0123456789", INKWELL_READ_ONLY_KEY: READ_ONLY_KEY };
  const server = await dashboard({ env });
  const { id } = await server.note("Pool", "Forty.");
  const entry_ids = [id, id, "xylophone"];
  expect(await server.as(READ_ONLY_KEY).call("delivered", { entry_ids })).toEqual({ counted: 1 });
  expect((await analytics(server)).never_used.count).toBe(0);
  expect(Object.values(readFiles(server.data, "latin1")).join()).not.toContain("xylophone");
});

test("a note that an agent is told it made stale is used", async ({ dashboard }) => {
  const shop = project();
  await shop.note("Sleep helper", "See src/net/sleep.ts.");
  const server = await dashboard({ data: shop.args[shop.args.indexOf("--data-path") + 1] });
  const env = { ...scratchHome().env, CLAUDE_CODE_ENTRYPOINT: "cli" };
  const hooks = hooksOn(shop.args, { cwd: shop.root, env });
  await hooks.edit("README.md");
  expect((await analytics(server)).never_used.count).toBe(1);
  rmSync(join(shop.root, "src/net/sleep.ts"));
  expect((await hooks.send("Stop")).reason).toContain("Sleep helper");
  expect((await analytics(server)).never_used.count).toBe(0);
});

test("a weak search uses nothing, and a strong one only its close hits", async ({ dashboard, visit }) => {
  const files = numbered(10, (i) => [`n${i}.md`, `# Note ${i}\n\nThe harbour crane lifts crate ${i}.`]);
  const others = numbered(10, (i) => [`o${i}.md`, `# Other ${i}\n\nLunch is at noon.`]);
  const server = await dashboard({ files: Object.fromEntries([...files, ...others]) });
  await server.note("Crane inspection schedule", "Yearly.");
  const weak = await server.call("search", { query: "harbour crane lifts crate weather" });
  expect([weak.match, weak.count]).toEqual(["weak", 10]);
  expect((await analytics(server)).never_used.count).toBe(21);
  const strong = await server.call("search", { query: "crane inspection schedule", limit: 10 });
  expect([strong.match, strong.count]).toEqual(["strong", 10]);
  const page = await visit(server, "/analytics");
  await shows(region(page, "Never used").getByRole("heading"), ["Never used 20"]);
});

test("a question is listed only while the store does not answer it", async ({ dashboard, visit }) => {
  const server = await dashboard();
  await server.note("Pool size", "Forty connections.");
  for (const query of ["zebra crossing", "zebra crossing", "walrus diet"])
    await server.call("search", { query });
  const page = await visit(server, "/analytics");
  const missing = rows(page, "Questions that found nothing");
  await shows(missing, ["zebra crossing", "walrus diet"]);
  const { id } = await server.note("Road markings", "A zebra crossing has stripes.");
  await shows(missing, ["walrus diet"]);
  await server.call("forget", { entry_id: id });
  await shows(missing, ["zebra crossing", "walrus diet"]);
  await Bun.write(join(server.entries, "diet.md"), "# Walrus diet\n\nClams.");
  await shows(missing, ["zebra crossing"]);
  expect(await analytics(server)).toMatchObject({ searches: 3, hit_rate: 0 });
});

test("every operation that changes entries is one write", async ({ dashboard, visit }) => {
  const server = await dashboard();
  const { id: entry_id } = await server.note("Pool", "Forty.", { tags: ["pg"], project: "billing" });
  const { id: other } = await server.note("Port", "5433.", { tags: ["pg"] });
  const calls = [
    [1, "edit", { entry_id, action: "append", content: "At most." }],
    [1, "review", { entry_id, verdict: "confirm" }],
    [1, "review", { entry_id, verdict: "distinct", other_id: other }],
    [1, "retag", { from: "pg", to: "postgres" }],
    [1, "forget", { entry_id: other }],
    [1, "history", { entry_id: other, restore: true }],
    [0, "retag", { from: "absent", to: "postgres" }],
    [0, "remember", { entry_id, title: "Pool" }],
    [0, "history", { entry_id }],
    [0, "doctor", {}],
    [0, "rebuild", {}],
  ];
  let total = 2;
  for (const [writes, name, args] of calls) {
    await server.call(name, args);
    total += writes;
    expect([name, (await analytics(server)).remembers]).toEqual([name, total]);
  }
  const page = await visit(server, "/analytics");
  await shows(figure(page, "Writes").locator("dd"), [String(total)]);
});

test("each list says how long it is, and shows the rest when asked", async ({ dashboard, visit }) => {
  const files = numbered(620, (i) => [`n${i}.md`, `---\nid: n${i}\n---\nText.`]);
  const server = await dashboard({ files: Object.fromEntries(files) });
  for (let i = 0; i < 60; i++) {
    await server.call("search", { query: `zebra${i}` });
    await server.call("recall", { entry_id: `n${i}` });
  }
  expect((await analytics(server)).zero_hit_queries).toHaveLength(50);
  const page = await visit(server, "/analytics");
  await shows(page.locator(".ranking footer p"), [
    "Showing 50 of 60",
    "Showing 50 of 560",
    "Showing 50 of 60",
  ]);
  await expectAccessible(page);
  for (const [list, more, length] of [
    ["Questions that found nothing", 10, 60],
    ["Most recalled", 10, 60],
    ["Never used", 500, 550],
    ["Never used", 10, 560],
  ]) {
    await button(region(page, list), `Show ${more} more`).click();
    await eventually(async () => expect(await rows(page, list).count()).toBe(length));
  }
  expect(await page.locator(".ranking footer").count()).toBe(0);
});

test("days are those of the browser's time zone, and a bare date stays", async ({ dashboard, visit }) => {
  const server = await dashboard({
    files: {
      "bare.md": "---\ncreated: 2024-03-01\n---\n# Bare",
      "timed.md": "---\ncreated: 2024-03-05T02:00:00Z\n---\n# Timed",
    },
  });
  await analytics(server);
  const at = Date.parse(`${new Date(Date.now() - 3 * 86_400_000).toISOString().slice(0, 10)}T02:00:00Z`);
  addUsage(server, [{ at, kind: "search", query: "zebra", ids: [], match: "none" }]);
  for (const [timeZone, timed] of [
    ["America/Los_Angeles", "Mar 4, 2024"],
    ["Asia/Kathmandu", "Mar 5, 2024"],
  ]) {
    const page = await visit(server, "/analytics?days=7", { timezoneId: timeZone });
    await shows(region(page, "Never used").locator(".count"), ["Mar 1, 2024", timed]);
    const plot = region(page, "Searches by match");
    await plot.locator(".bars > div", { has: page.locator('[style*="height: 50%"]') }).hover();
    const name = new Date(at).toLocaleDateString("en", { month: "short", day: "numeric", timeZone });
    await shows(plot.locator(".key strong"), [name]);
  }
  expect((await server.request("GET", "/api/analytics?time_zone=Mars")).status).toBe(400);
});

test("usage that the first release recorded is counted whole", async ({ dashboard }) => {
  const files = ["a", "b", "c"].map((id) => [`${id}.md`, `---\nid: ${id}\n---\nText.`]);
  const server = await dashboard({ files: Object.fromEntries(files) });
  await analytics(server);
  const at = Date.now();
  addUsage(server, [
    { at, kind: "write", ids: ["c"] },
    { at, kind: "search", query: "text", ids: ["a", "b"], match: "strong" },
    { at, kind: "search", ids: ["purged"], match: "weak" },
    { at, kind: "recall", ids: ["a"], rank: 1 },
  ]);
  expect(await analytics(server)).toMatchObject({
    searches: 2,
    recalls: 1,
    remembers: 1,
    weak_queries: [],
    never_used: { entries: [{ id: "c" }] },
  });
});

test("a question is asked again with its filters, and a person's saves are no agent's writes", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  await server.note("Basket", "It holds fifty things.", { project: "shop" });
  await server.note("Dunning letters", "They go out on Mondays.", { project: "billing" });
  for (const project of ["shop", "Shop"]) await server.call("search", { query: "dunning letters", project });
  await server.call("search", { query: "dunning letters", tags: ["mail"] });
  const page = await visit(server, "/analytics");
  const missing = () => rows(page, "Questions that found nothing");
  await shows(missing(), ["dunning letters in shop", "dunning letters #mail"]);
  await missing().first().click();
  await page.getByText("Nothing matches").waitFor();

  await page.goto(`${server.url}/entries/Dunning letters/edit`);
  await page.getByLabel("Tags").fill("mail");
  await button(page, "Save").click();
  await button(page, "Undo").waitFor();
  await page.goto(`${server.url}/analytics`);
  await shows(missing(), ["dunning letters in shop"]);
  await shows(figure(page, "Writes").locator("dd"), ["2"]);
});

test("what hooks delivered and refused is told from the brief, beside what was of no use", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard();
  await server.note("Use pnpm here", "npm breaks the links.", { commands: ["npm install*"] });
  await server.note("Staging Postgres listens on port 5433", "5432 belongs to the pooler.");
  const lunch = await server.note("Lunch", "At noon.");
  const hooks = hooksOn(server.args, scratchHome());
  await hooks.prompt("Which port does staging Postgres listen on?");
  await hooks.send("PreToolUse", { tool_name: "Bash", tool_input: { command: "npm install" } });
  await server.call("brief");
  await server.call("review", { entry_id: lunch.id, verdict: "unhelpful" });
  const page = await visit(server, "/analytics");
  await shows(rows(page, "Delivered by hooks"), ["Staging Postgres listens on port 5433"]);
  await shows(rows(page, "Rules that held a call back"), ["Use pnpm here"]);
  await shows(rows(page, "Of no use to agents"), ["Lunch"]);
  for (const name of ["Briefs", "Hook deliveries", "Calls held back"])
    await shows(figure(page, name).locator("dd"), ["1"]);
  await expectAccessible(page);
});
