import { expect, test } from "bun:test";
import { readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { RateLimit } from "../../src/http/rate-limit.ts";
import { openServer, serve } from "../support/http.js";
import { eventually, NO_MODEL, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";

const env = { INKWELL_API_KEY: "the-key-of-this-test" };
const FORM = { "content-type": "application/x-www-form-urlencoded" };

test("a foreign Origin or Host is refused on every kind of route, and there is no CORS", async () => {
  for (const mode of [undefined, ["dashboard", "--port", "0"]]) {
    const { request, url } = await serve({ mode });
    const { port } = new URL(url);
    const foreign = [
      { origin: "https://evil.example" },
      { origin: "null" },
      { origin: "http://localhost:1" },
      { origin: `http://localhost.evil.example:${port}` },
      { host: `evil.example:${port}`, origin: `http://evil.example:${port}` },
      { host: "127.0.0.1.evil.example" },
    ];
    for (const route of [
      "GET /",
      "GET /health",
      "GET /sse",
      "POST /mcp",
      "POST /api/list",
      "OPTIONS /api/list",
    ]) {
      for (const headers of foreign) {
        const response = await request(...route.split(" "), undefined, headers);
        expect([route, headers, response.status]).toEqual([route, headers, 403]);
        expect(response.headers.has("access-control-allow-origin")).toBe(false);
      }
    }
    for (const headers of [
      { origin: url },
      { origin: `http://localhost:${port}` },
      { host: `[::1]:${port}` },
    ])
      expect((await request("POST", "/api/list", {}, headers)).status).toBe(200);
  }
});

test("with a key any Host will do, and so will the public address as Origin", async () => {
  const { request } = await openServer({ env, flags: ["--public-url", "https://memory.example/"] });
  const status = async (headers) => (await request("GET", "/api/tags", undefined, headers)).status;
  expect(await status({ host: "inkwell.internal" })).toBe(200);
  expect(await status({ origin: "https://memory.example" })).toBe(200);
  expect(await status({ origin: "http://memory.example" })).toBe(403);
  expect((await request("POST", "/login", { key: env.INKWELL_API_KEY })).headers.get("set-cookie")).toMatch(
    /Secure/,
  );
});

test("settings that are unsafe or at odds stop the start, and say why", async () => {
  const taken = new URL((await serve()).url).port;
  const teams = "--transport http --port 0 --multi-tenant --admin-api-key k";
  const cases = {
    "--transport http --port 0 --host 0.0.0.0": "--no-auth",
    "--enable-dashboard --dashboard-port 0 --dashboard-host 0.0.0.0": "--dashboard-host 0.0.0.0",
    [`--transport sse --port ${taken}`]: "is in use",
    [`dashboard --dashboard-port ${taken}`]: "--dashboard-port",
    "--transport http --port 0 --read-only-key k": "INKWELL_API_KEY",
    "--transport http --port 0 --multi-tenant": "--admin-api-key",
    "--multi-tenant --admin-api-key k": "stdio",
    [`${teams} --entries-path ${tempFolder()}`]: "--entries-path",
    [`${teams} --sync-repo ${tempFolder()}`]: "--sync-repo",
  };
  for (const [line, cause] of Object.entries(cases)) {
    const { status, stderr } = await run([...line.split(" "), "--data-path", tempFolder(), ...NO_MODEL]);
    expect([line, status, stderr]).toEqual([line, 1, expect.stringContaining(cause)]);
  }
});

test("without --port each server takes the next free one", async () => {
  const mode = ["--transport", "streamable-http"];
  const ports = [await serve({ mode }), await serve({ mode })].map(({ url }) => Number(new URL(url).port));
  expect(ports[0]).not.toBe(ports[1]);
  for (const port of ports) expect(port >= 8192 && port <= 8392).toBe(true);
});

test("the older variables configure a server, and its dashboard is behind the same key", async () => {
  const older = { TRANSPORT: "sse", PORT: "0", API_KEY: "k1", ENABLE_DASHBOARD: "yes", DASHBOARD_PORT: "0" };
  const server = await serve({
    mode: [],
    env: Object.fromEntries(Object.entries(older).map(([name, value]) => [`ENGRAM_${name}`, value])),
  });
  expect((await server.as("k1").call("list")).count).toBe(0);
  const dashboard = await eventually(() => /dashboard is up","url":"([^"]+)"/.exec(server.log())[1]);
  expect((await fetch(`${dashboard}/api/tags`)).status).toBe(401);
  expect((await fetch(`${dashboard}/health`)).status).toBe(200);
});

test("the dashboard runs beside stdio, and ends with it", async () => {
  const server = await serve({
    mode: ["--enable-dashboard", "--dashboard-port", "0"],
    files: { "a.md": "A" },
  });
  expect((await server.ok("GET", "/api/entries")).count).toBe(1);
  const exited = new Promise((resolve) => server.child.once("exit", resolve));
  server.child.stdin.end();
  expect(await exited).toBe(0);
});

test("a cookie stands for the key, on any server with that key, until log-out", async () => {
  const [server, replica, other] = await Promise.all([
    openServer({ env }),
    openServer({ env }),
    openServer({ env: { INKWELL_API_KEY: "another" } }),
  ]);
  const login = await server.as().request("POST", "/login", `key=${env.INKWELL_API_KEY}`, FORM);
  expect([login.status, login.headers.get("location")]).toEqual([303, "/"]);
  expect(login.headers.get("set-cookie")).toMatch(/HttpOnly; SameSite=Strict$/);
  const [cookie] = login.headers.get("set-cookie").split(";");
  const status = async (at, sent = cookie) =>
    (await at.as(undefined, { cookie: sent }).request("GET", "/api/tags")).status;
  expect([await status(server), await status(replica), await status(other)]).toEqual([200, 200, 401]);
  expect(await status(server, cookie.replace(/\.\d/, ".9"))).toBe(401);

  const browser = server.as(undefined, { cookie });
  const stream = await browser.follow("/api/events");
  await browser.ok("POST", "/logout");
  expect(await status(server)).toBe(401);
  await stream.ended;
});

test("a log-out holds on every replica and without state/, until the cookie expires", async () => {
  const one = await openServer({ env });
  const two = await openServer({ env, data: one.data });
  const logIn = async () => {
    const { headers } = await one.as().request("POST", "/login", { key: one.key });
    return { cookie: headers.get("set-cookie").split(";")[0] };
  };
  const [ended, other] = [await logIn(), await logIn()];
  const stream = await two.as(undefined, ended).follow("/api/events");
  const folder = join(one.data, "logouts");
  writeFiles(folder, { "2020-01-01/expired": "" });
  await one.as(undefined, ended).ok("POST", "/logout");
  await stream.ended;
  expect(readdirSync(folder)).toEqual([expect.not.stringContaining("2020")]);
  await Promise.all([one.stop(), two.stop()]);
  rmSync(join(one.data, "state"), { recursive: true });
  const later = await openServer({ env, data: one.data });
  const ask = (headers, ...sent) => later.as(undefined, headers).request(...sent);
  expect((await ask(ended, "GET", "/api/session")).json.reason).toBe("session_ended");
  expect((await ask(other, "GET", "/api/session")).status).toBe(200);

  rmSync(folder, { recursive: true });
  writeFiles(one.data, { logouts: "" });
  const { status, json, headers } = await ask(other, "POST", "/logout");
  expect([status, json.error]).toEqual([500, expect.stringContaining("a copy would still work")]);
  expect(headers.get("set-cookie")).toContain("Max-Age=0");
});

test("a read-only key reads one store and cannot write to it", async () => {
  const server = await openServer({ env: { ...env, INKWELL_READ_ONLY_KEY: "reader" } });
  const { id } = await server.note("Pool", "Twenty.");
  expect((await server.as("reader").call("recall", { entry_id: id })).content).toBe("Twenty.");
  expect((await server.as("reader").request("DELETE", `/api/entries/${id}`)).json.code).toBe("forbidden");
});

test("past the limit writes are refused through every transport, and reads go on", async () => {
  const server = await serve({ flags: ["--write-limit", "3"] });
  for (const n of [1, 2, 3]) await server.note(`Note ${n}`, "Text.", { force: true });
  const note = { title: "Fourth", content: "Text.", entry_type: "note", force: true };
  const { status, headers } = await server.request("POST", "/api/entries", note);
  expect(status).toBe(429);
  expect(Number(headers.get("retry-after"))).toBeWithin(1, 61);
  expect((await (await server.mcp()).refusal("remember", note)).code).toBe("rate_limited");
  expect((await server.call("list")).count).toBe(3);
});

test("guessing is limited without locking out the right key, and no key reaches a log or a file", async () => {
  const server = await serve({ env, flags: ["--login-limit", "3"] });
  const bearer = async (key) => (await server.as(key).request("GET", `/api/tags?key=${key}`)).status;
  const logIn = async (key) => (await server.as().request("POST", "/login", { key })).status;
  for (let i = 0; i < 5; i++) expect(await bearer("guess-0")).toBe(401);
  expect([await logIn("guess-1"), await logIn("guess-1"), await logIn("guess-1")]).toEqual([401, 401, 429]);
  expect([await bearer("guess-2"), await bearer(server.key)]).toEqual([429, 200]);
  await server.stop();
  expect(server.log()).toContain("A request was refused");
  expect(server.log() + JSON.stringify(readFiles(server.data))).not.toMatch(/guess-|the-key-of/);
});

test("the limit's minute slides", () => {
  const limit = new RateLimit(2);
  const waits = [0, 30_000, 45_000, 60_000, 61_000, 90_000].map((now) => limit.take("a", now));
  expect(waits).toEqual([0, 0, 15, 0, 29, 0]);
  expect(limit.take("b", 90_000)).toBe(0);
});
