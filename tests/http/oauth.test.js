import { expect, test } from "bun:test";
import { cpSync, existsSync, readdirSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { sha256 } from "../../src/base/hash.ts";
import { usePostgres } from "../support/backends.js";
import { ADMIN_KEY, openServer, openTeams, serve, serveTeams } from "../support/http.js";
import { eventually, ROOT, readFiles, run, tempFolder } from "../support/inkwell.js";
import { CALLBACK, oauthClient, stepsOf, withToken } from "../support/oauth.js";

const postgres = usePostgres();
const [KEY, READ_KEY] = ["the-key-of-this-test", "the-key-that-only-reads"];
const env = { INKWELL_API_KEY: KEY, INKWELL_READ_ONLY_KEY: READ_KEY };
const WITH_SECRET = { token_endpoint_auth_method: "client_secret_post" };

const statusOf = async (server, { access_token }) =>
  (await server.as(access_token).request("GET", "/api/tags")).status;
const errorOf = async (sent) => {
  const { status, json } = await sent;
  return `${status} ${json.error}`;
};

function fileOf({ data }, token) {
  const files = Object.entries(readFiles(join(data, "oauth")));
  const [path, text] = files.find(([path]) => path.includes(sha256(token)));
  return { path: join(data, "oauth", path), record: JSON.parse(text) };
}

function expire(server, token) {
  const { path, record } = fileOf(server, token);
  writeFileSync(path, JSON.stringify({ ...record, expires_at: new Date(Date.now() - 1).toISOString() }));
}

function backdate(path, minutes) {
  const then = new Date(Date.now() - minutes * 60_000);
  utimesSync(path, then, then);
}

test.each([undefined, "https://memory.example.com"])("a 401 leads to the issuer (%p)", async (publicUrl) => {
  const server = await openServer({ env, flags: publicUrl ? ["--public-url", `${publicUrl}/`] : [] });
  const issuer = publicUrl ?? server.url;
  const stranger = server.as(undefined, { host: "other.example", "x-forwarded-host": "other.example" });
  for (const [method, path, resource] of [
    ["POST", "/mcp", "/mcp"],
    ["GET", "/mcp/", "/mcp"],
    ["GET", "/sse", "/sse"],
    ["POST", "/messages", "/sse"],
    ["GET", "/api/tags", ""],
  ]) {
    const metadata = `/.well-known/oauth-protected-resource${resource}`;
    const { status, headers } = await stranger.request(method, path);
    expect([status, headers.get("www-authenticate")]).toEqual([
      401,
      `Bearer realm="inkwell", resource_metadata="${issuer}${metadata}", scope="read write"`,
    ]);
    expect(await stranger.ok("GET", metadata)).toMatchObject({
      resource: issuer + resource,
      authorization_servers: [issuer],
      scopes_supported: ["read", "write"],
    });
  }
  expect(await stranger.ok("GET", "/.well-known/oauth-authorization-server")).toMatchObject({
    issuer,
    token_endpoint: `${issuer}/oauth/token`,
    scopes_supported: ["read", "write", "offline_access"],
    code_challenge_methods_supported: ["S256"],
  });
});

test("a server without a key offers no OAuth", async () => {
  const server = await serve();
  expect((await server.request("GET", "/.well-known/oauth-protected-resource")).status).toBe(404);
  expect((await server.request("POST", "/oauth/register", { redirect_uris: [CALLBACK] })).status).toBe(404);
});

test("registration stores nothing, fetches nothing and refuses unsafe addresses", async () => {
  const server = await openServer({ env });
  const asked = [];
  const mock = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: ({ url }) => new Response(asked.push(url)),
  });
  const urls = Object.fromEntries(
    ["logo_uri", "jwks_uri", "client_uri"].map((name) => [name, mock.url.href]),
  );
  const first = await oauthClient(server, urls);
  const register = (body) => server.as().request("POST", "/oauth/register", body);
  const uris = ["http://localhost:9/cb", "http://[::1]/cb", "cursor://a/b", "com.example.app:/cb"];
  for (let i = 0; i < 200; i++) expect((await register({ redirect_uris: uris })).status).toBe(201);
  expect(existsSync(join(server.data, "oauth"))).toBe(false);
  expect(await statusOf(server, await first.connect(KEY))).toBe(200);
  expect((await first.answer(KEY, { client_id: mock.url.href })).status).toBe(400);
  await mock.stop();
  expect(asked).toEqual([]);

  for (const uri of [
    "javascript:alert(1)",
    "data:text/html,x",
    "file:///x",
    "http://client.example/cb",
    "http://localhost.client.example/cb",
    "https://claude.ai@client.example/",
    `${CALLBACK}#x`,
    `${CALLBACK}\r\nx: y`,
    `${CALLBACK}/${"a".repeat(4000)}`,
    "/callback",
    5,
  ])
    expect([uri, await errorOf(register({ redirect_uris: [CALLBACK, uri] }))]).toEqual([
      uri,
      "400 invalid_redirect_uri",
    ]);
  for (const odd of [
    { client_name: {} },
    { token_endpoint_auth_method: "private_key_jwt" },
    { grant_types: ["client_credentials"] },
  ])
    expect(await errorOf(register({ redirect_uris: [CALLBACK], ...odd }))).toBe(
      "400 invalid_client_metadata",
    );
  expect(await errorOf(register("not JSON"))).toBe("400 invalid_client_metadata");
});

test("a wrong redirect, client, challenge or resource gets no code and no redirect", async () => {
  const server = await openServer({ env });
  const own = "http://127.0.0.1:1000/cb?from=a%20b";
  const client = await oauthClient(server, { redirect_uris: [CALLBACK, own] });
  const addresses = [
    "https://other.example/callback",
    `${CALLBACK}/`,
    `${CALLBACK}?x=1`,
    `${CALLBACK}/../other`,
    "https://client.example:8443/callback",
    "http://127.0.0.1:1000/other",
    "http://127.0.0.1:1000@other.example/cb?from=a%20b",
    undefined,
  ];
  const paths = [
    ...addresses.map((redirect_uri) => ({ redirect_uri })),
    { client_id: "unknown" },
    { client_id: client.registration.client_id.slice(0, -1) },
    { code_challenge: undefined },
    { code_challenge: "short" },
    { code_challenge_method: "plain" },
    { code_challenge_method: undefined },
    { response_type: "token" },
    { resource: "https://other.example/mcp" },
  ].map(client.path);
  for (const path of [...paths, `${client.path()}&redirect_uri=https://other.example/`]) {
    for (const sent of [
      ["GET", path],
      ["POST", path, `key=${KEY}`],
    ]) {
      const { status, headers, text } = await server.as().request(...sent);
      expect([path, status, headers.get("location")]).toEqual([path, 400, null]);
      expect(text).not.toContain("other.example");
    }
  }
  expect((await client.answer(KEY, {}, { origin: "https://client.example" })).status).toBe(403);
  expect(existsSync(join(server.data, "oauth"))).toBe(false);

  const onAnotherPort = own.replace("1000", "2000");
  const { headers } = await client.answer(KEY, { redirect_uri: onAnotherPort });
  expect(headers.get("location")).toStartWith(`${onAnotherPort}&code=`);
});

test("wrong keys on the consent page count as failed log-ins, and outdated tokens do not", async () => {
  const server = await serve({ env, flags: ["--login-limit", "2"] });
  const client = await oauthClient(server);
  const { access_token } = await client.connect(KEY);
  for (const end of ["aaaa", "bbbb", "cccc"])
    expect(await statusOf(server, { access_token: access_token.replace(/.{4}$/, end) })).toBe(401);
  expect((await server.request("POST", "/login", { key: access_token })).status).toBe(401);
  expect((await client.answer(access_token)).status).toBe(401);
  expect((await client.answer("guess")).status).toBe(429);
  expect((await client.answer(KEY)).status).toBe(303);
});

test("a code works once, for its own client, verifier, address and resource", async () => {
  const server = await openServer({ env });
  const [client, other] = await Promise.all([oauthClient(server), oauthClient(server)]);
  for (const [changes, error] of [
    [{ code_verifier: "x".repeat(43) }, "invalid_grant"],
    [{ code_verifier: undefined }, "invalid_grant"],
    [{ client_id: other.registration.client_id }, "invalid_grant"],
    [{ client_id: "unknown" }, "invalid_client"],
    [{ redirect_uri: "https://other.example/" }, "invalid_grant"],
    [{ resource: "https://other.example/mcp" }, "invalid_target"],
    [{ grant_type: "client_credentials", client_secret: "x" }, "unauthorized_client"],
    [{ code: "../../admin.db" }, "invalid_grant"],
  ])
    expect([changes, await errorOf(client.trade(await client.code(KEY), changes))]).toEqual([
      changes,
      `400 ${error}`,
    ]);
  const late = await client.code(KEY);
  expire(server, late);
  expect(await errorOf(client.trade(late))).toBe("400 invalid_grant");

  const code = await client.code(KEY);
  const { json: tokens } = await client.trade(code, { resource: `${server.url}/mcp` });
  for (const access_token of [code, tokens.refresh_token])
    expect(await statusOf(server, { access_token })).toBe(401);
  expect(await errorOf(client.refresh({ refresh_token: tokens.access_token }))).toBe("400 invalid_grant");
  expect(await errorOf(client.trade(code, { code_verifier: "x".repeat(43) }))).toBe("400 invalid_grant");
  expect(await statusOf(server, tokens)).toBe(200);
  expect(await errorOf(client.trade(code))).toBe("400 invalid_grant");
  expect(await statusOf(server, tokens)).toBe(401);
  expect(await errorOf(client.refresh(tokens))).toBe("400 invalid_grant");
});

test("tokens expire, with their streams, and a refresh token used again later ends them all", async () => {
  const server = await openServer({ env });
  const [client, other] = await Promise.all([oauthClient(server), oauthClient(server)]);
  const first = await client.connect(KEY);
  expect(first.expires_in).toBeWithin(3500, 3601);
  const stream = await server.as(first.access_token).follow("/sse");
  expire(server, first.access_token);
  await stream.ended;
  const refused = await server.as(first.access_token).request("POST", "/mcp", {});
  expect(refused.headers.get("www-authenticate")).toContain('error="invalid_token"');

  expect(await errorOf(other.refresh(first))).toBe("400 invalid_grant");
  const { json: second } = await client.refresh(first);
  backdate(fileOf(server, first.refresh_token).path, 1);
  const { json: beside } = await client.refresh(first);
  expect([await statusOf(server, second), await statusOf(server, beside)]).toEqual([200, 200]);
  backdate(fileOf(server, first.refresh_token).path, 3);
  expect(await errorOf(client.refresh(first))).toBe("400 invalid_grant");
  expect([await statusOf(server, second), await statusOf(server, beside)]).toEqual([401, 401]);
  expect(await errorOf(client.refresh(second))).toBe("400 invalid_grant");

  const unused = await client.connect(KEY);
  expire(server, unused.refresh_token);
  expect(await errorOf(client.refresh(unused))).toBe("400 invalid_grant");
});

test("a client with a secret must send it, and may then repeat a refresh for a while", async () => {
  const server = await openServer({ env });
  const client = await oauthClient(server, WITH_SECRET);
  const code = await client.code(KEY);
  for (const client_secret of [undefined, "wrong"])
    expect(await errorOf(client.trade(code, { client_secret }))).toBe("400 invalid_client");
  const { json: tokens } = await client.trade(code);
  expect(await errorOf(client.refresh(tokens, { client_secret: undefined }))).toBe("400 invalid_client");
  const { json: first } = await client.refresh(tokens);
  backdate(fileOf(server, tokens.refresh_token).path, 1);
  const { json: repeated } = await client.refresh(tokens);
  expect([await statusOf(server, first), await statusOf(server, repeated)]).toEqual([200, 200]);
  backdate(fileOf(server, tokens.refresh_token).path, 3);
  expect(await errorOf(client.refresh(tokens))).toBe("400 invalid_grant");
});

test("tokens are stored hashed, outlive state/, and die with the key or the public address", async () => {
  let server = await serve({ env });
  const { data } = server;
  const client = await oauthClient(server, WITH_SECRET);
  const [full, reader] = [await client.connect(KEY), await client.connect(READ_KEY)];
  expect([full.scope, reader.scope]).toEqual(["read write", "read"]);
  await server.as(full.access_token).note("Pool", "Twenty.");
  const widened = (await client.refresh(reader, { scope: "read write" })).json;
  expect((await server.as(widened.access_token).request("POST", "/api/rebuild")).status).toBe(403);
  const stored = JSON.stringify(readFiles(data, "latin1")) + server.log();
  for (const secret of [
    full.access_token,
    full.refresh_token,
    client.registration.client_secret,
    sha256(KEY),
  ])
    expect(stored).not.toContain(secret.slice(-30));
  expect(statSync(join(data, "oauth")).mode & 0o077).toBe(0);

  const restart = async (changes) => {
    await server.stop("SIGKILL");
    for (const name of ["state", "index"]) rmSync(join(data, name), { recursive: true, force: true });
    server = await serve({ data, env: { ...env, ...changes } });
    return [await statusOf(server, full), await statusOf(server, reader)];
  };
  expect(await restart()).toEqual([200, 200]);
  const { json: next } = await client.refresh(full, {}, { at: server });
  expect(await statusOf(server, next)).toBe(200);
  expect(await restart({ INKWELL_PUBLIC_URL: "https://other.example" })).toEqual([401, 401]);
  expect(await restart({ INKWELL_API_KEY: READ_KEY, INKWELL_READ_ONLY_KEY: KEY })).toEqual([401, 401]);
  expect(await restart({ INKWELL_API_KEY: "another key" })).toEqual([401, 200]);
  expect(await errorOf(client.refresh(next, {}, { at: server }))).toBe("400 invalid_grant");
  expect(await statusOf(await openServer({ env }), reader)).toBe(401);

  const dest = join(tempFolder(), "backup");
  await run(["backup", "--dest", dest, ...server.args]);
  expect(readdirSync(dest).sort()).toEqual(["entries", "history"]);
  rmSync(join(data, "oauth"), { recursive: true });
  expect(await statusOf(server, reader)).toBe(401);
  expect(await statusOf(server, await stepsOf(server, client.registration).connect(READ_KEY))).toBe(200);
});

test("a team's tokens, codes and streams die with the key that made them, and no others", async () => {
  const server = await openTeams();
  const [alpha, beta] = await Promise.all(["alpha", "beta"].map(server.addTeam));
  const { api_key } = await server.ok("POST", "/admin/api/teams/alpha/rotate", { read_only: true });
  const client = await oauthClient(server);
  expect((await client.answer(ADMIN_KEY)).status).toBe(403);
  const all = await Promise.all([alpha.key, api_key, beta.key].map(client.connect));
  const statuses = () => Promise.all(all.map((tokens) => statusOf(server, tokens)));
  const streams = await Promise.all(
    all.map(({ access_token }) => server.as(access_token).follow("/api/events")),
  );
  const code = await client.code(alpha.key);

  await run(["rotate-key", "alpha", ...server.args]);
  await streams[0].ended;
  expect(await statuses()).toEqual([401, 200, 200]);
  expect(await errorOf(client.refresh(all[0]))).toBe("400 invalid_grant");
  expect(await errorOf(client.trade(code))).toBe("400 invalid_grant");
  await run(["revoke-team", "alpha", ...server.args]);
  await streams[1].ended;
  await run(["rotate-key", "alpha", ...server.args]);
  expect(await statuses()).toEqual([401, 401, 200]);
  await (await withToken(server, beta.key)).note("Pool", "Twenty.");
  await eventually(() => expect(streams[2].events("change")).toHaveLength(1));
});

test("refreshing does not grow the folder without end, and old grants are deleted", async () => {
  const server = await openServer({ env });
  const folder = join(server.data, "oauth");
  const client = await oauthClient(server, WITH_SECRET);
  let tokens = await client.connect(READ_KEY);
  for (let i = 0; i < 55; i++) tokens = (await client.refresh(tokens)).json;
  expect([Object.keys(readFiles(folder)).length, await statusOf(server, tokens)]).toEqual([100, 200]);
  const [old] = readdirSync(folder);
  backdate(join(folder, old), 29 * 24 * 60);
  await client.code(KEY);
  expect(readdirSync(folder)).toContain(old);
  backdate(join(folder, old), 31 * 24 * 60);
  await client.code(KEY);
  expect(readdirSync(folder)).not.toContain(old);
});

test("a window that is idle keeps its token while another goes on refreshing", async () => {
  const server = await openServer({ env });
  const client = await oauthClient(server);
  const first = await client.connect(KEY);
  const { json: idle } = await client.refresh(first);
  let busy = (await client.refresh(first)).json;
  for (let hour = 0; hour < 52; hour++) {
    expire(server, busy.access_token);
    busy = (await client.refresh(busy)).json;
  }
  expect(await statusOf(server, (await client.refresh(idle)).json)).toBe(200);
});

test("a client gets no more than it asks for, or than its key allows", async () => {
  const server = await openServer({ env });
  const rightsOf = async ({ scope, access_token }) => {
    const { status } = await server.as(access_token).request("POST", "/api/rebuild");
    expect([scope, status]).toEqual([scope, scope.includes("write") ? 200 : 403]);
    return scope;
  };
  for (const [registered, scope, key, expected] of [
    [undefined, "read", KEY, "read"],
    [undefined, "offline_access openid read", KEY, "read offline_access"],
    [undefined, "write read offline_access", KEY, "read write offline_access"],
    [undefined, "read write", READ_KEY, "read"],
    [undefined, "write", KEY, "read write"],
    [undefined, "claudeai", KEY, "read write"],
    ["read", undefined, KEY, "read"],
    ["read", "offline_access", KEY, "read offline_access"],
    ["read", "read write", KEY, "read write"],
  ]) {
    const client = await oauthClient(server, { scope: registered });
    const { json: tokens } = await client.trade(await client.code(key, { scope }), { scope: "read write" });
    expect([scope, await rightsOf(tokens)]).toEqual([scope, expected]);
    for (const later of [undefined, "read write"])
      expect(await rightsOf((await client.refresh(tokens, { scope: later })).json)).toBe(expected);
  }
  const client = await oauthClient(server);
  const { json: less } = await client.refresh(await client.connect(KEY), { scope: "read" });
  const { json: full } = await client.refresh(less);
  expect([await rightsOf(less), await rightsOf(full)]).toEqual(["read", "read write"]);

  const stream = await server.as(full.access_token).follow("/sse");
  const endpoint = await eventually(() => stream.events("endpoint")[0].trim());
  const ping = { jsonrpc: "2.0", id: 1, method: "ping" };
  expect((await server.as(less.access_token).request("POST", endpoint, ping)).status).toBe(404);
});

test("one key cannot connect clients without limit", async () => {
  const client = await oauthClient(await openServer({ env }));
  const answers = await Promise.all(Array.from({ length: 121 }, () => client.answer(READ_KEY)));
  expect(answers.map(({ status }) => status).filter((status) => status !== 303)).toEqual([429]);
  expect((await client.answer(KEY)).status).toBe(303);
});

test("tokens that cannot be stored are not handed out", async () => {
  const server = await openServer({ env });
  writeFileSync(join(server.data, "oauth"), "");
  const { status, text } = await (await oauthClient(server)).answer(KEY);
  expect(status).toBe(500);
  expect(text).toContain("a file stands where a folder is needed");
});

test("a client and tokens in the first stored format still work", async () => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/oauth-v1"), data, { recursive: true });
  const { key, registration, tokens } = await Bun.file(join(data, "client.json")).json();
  const server = await openServer({ data, env: { INKWELL_API_KEY: key } });
  expect(await statusOf(server, tokens)).toBe(200);
  const listed = async () => (await server.ok("GET", "/api/clients")).clients;
  expect(await listed()).toMatchObject([{ id: "69e4ca15177d", name: null, read_only: null }]);
  const { json: next } = await stepsOf(server, registration).refresh(tokens);
  await server.as(next.access_token).note("Pool", "Twenty.");
  await server.ok("POST", "/api/clients/69e4ca15177d/disconnect");
  expect([await statusOf(server, tokens), await statusOf(server, next)]).toEqual([401, 401]);
});

test("a reading client and a log-out in the second stored format still hold", async () => {
  const data = tempFolder();
  cpSync(join(ROOT, "tests/fixtures/oauth-v2"), data, { recursive: true });
  const { key, registration, tokens, cookies } = await Bun.file(join(data, "client.json")).json();
  const server = await openServer({ data, env: { INKWELL_API_KEY: key } });
  expect((await server.ok("GET", "/api/clients")).clients).toMatchObject([{ name: "Chat", read_only: true }]);
  expect((await server.as(tokens.access_token).request("POST", "/api/rebuild")).status).toBe(403);
  expect((await stepsOf(server, registration).refresh(tokens)).json.scope).toBe("read");
  const statusWith = async (cookie) =>
    (await server.as(undefined, { cookie }).request("GET", "/api/tags")).status;
  expect([await statusWith(cookies.open), await statusWith(cookies.logged_out)]).toEqual([200, 401]);
});

test.skipIf(postgres.isMissing).each(["teams", "a key"])("replicas with %s share tokens", async (kind) => {
  const options = {
    env,
    data: tempFolder(),
    flags: [...postgres.flags, "--public-url", "https://m.example"],
  };
  const start = () => (kind === "teams" ? serveTeams(options) : serve(options));
  const [one, two] = [await start(), await start()];
  const { key } = kind === "teams" ? await one.addTeam("alpha") : one;
  const client = stepsOf(two, (await oauthClient(one)).registration);
  for (let i = 0; i < 5; i++) {
    const code = await client.code(key);
    const answers = await Promise.all([one, two, one, two].map((at) => client.trade(code, {}, { at })));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 400, 400, 400]);
  }
  const { json: first } = await client.trade(await client.code(key), {}, { at: one });
  const { json: tokens } = await client.refresh(first);
  const { json: beside } = await client.refresh(first, {}, { at: one });
  expect([await statusOf(one, tokens), await statusOf(two, beside)]).toEqual([200, 200]);
  if (kind !== "teams") return;
  const stream = await two.as(tokens.access_token).follow("/sse");
  await one.ok("POST", "/admin/api/teams/alpha/revoke");
  expect(await statusOf(two, tokens)).toBe(401);
  await stream.ended;
});
