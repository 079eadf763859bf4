import { expect, test } from "bun:test";
import { openServer, openTeams } from "../support/http.js";

test("/api/graph has the current entries, their links and their memberships", async () => {
  const server = await openServer();
  const old = await server.note("Pool", "Forty.", { tags: ["db"] });
  const user = await server.note("Workers", `[pool](kb://${old.id}#depends-on:supports) [[Nothing]]`, {
    project: "billing",
  });
  const next = await server.call("remember", { entry_id: old.id, content: "Twenty.", supersede: true });
  const hub = await server.call("recall", { entry_id: "billing" });
  const { nodes, edges } = await server.ok("GET", "/api/graph");
  expect(nodes).toHaveLength(3);
  expect(nodes).toContainEqual({ id: next.id, title: "Pool", tags: ["db"], type: "note" });
  expect(edges).toEqual([
    { source_id: user.id, target_id: next.id, type: "depends-on", edge: "supports" },
    { source_id: user.id, target_id: hub.id, type: "part_of", edge: "part_of" },
  ]);
  const all = await server.ok("GET", "/api/graph?include_superseded=true");
  expect([all.nodes.length, all.edges[0].target_id]).toEqual([4, old.id]);
});

test("/api/analytics counts what agents did, and has null for a ratio of nothing", async () => {
  const server = await openServer();
  expect(await server.ok("GET", "/api/analytics")).toMatchObject({
    read_write_ratio: null,
    hit_rate: null,
    zero_hit_queries: [],
  });
  const { id } = await server.note("Pool size", "Forty connections.");
  await server.note("Unread", "Nobody asks.");
  for (const query of ["Zebra", "zebra", "pool size"]) await server.call("search", { query });
  await server.call("recall", { entry_id: id });
  const analytics = await server.ok("GET", "/api/analytics?days=2");
  expect(analytics).toMatchObject({
    read_write_ratio: 2,
    hit_rate: 0.3333,
    zero_hit_queries: [{ query: "zebra", count: 2 }],
    click_through_rate: 1,
    searches_per_recall: 3,
    average_recall_rank: 1,
    dead_entries: { never_accessed: 1, stale: 0, total_entries: 2 },
    never_used: { count: 1, entries: [{ title: "Unread" }] },
  });
  const [yesterday, today] = analytics.series;
  expect(["none", "recalls", "writes"].map((name) => yesterday[name] + today[name])).toEqual([2, 1, 2]);
});

test("a store too large to draw gives its projects, then one project or neighbourhood", async () => {
  const member = (i) => [`n${i}.md`, `---\nid: n${i}\npart_of: [hub${i % 2}]\n---\n[[n${i + 2}]]\n`];
  const hubs = [0, 1].map((i) => [`hub${i}.md`, `---\nid: hub${i}\ntype: hub\n---\n`]);
  const server = await openServer({
    files: Object.fromEntries([...hubs, ...Array.from({ length: 6000 }, (_, i) => member(i))]),
  });
  const view = (query) => server.ok("GET", `/api/dashboard/graph?${query}`);
  expect(await view("")).toMatchObject({
    scope: "projects",
    total: 6002,
    nodes: [{ members: 3000 }, { members: 3000 }],
  });
  expect((await view("project=hub1")).nodes).toHaveLength(3001);
  expect((await view("focus=n10&hops=2")).nodes.map(({ id }) => id).sort()).toEqual([
    "hub0",
    "n10",
    "n12",
    "n14",
    "n6",
    "n8",
  ]);
});

test("every view has an address with a strict policy, and only the bundle's files are served", async () => {
  const server = await openServer();
  for (const path of [
    "/",
    "/new",
    "/entries/a%2Fb",
    "/entries/x/history",
    "/graph",
    "/review",
    "/review/stale",
    "/analytics",
  ]) {
    const { status, headers } = await server.request("GET", path);
    expect([path, status]).toEqual([path, 200]);
    expect(headers.get("content-security-policy")).toStartWith("default-src 'none'; script-src 'self';");
    expect(headers.get("content-security-policy")).not.toMatch(/unsafe|\*|https?:|data:/);
  }
  const { headers } = await server.request("GET", "/static/main.js");
  expect(
    (await server.request("GET", "/static/main.js", undefined, { "if-none-match": headers.get("etag") }))
      .status,
  ).toBe(304);
  for (const name of ["missing.js", "..%2Fmodel%2Ftokenizer.json"])
    expect((await server.request("GET", `/static/${name}`)).status).toBe(404);
});

test("with teams, the page's reads need a key and see only that team", async () => {
  const server = await openTeams();
  const [ours, theirs] = [await server.addTeam("ours"), await server.addTeam("theirs")];
  await theirs.note("Private", "[[Nowhere]]");
  const reads = [
    "overview",
    "entry?id=Private",
    "search?query=nowhere",
    "titles",
    "graph",
    "deleted",
    "pairs",
    "conflicts",
    "findings",
    "trust",
    "waiting",
    "learned",
    "rules",
    "unhelpful",
  ];
  for (const path of ["graph", "analytics", ...reads.map((read) => `dashboard/${read}`)]) {
    expect((await server.as().request("GET", `/api/${path}`)).status).toBe(401);
    expect(JSON.stringify(await ours.ok("GET", `/api/${path}`))).not.toContain("Private");
  }
  expect(await ours.ok("GET", "/api/dashboard/changes")).toMatchObject({ total: 0 });
});
