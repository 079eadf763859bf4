import { expect } from "bun:test";
import { browserTests, button, expectAccessible, link, shows } from "../support/browser.js";
import { ADMIN_KEY, openTeams, serveTeams } from "../support/http.js";
import { eventually } from "../support/inkwell.js";

const test = browserTests();

async function logIn(page, key) {
  await page.getByLabel("Key").fill(key);
  await button(page, "Log in").click();
}

test("the admin adds a team, whose key opens its entries alone until it is revoked", async ({ visit }) => {
  const server = await serveTeams();
  await (await server.addTeam("other")).note("Not yours", "Hidden.");
  const admin = await visit(server, "/admin", { expects: /status of 401/ });
  await logIn(admin, "a wrong key");
  await admin.getByRole("alert").waitFor();
  await expectAccessible(admin);
  await logIn(admin, ADMIN_KEY);
  await admin.getByLabel("Team name").fill("search");
  await button(admin, "Add team").click();
  const key = await admin.getByLabel("New key").inputValue();
  await expectAccessible(admin);

  await server.as(key).note("Ours", "Shown.");
  const member = await visit(server, "/?sort=title", { expects: /status of 401|net::ERR_/ });
  await logIn(member, key);
  await shows(member.locator(".rows .title"), ["Ours"]);
  expect(member.url()).toEndWith("/?sort=title");

  admin.once("dialog", (dialog) => dialog.accept());
  await button(admin.getByRole("listitem").filter({ hasText: "search" }), "Revoke").click();
  await button(member, "Log in").waitFor();
  await button(admin, "Log out").click();
  await button(admin, "Log in").waitFor();
});

test("a read-only key is offered no way to write", async ({ visit }) => {
  const server = await openTeams();
  const { id } = await (await server.addTeam("docs")).note("Fact", "Text.");
  const { api_key } = await server.ok("POST", "/admin/api/teams/docs/rotate", { read_only: true });
  const page = await visit(server, `/entries/${id}`);
  await logIn(page, api_key);
  await shows(page.locator("article .actions > *"), ["History", "Show in graph"]);
  expect(await link(page, "New entry").count()).toBe(0);
});

test("a draft is not saved to the team that another tab has logged in to", async ({ visit }) => {
  const server = await openTeams();
  const [ours, theirs] = [await server.addTeam("ours"), await server.addTeam("theirs")];
  const page = await visit(server, "/new?title=Private", { expects: /status of 403/ });
  await logIn(page, ours.key);
  await page.locator(".cm-content").fill("For us alone.");
  const logInBeside = ({ key }) =>
    page.evaluate(
      (key) => fetch("/login", { method: "POST", body: new URLSearchParams({ key }) }).then(({ ok }) => ok),
      key,
    );
  await logInBeside(theirs);
  await button(page, "Save").click();
  await page.locator("form").getByText("log in there as ours again").waitFor();
  await logInBeside(ours);
  await button(page, "Save").click();
  await page.getByText(/^Saved/).waitFor();
  expect([(await ours.call("list")).count, (await theirs.call("list")).count]).toEqual([1, 0]);
});

/** A tab of the team `ours`, and a second tab in the same browser. */
async function twoTabs(visit) {
  const server = await openTeams();
  const [ours, theirs] = [await server.addTeam("ours"), await server.addTeam("theirs")];
  await ours.note("Our note", "Text.");
  await theirs.note("Their note", "Text.");
  const page = await visit(server, "/", { expects: /status of 40[13]/ });
  await logIn(page, ours.key);
  await shows(page.locator(".rows .title"), ["Our note"]);
  const other = await page.context().newPage();
  const logInBeside = async (key) => {
    await other.goto(`${server.url}/login`);
    await logIn(other, key);
    await button(other, "Log out").waitFor();
  };
  return { ours, theirs, page, other, logInBeside };
}

test("a tab never shows the team that another tab has logged in to", async ({ visit }) => {
  const { ours, theirs, page, other, logInBeside } = await twoTabs(visit);
  for (const [key, name] of [
    [ADMIN_KEY, "the admin"],
    [theirs.key, "theirs"],
  ]) {
    await logInBeside(key);
    await page.getByText(`Another tab has logged in as ${name}`).first().waitFor();
    await shows(page.locator(".live"), ["Paused"]);
  }
  for (const view of ["Analytics", "Review", "Graph", "Entries"]) {
    await link(page, view).click();
    await page.locator("main").getByText("Another tab has logged in").first().waitFor();
    expect(await page.locator("body").textContent()).not.toContain("Their note");
  }
  await logInBeside(ours.key);
  await shows(page.locator(".live"), ["Live"]);
  await shows(page.locator(".rows .title"), ["Our note"]);
  await button(other, "Log out").click();
  await button(page, "Log in").waitFor();
});

test("the server refuses a read or a write that is meant for another team", async () => {
  const server = await openTeams();
  const theirs = await server.addTeam("theirs");
  const mistaken = server.as(theirs.key, { "inkwell-expected-team": "ours" });
  const note = { title: "Ours", content: "Private.", entry_type: "note" };
  for (const call of [
    ["GET", "/api/entries"],
    ["GET", "/api/events"],
    ["POST", "/api/remember", note],
  ])
    expect(await mistaken.request(...call)).toMatchObject({ status: 403, json: { is_other_team: true } });
  expect((await theirs.call("list")).count).toBe(0);
});

const rowOf = (page, name) =>
  page.getByRole("listitem").filter({ has: page.getByText(name, { exact: true }) });
const works = async (server, key) => (await server.as(key).request("GET", "/api/session")).json;

async function adminPage(visit, teams, options) {
  const server = await openTeams();
  for (const name of teams) await server.addTeam(name);
  const page = await visit(server, "/admin", { expects: /status of 40[09]|net::ERR_/, ...options });
  await logIn(page, ADMIN_KEY);
  await button(page, "Add team").waitFor();
  return { server, page };
}

async function addTeam(page, name) {
  await page.getByLabel("Team name").fill(name);
  await button(page, "Add team").click();
}

function expectOnScreen(locator) {
  return eventually(async () => {
    const { y, height } = await locator.boundingBox();
    expect(y).toBeGreaterThan(40);
    expect(y + height).toBeLessThanOrEqual(locator.page().viewportSize().height);
  });
}

test("a new key outlasts a double click, a later error and later keys", async ({ visit }) => {
  const { server, page } = await adminPage(visit, []);
  await page.getByLabel("Team name").fill("first");
  await button(page, "Add team").dblclick();
  const key = await page.getByLabel("New key of first").inputValue();
  expect(await page.getByRole("alert").count()).toBe(0);
  await addTeam(page, "first");
  await page.getByText("There is already a team named first").waitFor();
  await button(page, "New read-only key").dblclick({ delay: 60 });
  const readOnly = await page.getByLabel("New read-only key of first").inputValue();
  await page.getByText("This is the read-only key of first").waitFor();
  await expectAccessible(page);

  await page.route("**/admin/api/teams", (route) =>
    route.request().method() === "GET" ? route.abort() : route.continue(),
  );
  await addTeam(page, "second");
  await page.getByText("The server does not answer").waitFor();
  const second = await page.getByLabel("New key of second").inputValue();
  expect(await works(server, second)).toMatchObject({ team: "second" });
  expect(await page.getByLabel("New key of first").inputValue()).toBe(key);
  expect(await works(server, key)).toMatchObject({ team: "first", read_only: false });
  expect(await works(server, readOnly)).toMatchObject({ team: "first", read_only: true });
});

test("among twenty teams, a new key and an error appear on the screen", async ({ visit }) => {
  const names = Array.from({ length: 20 }, (_, i) => `team-${10 + i}`);
  const { server, page } = await adminPage(visit, names, { viewport: { width: 390, height: 700 } });
  await addTeam(page, "zebra");
  await expectOnScreen(button(rowOf(page, "zebra"), "Copy"));
  await button(rowOf(page, "team-20"), "New read-only key").click();
  await expectOnScreen(button(rowOf(page, "team-20"), "Copy"));
  await server.ok("POST", "/admin/api/teams/team-29/revoke", {});
  await button(rowOf(page, "team-29"), "New read-only key").click();
  await expectOnScreen(page.getByRole("alert"));
  await addTeam(page, "Not a name");
  await expectOnScreen(page.getByText("A team cannot be named"));
});

test("Copy works with and without the clipboard of https, or says that it cannot", async ({ visit }) => {
  const { page } = await adminPage(visit, []);
  const name = page.getByLabel("Team name");
  for (const [team, prepare] of [
    ["secure", () => {}],
    ["plain", () => delete Navigator.prototype.clipboard],
  ]) {
    await page.evaluate(prepare);
    await addTeam(page, team);
    await button(rowOf(page, team), "Copy").click();
    await button(rowOf(page, team), "Copied").waitFor();
    await name.press("ControlOrMeta+v");
    expect(await name.inputValue()).toBe(await page.getByLabel(`New key of ${team}`).inputValue());
  }
  await page.evaluate(() => Object.assign(document, { execCommand: () => false }) && undefined);
  await addTeam(page, "locked");
  await button(rowOf(page, "locked"), "Copy").click();
  await page.getByText("copy it yourself").waitFor();
});

test("a page that is out of date ends no key unasked", async ({ visit }) => {
  const { server, page } = await adminPage(visit, ["docs"]);
  const rotate = (read_only) => server.ok("POST", "/admin/api/teams/docs/rotate", { read_only });
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Revoke").click();
  for (const [label, isReadOnly, next] of [
    ["Reinstate", false, "New read-only key"],
    ["New read-only key", true, "Revoke read-only key"],
  ]) {
    await button(page, label).waitFor();
    const { api_key } = await rotate(isReadOnly);
    await button(page, label).click();
    await button(page, next).waitFor();
    await page.getByText("were changed elsewhere, so nothing was done").waitFor();
    expect(await works(server, api_key)).toMatchObject({ team: "docs" });
  }
});

test("on a phone, a long team name leaves the controls on the screen", async ({ visit }) => {
  const server = await openTeams();
  const { key } = await server.addTeam("a-rather-long-name-for-the-platform-group");
  const page = await visit(server, "/", { viewport: { width: 390, height: 700 } });
  await logIn(page, key);
  const { x, width } = await button(page, "Log out").boundingBox();
  expect(x + width).toBeLessThanOrEqual(390);
});
