import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/base/hash.ts";
import { ADMIN_KEY, openTeams, serveTeams } from "../support/http.js";
import { DENO, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";

const commandsOn =
  (where, options) =>
  async (...args) =>
    JSON.parse((await run([...args, ...where, "--json"], options)).stdout);
const statusOf = async (client) => (await client.request("GET", "/api/tags")).status;

test.each(["its folder", "--url"])("teams are managed through %s while the server runs", async (way) => {
  const server = await serveTeams();
  const inkwell = commandsOn(way === "--url" ? [way, server.url] : server.args, {
    env: { INKWELL_ADMIN_API_KEY: ADMIN_KEY },
  });
  const { name, api_key } = await inkwell("add-team", "alpha");
  expect(name).toBe("alpha");
  await server.as(api_key).note("Pool", "Twenty.");
  expect(Object.keys(readFiles(join(server.data, "teams/alpha/entries")))).toHaveLength(1);
  expect(JSON.stringify(readFiles(server.data, "latin1")) + server.log()).not.toContain(api_key);
  expect((await inkwell("add-team", "alpha")).code).toBe("duplicate");
  expect((await inkwell("revoke-team", "nobody")).code).toBe("not_found");

  const old = server.as(api_key);
  const reader = server.as((await inkwell("rotate-key", "alpha", "--read-only")).api_key);
  const fresh = server.as((await inkwell("rotate-key", "alpha")).api_key);
  const statuses = () => Promise.all([old, reader, fresh].map(statusOf));
  expect(await statuses()).toEqual([401, 200, 200]);
  await inkwell("revoke-team", "alpha");
  expect(await statuses()).toEqual([401, 401, 401]);
  expect((await inkwell("list-teams")).teams).toEqual([
    {
      name,
      folder: name,
      created_at: expect.any(String),
      revoked_at: expect.any(String),
      has_read_only_key: false,
    },
  ]);

  const reinstated = server.as((await inkwell("rotate-key", "alpha")).api_key);
  expect((await reinstated.call("list")).count).toBe(1);
  expect(await statuses()).toEqual([401, 401, 401]);
  const second = server.as((await inkwell("rotate-key", "alpha", "--read-only")).api_key);
  await inkwell("revoke-team", "alpha", "--read-only");
  expect([await statusOf(second), await statusOf(reinstated)]).toEqual([401, 200]);
});

test("a name that is no plain folder name is refused", async () => {
  const server = await openTeams();
  for (const name of ["", "..", "../x", "a/b", "Alpha", "-a", "a b", "a\n", "é", "a".repeat(65), ["a"]])
    expect([name, (await server.request("POST", "/admin/api/teams", { name })).status]).toEqual([name, 400]);
  expect(await server.ok("GET", "/admin/api/teams")).toEqual([]);
});

test("revoking from another process ends a team's cookies and streams, and nobody else's", async () => {
  const server = await openTeams();
  const [alpha, beta] = await Promise.all(["alpha", "beta"].map(server.addTeam));
  const login = await server.as().request("POST", "/login", { key: alpha.key });
  expect(login.json).toEqual({ role: "member", team: "alpha", read_only: false });
  const [cookie] = login.headers.get("set-cookie").split(";");
  const browser = server.as(undefined, { cookie });
  expect(await statusOf(server.as(undefined, { cookie: cookie.replace("alpha", "beta") }))).toBe(401);

  const _meta = {
    "io.modelcontextprotocol/protocolVersion": "2026-07-28",
    "io.modelcontextprotocol/clientCapabilities": {},
  };
  const method = "subscriptions/listen";
  const subscription = {
    method: "POST",
    headers: {
      "content-type": "application/json",
      accept: "application/json, text/event-stream",
      "mcp-protocol-version": "2026-07-28",
      "mcp-method": method,
    },
    body: JSON.stringify({ jsonrpc: "2.0", id: 1, method, params: { _meta, notifications: {} } }),
  };
  const streams = await Promise.all([
    browser.follow("/api/events"),
    alpha.follow("/api/events"),
    alpha.follow("/sse"),
    alpha.follow("/mcp", subscription),
  ]);
  expect(streams.map(({ status }) => status)).toEqual([200, 200, 200, 200]);
  const bystander = await beta.mcp({ sse: true });

  await run(["revoke-team", "alpha", ...server.args]);
  writeFiles(join(server.data, "teams/alpha/entries"), { "later.md": "# After the revocation" });
  await Promise.all(streams.map(({ ended }) => ended));
  expect(streams.map((stream) => stream.text()).join()).not.toContain("After");
  expect(await statusOf(browser)).toBe(401);
  expect((await bystander.call("list")).count).toBe(0);
});

test("the admin logs in, and manages teams with the cookie", async () => {
  const server = await openTeams();
  const form = { "content-type": "application/x-www-form-urlencoded" };
  const { headers } = await server.as().request("POST", "/login", `key=${ADMIN_KEY}`, form);
  expect(headers.get("location")).toBe("/admin");
  const admin = server.as(undefined, { cookie: headers.get("set-cookie").split(";")[0] });
  expect((await admin.request("GET", "/admin")).status).toBe(200);
  expect((await admin.ok("POST", "/admin/api/teams", { name: "alpha" })).api_key).toBeString();
  expect((await admin.request("GET", "/api/entries?team=alpha")).status).toBe(401);
});

test("an admin.db of the Python server opens, under Deno too, and keeps its table", async () => {
  const data = tempFolder();
  const db = new Database(join(data, "admin.db"));
  const table = `CREATE TABLE teams (name TEXT PRIMARY KEY, folder TEXT NOT NULL UNIQUE,
    key_hash TEXT NOT NULL UNIQUE, created_at TEXT NOT NULL, revoked_at TEXT)`;
  db.run(table);
  const time = "2026-07-30T10:11:12.123456+00:00";
  for (const [name, folder, revoked] of [
    ["renamed", "first", null],
    ["gone", "gone", time],
    ["astray", "../..", null],
  ])
    db.run("INSERT INTO teams VALUES (?, ?, ?, ?, ?)", [name, folder, sha256(`${name}-key`), time, revoked]);
  writeFiles(data, { "teams/first/entries/a.md": "# From before" });

  const server = await serveTeams({ data, command: DENO });
  expect((await server.as("renamed-key").call("list")).entries[0].title).toBe("From before");
  expect([await statusOf(server.as("gone-key")), await statusOf(server.as("astray-key"))]).toEqual([
    401, 500,
  ]);
  const { key } = await server.addTeam("new");
  expect(db.query("SELECT key_hash FROM teams WHERE name = 'new'").get().key_hash).toBe(sha256(key));
  expect(db.query("SELECT sql FROM sqlite_master WHERE name = 'teams'").get().sql).toBe(table);
  db.close();
});

test("a damaged admin.db is reported and left as it is", async () => {
  const data = tempFolder();
  const damage = "not a database ".repeat(100);
  writeFiles(data, { "admin.db": damage });
  expect((await commandsOn(["--data-path", data])("add-team", "alpha")).error).toContain("from a backup");
  await expect(serveTeams({ data })).rejects.toThrow("admin.db could not be used");
  expect(readFileSync(join(data, "admin.db"), "utf8")).toBe(damage);
});

test("teams share the root's schema, and each key has its own write limit", async () => {
  const data = tempFolder();
  const schema = { version: 1, limits: { max_degree: 15 }, edges: ["related_to"], types: { memo: {} } };
  writeFiles(data, { "schema.json": JSON.stringify(schema) });
  const server = await openTeams({ data, flags: ["--write-limit", "1"] });
  const [alpha, beta] = await Promise.all(["alpha", "beta"].map(server.addTeam));
  const write = async (team) =>
    (await team.request("POST", "/api/remember", { title: "T", content: "C", entry_type: "memo" })).status;
  expect([await write(alpha), await write(alpha), await write(beta)]).toEqual([200, 429, 200]);
});
