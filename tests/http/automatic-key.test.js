import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, readdirSync, readFileSync, rmSync, statSync } from "node:fs";
import { join } from "node:path";
import { VERSION, VERSION_HEADER } from "../../src/base/version.ts";
import { Owner } from "../../src/http/auth/owner.ts";
import { open } from "../../src/index.ts";
import { proofOf, tokenOf } from "../../src/remote/proof.ts";
import { automaticKey, httpClient, serve } from "../support/http.js";
import {
  AUTH_PATH,
  afterTest,
  BINARY,
  connect,
  DENO,
  eventually,
  IS_WINDOWS,
  NO_MODEL,
  ROOT,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

const files = { "salary.md": "# Salary review\n\nAsk for a raise.\n" };
const NOTE = { title: "Mine", content: "Only mine.", entry_type: "note" };
const portOf = ({ url }) => Number(new URL(url).port);
const json = async (args, options) => JSON.parse((await run([...args, "--json"], options)).stdout);

/** Someone else's listener, which keeps all that it is sent. With `behind`, it passes each request on. */
function listener({ hostname = "127.0.0.1", port = 0, behind } = {}) {
  const received = [];
  const server = Bun.serve({
    hostname,
    port,
    async fetch(request) {
      const { pathname, search } = new URL(request.url);
      const { method, headers } = request;
      const body = await request.text();
      received.push({ pathname, text: JSON.stringify([search, [...headers], body]) });
      if (!behind)
        return Response.json(
          { run: "r", proof: "p", entries: [] },
          { headers: { [VERSION_HEADER]: VERSION } },
        );
      return fetch(behind + pathname + search, { method, headers, body: body || undefined });
    },
  });
  afterTest(() => server.stop(true));
  return { url: server.url.origin, received };
}

function expectOnlyChallenges({ received }) {
  expect([...new Set(received.map(({ pathname }) => pathname))]).toEqual(["/auth/proof"]);
  expect(JSON.stringify(received)).not.toMatch(new RegExp(`${automaticKey()}|authorization|token|Only mine`));
}

describe("the server", () => {
  test.each([
    "dashboard --port 0",
    "--transport http --port 0",
    "--transport sse --port 0",
    "--enable-dashboard --dashboard-port 0",
  ])("%s answers only with the key, and then as its owner's own store", async (line) => {
    const server = await serve({ mode: line.split(" "), files });
    const mcp = line.includes("transport") ? ["POST /mcp", "GET /sse", "POST /messages"] : [];
    const routes = ["GET /api/entries", "GET /api/events", "GET /metrics", "POST /auth/link", ...mcp];
    for (const stranger of [
      server.as(),
      server.as("wrong"),
      server.as(undefined, { "inkwell-token": "x" }),
    ]) {
      for (const route of routes)
        expect([route, (await stranger.request(...route.split(" "))).status]).toEqual([route, 401]);
      expect((await stranger.request("POST", "/api/remember", NOTE)).json.error).toContain("inkwell --url");
      expect((await stranger.request("POST", "/login", { key: "wrong" })).status).toBe(401);
    }
    expect((await server.as().request("GET", "/health")).status).toBe(200);
    expect((await server.as().request("GET", "/oauth/authorize")).status).toBe(404);
    expect((await server.request("POST", "/login", { key: server.key })).headers.has("set-cookie")).toBe(
      false,
    );

    await server.call("remember", { ...NOTE, private: true });
    expect((await server.call("list")).total).toBe(2);
    expect(server.log() + JSON.stringify(readFiles(server.data))).not.toContain(server.key);
  });

  test.skipIf(IS_WINDOWS)(
    "servers that start together make one key, in the home, for its owner alone",
    async () => {
      const env = { HOME: tempFolder(), INKWELL_AUTH_PATH: "" };
      const folder = join(env.HOME, ".inkwell/auth");
      const servers = await Promise.all([serve({ env, files }), serve({ env }), serve({ env })]);
      const key = automaticKey(folder);
      for (const server of servers) await server.as(key).call("tags");
      expect(readdirSync(folder).sort()).toEqual(["key", "ports"]);
      const paths = ["", ...readdirSync(folder, { recursive: true })];
      expect(paths.filter((path) => statSync(join(folder, path)).mode & 0o077)).toEqual([]);

      chmodSync(join(folder, "key"), 0o644);
      await (await serve({ env })).as(key).call("tags");
      expect(statSync(join(folder, "key")).mode & 0o777).toBe(0o600);

      const example = /^sed .*\| curl .*$/m.exec(readFileSync(join(ROOT, "docs/server.md"), "utf8"))[0];
      const line = example.replace("http://127.0.0.1:8192", servers[0].url);
      expect((await run(["-c", line], { command: ["/bin/sh"], env })).stdout).toContain("Salary review");
    },
  );

  test("the key outlasts state/ and index/, and is in no backup of a data path that holds it", async () => {
    const data = tempFolder();
    const env = { INKWELL_AUTH_PATH: join(data, "auth") };
    const server = await serve({ data, env, files });
    await run(["remember", "Mine", "Only mine.", "--entry-type", "note", "--url", server.url], { env });
    for (const name of ["state", "index"])
      rmSync(join(data, name), { recursive: true, force: true, maxRetries: 3 });
    expect((await json(["list", "--url", server.url], { env })).total).toBe(2);
    const dest = tempFolder();
    await run(["backup", "--dest", dest, ...server.args], { env });
    const backup = JSON.stringify(readFiles(dest));
    expect(backup).toContain("Only mine.");
    expect(backup).not.toContain(automaticKey(env.INKWELL_AUTH_PATH));
  });

  test("a key that cannot be made or used stops the start, and says what to do", async () => {
    const folder = tempFolder();
    writeFiles(folder, { file: "", "empty/key": "\n", "short/key": "secret\n" });
    const cases = { "file/auth": "--auth-path", empty: "delete it", short: "delete it" };
    for (const [path, remedy] of Object.entries(cases)) {
      const flags = ["--auth-path", join(folder, path), "--data-path", tempFolder(), ...NO_MODEL];
      const { status, stderr } = await run(["dashboard", "--port", "0", ...flags]);
      expect([path, status, stderr]).toEqual([path, 1, expect.stringContaining(remedy)]);
    }
  });

  test("--no-auth and a chosen key make none", async () => {
    const keyless = await serve({ flags: ["--no-auth"], files });
    expect((await keyless.as().call("list")).total).toBe(1);
    await serve({ env: { INKWELL_API_KEY: "chosen" } });
    expect(existsSync(AUTH_PATH)).toBe(false);
  });

  test("a copy of it in INKWELL_API_KEY is still the automatic key", async () => {
    const env = { INKWELL_API_KEY: (await serve()).key };
    const flags = ["--transport", "http", "--port", "0", "--data-path", tempFolder(), ...NO_MODEL];
    expect((await run([...flags, "--host", "0.0.0.0"], { env })).stderr).toContain("a key of your choosing");
    const server = await serve({ env });
    await server.call("remember", { ...NOTE, private: true });
    expect((await json(["list", "--url", server.url], { env })).total).toBe(1);
    const other = listener();
    await run(["list", "--url", other.url], { env });
    expect(other.received).toEqual([
      { pathname: "/api/list", text: expect.not.stringContaining(server.key) },
    ]);
  });
});

describe("its clients", () => {
  test("commands, stdio and the library find the key, and another user does not", async () => {
    const server = await serve({ files, flags: ["--host", "localhost"] });
    for (const url of [server.url, `http://localhost:${portOf(server)}/mcp`])
      expect((await json(["list", "--url", url])).total).toBe(1);
    expect((await (await connect(["--url", server.url])).call("list")).total).toBe(1);
    const memory = await open({ url: server.url, authPath: AUTH_PATH });
    afterTest(() => memory.close());
    expect((await memory.list()).total).toBe(1);

    const env = { INKWELL_AUTH_PATH: tempFolder() };
    await serve({ env });
    expect((await json(["list", "--url", server.url], { env })).code).toBe("unauthorized");
  });

  test("whoever takes the port of a stopped server is sent nothing but challenges", async () => {
    const server = await serve();
    const proxy = await connect(["--url", server.url]);
    await proxy.call("list");
    await server.stop();
    const next = listener({ port: portOf(server) });
    expect((await proxy.refusal("remember", NOTE)).error).toContain("did not prove");
    expect(await json(["dashboard", "--url", server.url])).toMatchObject({ code: "unauthorized" });
    const input = JSON.stringify({
      session_id: "s",
      cwd: tempFolder(),
      prompt: "Only mine: why is it so slow?",
    });
    const hook = await run(["hook", "UserPromptSubmit", "--url", server.url], { input });
    expect(hook.stdout + hook.stderr).toContain("did not prove");
    expectOnlyChallenges(next);

    await run(["list", "--url", server.url, "--no-auth"]);
    expect(next.received.at(-1)).toEqual({ pathname: "/api/list", text: expect.not.stringMatching(/token/) });
  });

  test("a proof does not count when it is passed on from another port", async () => {
    const [stopped, running] = await Promise.all([serve(), serve()]);
    await stopped.stop();
    const relay = listener({ port: portOf(stopped), behind: running.url });
    expect((await json(["list", "--url", relay.url])).error).toContain("did not prove");
    expectOnlyChallenges(relay);
  });

  test.skipIf(process.platform !== "linux")("nor from another address with the same port", async () => {
    const server = await serve({ files, flags: ["--host", "127.0.0.2"] });
    const relay = listener({ port: portOf(server), behind: server.url });
    expect((await json(["list", "--url", relay.url])).error).toContain("did not prove");
    expect((await json(["list", "--url", `http://localhost:${portOf(server)}`])).total).toBe(1);
    expect(relay.received).toHaveLength(1);
    expectOnlyChallenges(relay);
  });

  test("a token ends with its server, and --no-auth on that port needs none", async () => {
    const first = await serve();
    const { run: name } = await first.ok("GET", "/auth/proof?challenge=c");
    const holder = httpClient(first.url, undefined, { "inkwell-token": tokenOf(first.key, name) });
    await holder.call("tags");
    await first.stop();
    const port = ["--port", String(portOf(first))];
    const second = await serve({ flags: port });
    expect((await holder.request("GET", "/api/tags")).status).toBe(401);
    await second.stop();
    await serve({ files, flags: [...port, "--no-auth"] });
    expect((await json(["list", "--url", first.url])).total).toBe(1);
  });

  test.each([
    ["the binary", [BINARY]],
    ["Deno", DENO],
  ])("%s sends nothing for loopback to HTTP_PROXY", async (_, command) => {
    const [server, proxy] = [await serve({ files, command }), listener()];
    const env = { HTTP_PROXY: proxy.url, http_proxy: proxy.url, NO_PROXY: "", no_proxy: "" };
    expect((await json(["list", "--url", server.url], { command, env })).total).toBe(1);
    expect(proxy.received).toEqual([]);
  });

  test("start says how to log in, and that command gives a link", async () => {
    const store = ["--data-path", tempFolder()];
    afterTest(() => run(["stop", ...store]));
    const { stdout } = await run(["start", "--port", "0", ...store, ...NO_MODEL]);
    const words = /^Log in: +inkwell (.*)$/m.exec(stdout)[1].split(" ");
    const { url, login_url } = await json(words);
    const redeem = () => httpClient(url).request("POST", "/auth/token", { code: login_url.split("=")[1] });
    expect([(await redeem()).status, (await redeem()).status]).toEqual([200, 401]);
  });

  test.skipIf(process.platform !== "linux" || !Bun.which("script"))(
    "in a terminal the browser is given a private file, with a link of its own",
    async () => {
      const [server, bin] = [await serve(), tempFolder()];
      writeFiles(bin, { "xdg-open": `#!/bin/sh\nprintf %s "$*" > ${bin}/opened\n` });
      chmodSync(join(bin, "xdg-open"), 0o755);
      const env = { PATH: `${bin}:${process.env.PATH}` };
      const line = `${BINARY} dashboard --url ${server.url}`;
      const { stdout } = await run(["-qc", line, "/dev/null"], { command: ["script"], env });
      const file = await eventually(() => /^\/.*\.html$/.exec(readFileSync(join(bin, "opened"), "utf8"))[0]);
      expect(statSync(file).mode & 0o777).toBe(0o600);
      for (const text of [stdout, readFileSync(file, "utf8")])
        await server.as().ok("POST", "/auth/token", { code: /#login=([\w-]+)/.exec(text)[1] });
    },
  );
});

test("a link works once, for five minutes of one run", () => {
  const owner = new Owner("key");
  const newCode = () => owner.newLink("http://127.0.0.1:1", 0).split("=")[1];
  const [used, late, unused] = [newCode(), newCode(), newCode()];
  const token = owner.redeem(used, 300_000);
  expect(owner.accepts(token)).toBe(true);
  expect(() => owner.redeem(used, 0)).toThrow("was used");
  expect(() => owner.redeem(late, 300_001)).toThrow("has expired");
  owner.endRun();
  expect(owner.accepts(token)).toBe(false);
  expect(() => owner.redeem(unused, 0)).toThrow("was used");
});

test("a proof is for one key, address, run and challenge, and is no token", () => {
  const values = [
    proofOf("key", "http://127.0.0.1:1", "run", "challenge"),
    proofOf("other", "http://127.0.0.1:1", "run", "challenge"),
    proofOf("key", "http://127.0.0.1:2", "run", "challenge"),
    proofOf("key", "http://[::1]:1", "run", "challenge"),
    proofOf("key", "http://127.0.0.1:1", "other", "challenge"),
    proofOf("key", "http://127.0.0.1:1", "run", ""),
    tokenOf("key", "run"),
  ];
  expect(new Set(values).size).toBe(values.length);
});
