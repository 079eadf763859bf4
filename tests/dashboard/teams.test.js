import { expect } from "bun:test";
import { browserTests, button, expectAccessible, link, shows } from "../support/browser.js";
import { ADMIN_KEY, serveTeams } from "../support/http.js";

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
  const server = await serveTeams();
  const { id } = await (await server.addTeam("docs")).note("Fact", "Text.");
  const { api_key } = await server.ok("POST", "/admin/api/teams/docs/rotate", { read_only: true });
  const page = await visit(server, `/entries/${id}`);
  await logIn(page, api_key);
  await shows(page.locator("article .actions > *"), ["History", "Show in graph"]);
  expect(await link(page, "New entry").count()).toBe(0);
});

test("a draft is not saved to the team that another tab has logged in to", async ({ visit }) => {
  const server = await serveTeams();
  const [ours, theirs] = [await server.addTeam("ours"), await server.addTeam("theirs")];
  const page = await visit(server, "/new?title=Private");
  await logIn(page, ours.key);
  await page.locator(".cm-content").fill("For us alone.");
  const logInBeside = ({ key }) =>
    page.evaluate(
      (key) => fetch("/login", { method: "POST", body: new URLSearchParams({ key }) }).then(({ ok }) => ok),
      key,
    );
  await logInBeside(theirs);
  await button(page, "Save").click();
  await page.getByText("log in there as ours again").waitFor();
  await logInBeside(ours);
  await button(page, "Save").click();
  await page.getByText(/^Saved/).waitFor();
  expect([(await ours.call("list")).count, (await theirs.call("list")).count]).toEqual([1, 0]);
});
