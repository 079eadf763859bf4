import { expect, test as plainTest } from "bun:test";
import { QUESTION, RETRIES, withPast } from "../past/scene.js";
import { browserTests, button, expectAccessible, region, shows } from "../support/browser.js";
import { ADMIN_KEY, serve } from "../support/http.js";
import { tempFolder } from "../support/inkwell.js";
import { withToken } from "../support/oauth.js";

const test = browserTests();
const DASHBOARD = ["dashboard", "--port", "0"];
const KEY = "a-key-that-others-have-too";

async function talkedAbout() {
  const shop = await withPast();
  shop.talk(RETRIES);
  const [{ ref }] = (await shop.json("search", QUESTION)).past;
  const start = (options) =>
    serve({
      mode: DASHBOARD,
      data: shop.data,
      cwd: shop.root,
      ...options,
      env: { ...shop.env, ...options?.env },
    });
  return { shop, ref, start };
}

test("the owner finds the past, and sees what an entry was learned from", async ({ visit }) => {
  const { shop, ref, start } = await talkedAbout();
  const page = await visit(await start());
  await region(page, "The past")
    .getByText(/holds 1 conversation and \d+ commit message/)
    .waitFor();
  await region(page, "The past").getByText("Learn from this repository's past").waitFor();
  await page.getByLabel("Search", { exact: true }).fill(QUESTION);
  const past = region(page, "From the past");
  await past.getByText("Seven fit, and eight trips it").waitFor();
  await expectAccessible(page);
  await button(past, "Read it").first().click();
  await past.getByText("A conversation in claude-code").waitFor();

  const id = await shop.note("Seven tries", "Eight trip the upstream.", "--from", ref);
  await page.goto(new URL(`/entries/${id}`, page.url()).href);
  await region(page, "Learned from").locator(".meant").waitFor();
  await button(page, "Show more of it").click();
  await region(page, "Learned from").getByText("exactly 7 attempts").waitFor();
  await page.goto(new URL("/review/learned", page.url()).href);
  await button(page, "Origin").click();
  await page.locator(".meant").waitFor();
  await shop.json("conversations", "off");
  await page.goBack();
  await shows(page.locator(".past"), ["Conversations are not read; “inkwell conversations on” allows it."]);
});

plainTest("no one but the owner's page gets the past", async () => {
  const { ref, start } = await talkedAbout();
  const paths = ["past", `past/search?query=${encodeURIComponent(QUESTION)}`, `past/item?ref=${ref}`];
  const asPage = { "inkwell-client": "dashboard" };
  const statuses = async (client) => {
    const answers = await Promise.all(paths.map((path) => client.request("GET", `/api/dashboard/${path}`)));
    return [...new Set(answers.map(({ status }) => status))];
  };
  const tokenOf = async (server) => {
    const { link } = await server.ok("POST", "/auth/link");
    return { "inkwell-token": (await server.ok("POST", "/auth/token", { code: link.split("=")[1] })).token };
  };
  const pageOf = async (server) => server.as(undefined, { ...asPage, ...(await tokenOf(server)) });
  const byCookie = async (server, key) => {
    const { headers } = await server.as().request("POST", "/login", { key });
    return server.as(undefined, { ...asPage, cookie: headers.get("set-cookie").split(";")[0] });
  };

  const own = await start();
  const page = await pageOf(own);
  expect(await statuses(page)).toEqual([200]);
  expect(await statuses(own.as(undefined, asPage))).toEqual([401]);
  expect(await statuses(own.as(own.key, asPage))).toEqual([403]);
  expect(await statuses(own.as(undefined, await tokenOf(own)))).toEqual([403]);
  expect(await page.call("search", { query: QUESTION, past: true })).not.toHaveProperty("past");
  expect((await page.request("POST", "/mcp", {})).status).toBe(404);
  await own.stop();

  const http = ["--transport", "http", "--port", "0"];
  const teams = { INKWELL_MULTI_TENANT: "1", INKWELL_ADMIN_API_KEY: ADMIN_KEY };
  const asTeam = async (server) =>
    byCookie(server, (await server.as(ADMIN_KEY).ok("POST", "/admin/api/teams", { name: "red" })).api_key);
  const others = {
    "a chosen key": [{ env: { INKWELL_API_KEY: KEY } }, (server) => byCookie(server, KEY)],
    "no key": [{ flags: ["--no-auth"] }, (server) => server.as(undefined, asPage)],
    teams: [{ env: teams, data: tempFolder() }, asTeam],
    "a proxy": [{ flags: ["--public-url", "https://memory.example.com"] }, pageOf],
    "a network address": [
      { flags: ["--host", "0.0.0.0"], env: { INKWELL_API_KEY: KEY } },
      (server) => byCookie(server, KEY),
    ],
    "beside an MCP server": [{ mode: ["--enable-dashboard", "--dashboard-port", "0"] }, pageOf],
    "no checkout": [{ cwd: tempFolder() }, pageOf],
    "an MCP server": [{ mode: http }, pageOf],
    "an OAuth token": [{ mode: http, env: { INKWELL_API_KEY: KEY } }, (server) => withToken(server, KEY)],
    "an MCP server with a key": [
      { mode: http, env: { INKWELL_API_KEY: KEY } },
      (server) => server.as(KEY, asPage),
    ],
  };
  for (const [name, [options, clientOf]] of Object.entries(others)) {
    const server = await start(options);
    const client = await clientOf(server);
    const { has_past } = await client.ok("GET", "/api/dashboard/overview");
    expect([name, has_past, await statuses(client)]).toEqual([name, false, [403]]);
    await server.stop();
  }
});
