import { expect } from "bun:test";
import { browserTests, button, expectAccessible, shows } from "../support/browser.js";
import { ADMIN_KEY, openServer, openTeams } from "../support/http.js";
import { eventually, run } from "../support/inkwell.js";
import { oauthClient } from "../support/oauth.js";

const test = browserTests();
const expects = /status of (?:40[13]|502)|net::ERR_/;

async function logIn(page, key) {
  await page.getByLabel("Key").fill(key);
  await button(page, "Log in").click();
  await button(page, "Log out").waitFor();
}

async function logInBeside(page, key) {
  const tab = await page.context().newPage();
  await tab.goto(new URL("/login", page.url()).href);
  await logIn(tab, key);
  return tab;
}

async function logOut(page) {
  await button(page, "Log out").click();
  await button(page, "Log in").waitFor();
}

async function addTeam(page, name) {
  await page.getByLabel("Team name").fill(name);
  await button(page, "Add team").click();
  return page.getByLabel(`New key of ${name}`).inputValue();
}

const shownKeys = (page) =>
  page.locator(".outcome input").evaluateAll((all) => all.map(({ value }) => value));
const drafts = (page) =>
  page.evaluate(() =>
    Object.keys(localStorage)
      .filter((key) => key.startsWith("inkwell:draft:"))
      .map((key) => JSON.parse(localStorage[key]).fields.title),
  );

test("/admin keeps its keys while another tab tries one, and after that tab logs out", async ({ visit }) => {
  const page = await visit(await openTeams(), "/admin", { expects });
  await logIn(page, ADMIN_KEY);
  // A team may be named "admin".
  const keys = [await addTeam(page, "admin"), await addTeam(page, "docs")];
  const banner = page.locator(".banner.paused");
  const tab = await logInBeside(page, keys[0]);
  await page.getByLabel("Team name").fill("third");
  await button(page, "Add team").click();
  await banner.getByText("Another tab has logged in as admin; log in there as the admin again").waitFor();
  await page.locator("main").getByText("Nothing was done").waitFor();
  await expectAccessible(page);
  await logOut(tab);
  await banner.getByText("no longer logged in").waitFor();
  await button(page, "New read-only key").first().click();
  await page.getByRole("listitem").getByText("Nothing was done").waitFor();
  expect(await shownKeys(page)).toEqual(keys);

  await logIn(tab, ADMIN_KEY);
  await banner.waitFor({ state: "detached" });
  await page.getByText("Nothing was done. You are the admin again").waitFor();
  await button(page, "Add team").click();
  const third = await page.getByLabel("New key of third").inputValue();
  expect(await shownKeys(page)).toEqual([...keys, third]);
  const asked = page.waitForEvent("dialog");
  await page.close({ runBeforeUnload: true });
  expect((await asked).type()).toBe("beforeunload");
  await (await asked).accept();
});

test("/admin takes back a key that was revoked or replaced elsewhere", async ({ visit }) => {
  const server = await openTeams();
  const page = await visit(server, "/admin", { expects });
  await logIn(page, ADMIN_KEY);
  const keys = [];
  for (const name of ["kept", "replaced", "revoked"]) keys.push(await addTeam(page, name));
  await button(page, "New read-only key").first().click();
  await page.getByLabel("New read-only key of kept").waitFor();
  await run(["revoke-team", "revoked", ...server.args]);
  await run(["revoke-team", "kept", "--read-only", ...server.args]);
  await run(["rotate-key", "replaced", ...server.args]);
  await eventually(async () => expect(await shownKeys(page)).toEqual([keys[0]]), 20_000);
  expect(await page.getByText("has been revoked or replaced").count()).toBe(3);
  await button(page, "Reinstate").waitFor();
});

test("logging out deletes that team's drafts alone, and only once it has worked", async ({ visit }) => {
  const server = await openTeams();
  const [short, long] = [await server.addTeam("doc"), await server.addTeam("docs")];
  const page = await visit(server, "/new", { expects });
  await logIn(page, long.key);
  await page.getByLabel("Title").fill("Of docs");
  await logOut(await logInBeside(page, ADMIN_KEY));
  const tab = await logInBeside(page, short.key);
  await tab.goto(`${server.url}/new`);
  await tab.getByLabel("Title").fill("Of doc");

  for (const fail of [
    (route) => route.abort(),
    (route) => route.fulfill({ status: 502 }),
    (route) => route.fulfill({ body: "Welcome to the hotel's network" }),
  ]) {
    await tab.route("**/logout", fail, { times: 1 });
    await button(tab, "Log out").click();
    await tab.getByText("Logging out failed").waitFor();
    expect((await drafts(tab)).sort()).toEqual(["Of doc", "Of docs"]);
    await button(tab, "Dismiss").click();
  }
  await logOut(tab);
  expect(await drafts(tab)).toEqual(["Of docs"]);
  await page.goto(`${server.url}/new`);
  await logIn(page, long.key);
  expect(await page.getByLabel("Title").inputValue()).toBe("Of docs");
});

test("a cookie that was logged out stays so after a restart", async ({ visit }) => {
  const env = { INKWELL_API_KEY: "the-key-of-this-test" };
  const server = await openServer({ env });
  const page = await visit(server, "/", { expects });
  await logIn(page, server.key);
  const cookies = await page.context().cookies();
  await logOut(page);
  await server.stop();
  const again = await visit(await openServer({ env, data: server.data }), "/", {
    storageState: { cookies, origins: [] },
  });
  expect(new URL(again.url()).pathname).toBe("/login");
});

test("the holder of a revoked or replaced key is told why", async ({ visit }) => {
  const server = await openTeams();
  const change = (action, body) => server.ok("POST", `/admin/api/teams/docs/${action}`, body);
  const { key } = await server.addTeam("docs");
  const page = await visit(server, "/", { expects });
  const why = page.locator(".login .banner");
  await logIn(page, key);
  const { api_key } = await change("rotate");
  await why.getByText("no longer works: its key was replaced or revoked").waitFor();
  await logIn(page, api_key);
  await change("revoke");
  await why.getByText("was revoked. Ask the server's admin").waitFor();
  await page.goto(`${server.url}/graph`);
  await why.getByText("was revoked. Ask the server's admin").waitFor();
  await page.getByLabel("Key").fill(api_key);
  await button(page, "Log in").click();
  await shows(why, ["This key was revoked; ask the server's admin for a new one."]);
});

test("a double click on the consent page sends the client one callback", async ({ visit }) => {
  const server = await openServer({ env: { INKWELL_API_KEY: "the-key-of-this-test" } });
  let [calls, arrived, release] = [];
  // Like a client that trades the code before it answers, it leaves time for the second click.
  await using site = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    async fetch({ url }) {
      const { pathname, searchParams } = new URL(url);
      if (pathname === "/callback") calls.push(searchParams.get("error") ?? "code");
      arrived.resolve();
      await release.promise;
      return new Response("Done");
    },
  });
  const redirect_uri = `${site.url}callback`;
  const client = await oauthClient(server, { redirect_uris: [redirect_uri] });
  const page = await visit(server, "/login", { others: [site.url.origin], expects: /status of 400/ });
  const input = await page.context().newCDPSession(page);
  for (const [label, changes, answer] of [
    ["Allow", {}, "code"],
    ["Deny", {}, "access_denied"],
    [/^Return to/, { response_type: "token" }, "unsupported_response_type"],
  ]) {
    [calls, arrived, release] = [[], Promise.withResolvers(), Promise.withResolvers()];
    await page.goto(server.url + client.path({ redirect_uri, ...changes }));
    if (answer === "code") await page.getByLabel("Inkwell key").fill(server.key);
    const { x, y } = await page.getByText(label, { exact: true }).boundingBox();
    const click = async (clickCount) => {
      for (const type of ["mousePressed", "mouseReleased"])
        await input.send("Input.dispatchMouseEvent", {
          type,
          x: x + 9,
          y: y + 9,
          button: "left",
          clickCount,
        });
    };
    await click(1);
    await arrived.promise;
    await click(2);
    release.resolve();
    await page.getByText("Done").waitFor();
    expect(calls).toEqual([answer]);
  }
});
