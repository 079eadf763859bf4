import { expect } from "bun:test";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import * as modernSdk from "@modelcontextprotocol/client";
import { auth, UnauthorizedError } from "@modelcontextprotocol/sdk/client/auth.js";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { browserTests, button, card, expectAccessible, link, shows } from "../support/browser.js";
import { ADMIN_KEY, serve, serveTeams } from "../support/http.js";
import { afterTest, BINARY, callsOf, DENO, tempFolder } from "../support/inkwell.js";
import { oauthClient } from "../support/oauth.js";

const browserTest = browserTests();
const env = { INKWELL_API_KEY: "the-key-of-this-test" };
const olderSdk = { auth, Client, SSEClientTransport, StreamableHTTPClientTransport, UnauthorizedError };

function site(fetch, tls) {
  const server = Bun.serve({ hostname: "127.0.0.1", port: 0, fetch, tls });
  afterTest(() => server.stop(true));
  return server.url.origin;
}

function forward(request, url) {
  const { method, headers, body, signal } = request;
  return fetch(url, { method, headers, body, signal, redirect: "manual", decompress: false });
}

function newCertificate() {
  const [key, cert] = ["key", "cert"].map((name) => join(tempFolder(), name));
  const words = "req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1";
  execFileSync("openssl", [...words.split(" "), "-keyout", key, "-out", cert], { stdio: "ignore" });
  return { key: readFileSync(key, "utf8"), cert: readFileSync(cert, "utf8") };
}

/** Like some hosted clients, it passes the answer on to another origin. */
function callbackSites() {
  const last = site(() => new Response("Connected"));
  const first = site(({ url }) => Response.redirect(`${last}/done${new URL(url).search}`));
  return { redirectUrl: `${first}/callback`, others: [first, last], done: `${last}/done?*` };
}

/** What an application gives the official client: a place for its tokens, and a way to open the browser. */
function providerFor(redirectUrl, metadata) {
  const kept = {};
  const provider = {
    kept,
    redirectUrl,
    clientMetadata: { client_name: "Chat", redirect_uris: [redirectUrl], ...metadata },
    state: () => "a b&c",
  };
  const slots = {
    saveClientInformation: "clientInformation",
    saveTokens: "tokens",
    saveCodeVerifier: "codeVerifier",
    saveDiscoveryState: "discoveryState",
    redirectToAuthorization: "consentUrl",
  };
  for (const [save, name] of Object.entries(slots)) {
    provider[name] = () => kept[name];
    provider[save] = (value) => {
      kept[name] = value;
    };
  }
  return provider;
}

async function allow(page, key) {
  await page.getByLabel("Inkwell key").fill(key);
  await button(page, "Allow").click();
}

/** The official client's own flow, from the first 401 to a connection. */
async function connect(visit, sdk, url, { metadata, atConsent, scope, ca }) {
  const { redirectUrl, others, done } = callbackSites();
  const authProvider = providerFor(redirectUrl, metadata);
  const isSse = url.endsWith("/sse");
  const Transport = isSse ? sdk.SSEClientTransport : sdk.StreamableHTTPClientTransport;
  const pinned = sdk === modernSdk && !isSse ? { versionNegotiation: { mode: { pin: "2026-07-28" } } } : {};
  const newClient = () => new sdk.Client({ name: "test-client", version: "1.0.0" }, pinned);
  const options = { authProvider, fetch: ca && ((url, init) => fetch(url, { ...init, tls: { ca } })) };
  const refused = new Transport(new URL(url), options);
  afterTest(() => refused.close());
  expect(
    await newClient()
      .connect(refused)
      .catch((error) => error),
  ).toBeInstanceOf(sdk.UnauthorizedError);
  if (scope) await sdk.auth(authProvider, { serverUrl: url, scope, fetchFn: options.fetch });

  const { origin, pathname, search } = authProvider.consentUrl();
  const page = await visit({ url: origin }, pathname + search, {
    others,
    expects: /status of 40[13]/,
    ignoreHTTPSErrors: Boolean(ca),
  });
  await atConsent(page, redirectUrl);
  await page.waitForURL(done);
  const answer = new URL(page.url()).searchParams;
  expect(answer.get("state")).toBe("a b&c");
  await refused.finishAuth(sdk === modernSdk ? answer : answer.get("code"));
  /** A window of the application, on the same tokens. */
  const open = async () => {
    const client = newClient();
    afterTest(() => client.close());
    await client.connect(new Transport(new URL(url), options));
    return callsOf(client);
  };
  return { ...(await open()), kept: authProvider.kept, open };
}

for (const [runtime, command] of Object.entries({ "the binary": [BINARY], Deno: DENO })) {
  browserTest(`both official clients connect to ${runtime} and refresh`, async ({ visit }) => {
    const server = await serve({ command, env });
    for (const [sdk, path, method] of [
      [olderSdk, "/mcp", "client_secret_post"],
      [olderSdk, "/sse", "none"],
      [modernSdk, "/mcp", "none"],
      [modernSdk, "/sse", "client_secret_basic"],
    ]) {
      const agent = await connect(visit, sdk, server.url + path, {
        metadata: { token_endpoint_auth_method: method, scope: "anything" },
        atConsent: (page) => allow(page, server.key),
      });
      const { id } = await agent.note(`${path} ${method}`, `By ${method} at ${path}.`, { force: true });
      const old = agent.kept.tokens;
      agent.kept.tokens = { ...old, access_token: old.access_token.replace(/.{8}$/, "outdated") };
      // Each parallel call refreshes on its own.
      for (const { title } of await Promise.all([1, 2, 3].map(() => agent.call("recall", { entry_id: id }))))
        expect(title).toBe(`${path} ${method}`);
      expect(agent.kept.tokens.refresh_token).not.toBe(old.refresh_token);
    }
    await server.stop();
    for (const line of server.log().trim().split("\n")) expect(JSON.parse(line).level).not.toBe("error");
  });
}

browserTest(
  "the page names the client and its address as text, and takes a team's key",
  async ({ visit }) => {
    const server = await serveTeams();
    const alpha = await server.addTeam("alpha");
    const name = '<img src=x onerror="alert(1)"> & Co';
    const agent = await connect(visit, modernSdk, `${server.url}/mcp`, {
      metadata: { client_name: `${name}\u202e` },
      async atConsent(page, redirectUrl) {
        expect(await page.locator("h1").textContent()).toBe(`Connect ${name}?`);
        expect(await page.locator("code").textContent()).toBe(redirectUrl);
        await allow(page, "a wrong key");
        await page.getByRole("alert").getByText("This key is not valid").waitFor();
        await allow(page, ADMIN_KEY);
        await page.getByRole("alert").getByText("enter the team's key").waitFor();
        await expectAccessible(page);
        await allow(page, alpha.key);
      },
    });
    await agent.note("Pool", "Twenty.");
    expect((await alpha.call("list")).count).toBe(1);
  },
);

browserTest(
  "a denial or a bad request returns an error, and the page cannot be framed",
  async ({ visit }) => {
    const server = await serve({ env });
    const { redirectUrl, others, done } = callbackSites();
    const client = await oauthClient(server, { redirect_uris: [redirectUrl] });
    const path = (changes) => client.path({ redirect_uri: redirectUrl, state: "s", ...changes });
    const page = await visit(server, path(), { others, expects: /status of 400/ });
    const answer = async () => {
      await page.waitForURL(done);
      return Object.fromEntries(new URL(page.url()).searchParams);
    };
    await button(page, "Deny").click();
    expect(await answer()).toEqual({ error: "access_denied", state: "s", iss: server.url });
    await page.goto(server.url + path({ code_challenge_method: "plain" }));
    await link(page, `Return to a program on your computer (${new URL(redirectUrl).host})`).click();
    expect(await answer()).toMatchObject({ error: "invalid_request", state: "s", iss: server.url });

    const frame = `<iframe src="${server.url}${path().replaceAll("&", "&amp;")}"></iframe>`;
    const url = site(() => new Response(frame, { headers: { "content-type": "text/html" } }));
    const framing = await visit({ url }, "/", { others: [server.url, "data:"], expects: /frame-ancestors/ });
    expect(framing.frames().map((frame) => frame.url())).toEqual([
      `${url}/`,
      "chrome-error://chromewebdata/",
    ]);
  },
);

browserTest("a client connects through a proxy that serves Inkwell under a path", async ({ visit }) => {
  let server;
  const front = site(async (request) => {
    const { pathname, search } = new URL(request.url);
    if (!/^\/(?:memory|\.well-known)\//.test(pathname)) return new Response("", { status: 404 });
    return forward(request, server.url + pathname.replace(/^\/memory/, "") + search);
  });
  server = await serve({ env, flags: ["--public-url", `${front}/memory`] });
  const agent = await connect(visit, modernSdk, `${front}/memory/mcp`, {
    atConsent: (page) => allow(page, server.key),
  });
  expect((await agent.call("list")).count).toBe(0);
});

browserTest(
  "behind HTTPS, clients get what they ask for, and one is disconnected alone",
  async ({ visit }) => {
    let server;
    const tls = newCertificate();
    const url = site((request) => forward(request, request.url.replace(url, server.url)), tls);
    server = await serve({ env, flags: ["--public-url", url] });
    const connectAs = (sdk, client_name, scope, says) =>
      connect(visit, sdk, `${url}/mcp`, {
        scope,
        ca: tls.cert,
        metadata: { client_name, grant_types: ["authorization_code", "refresh_token"] },
        async atConsent(page) {
          await page.getByText(says).waitFor();
          await allow(page, server.key);
        },
      });
    const writer = await connectAs(modernSdk, "<b>Writer</b>", undefined, "all that your key can");
    const reader = await connectAs(olderSdk, "Reader", "read", "read, but not change");
    expect([writer.kept.tokens.scope, reader.kept.tokens.scope]).toEqual([
      "read write offline_access",
      "read",
    ]);
    const { id } = await writer.note("Pool", "Twenty.");

    // The second window still has the old tokens when the first has had its answer.
    for (const agent of [writer, reader]) {
      const { tokens } = agent.kept;
      for (const window of [agent, await agent.open()]) {
        agent.kept.tokens = { ...tokens, access_token: tokens.access_token.replace(/.{8}$/, "outdated") };
        expect((await window.call("recall", { entry_id: id })).title).toBe("Pool");
      }
    }
    expect((await reader.attempt("forget", { entry_id: id })).value.code).toBe("forbidden");

    const page = await visit({ url }, "/clients", {
      ignoreHTTPSErrors: true,
      viewport: { width: 390, height: 700 },
    });
    await page.getByLabel("Key").fill(server.key);
    await button(page, "Log in").click();
    await shows(card(page, "Reader").locator(".pill"), ["reads"]);
    await expectAccessible(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(390);
    page.once("dialog", (dialog) => dialog.accept());
    await button(card(page, "<b>Writer</b>"), "Disconnect").click();
    await shows(page.locator(".client strong"), ["Reader"]);
    expect(await writer.call("list").catch((error) => error.code)).toBe("invalid_grant");
    expect((await reader.call("list")).count).toBe(1);
  },
);
