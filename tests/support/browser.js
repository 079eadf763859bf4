import { afterAll, expect, test } from "bun:test";
import axe from "axe-core";
import { findChromium, launchChromium } from "../harness/browser.ts";
import { openServer, serve } from "./http.js";
import { afterTest, eventually, requiredInCi } from "./inkwell.js";

const hasChromium = requiredInCi(findChromium(), "chromium is not on PATH");

/** The dashboard's server, as `openServer` gives it. With a `command` or a `mode` it is the `dashboard` subcommand. */
function dashboard(options = {}) {
  if (options.command || options.mode) return serve({ mode: ["dashboard", "--port", "0"], ...options });
  return openServer({ mode: ["--enable-dashboard", "--dashboard-port", "0"], ...options });
}

/**
 * One browser for the calling file. A test fails if its pages log an error, break the content security
 * policy, or ask any server but their own for anything.
 */
export function browserTests() {
  let launched;
  afterAll(async () => (await launched)?.close());

  const browserTest = (name, body) =>
    test.skipIf(!hasChromium)(name, async () => {
      launched ??= launchChromium();
      const problems = [];
      const visit = async (server, path = "/", options) =>
        open(await launched, server, path, problems, options);
      await body({ dashboard, visit }).catch(async (error) => {
        for (const page of (await launched).contexts().flatMap((context) => context.pages()))
          console.error(`${page.url()} shows:\n${await page.innerText("body")}`);
        throw error;
      });
      expect(problems).toEqual([]);
    });
  return browserTest;
}

/**
 * `expects` matches the console errors that the test provokes on purpose, such as a refusal's status. `others`
 * lists the test's other servers that the page may reach.
 */
async function open(browser, server, path, problems, { expects, others = [], ...options } = {}) {
  const { url } = server;
  const context = await browser.newContext({ viewport: { width: 1100, height: 700 }, ...options });
  afterTest(() => context.close());
  const page = await context.newPage();
  page.setDefaultTimeout(40_000);
  page.on("console", (message) => {
    if (message.type() === "error" && !expects?.test(message.text())) problems.push(message.text());
  });
  page.on("pageerror", (error) => problems.push(error.message));
  context.on("request", (request) => {
    if (![url, ...others].some((own) => request.url().startsWith(own)))
      problems.push(`asked for ${request.url()}`);
  });
  if (server.isAutomatic) await logIn(page, server);
  await page.goto(url + path);
  return page;
}

/** Gives the page's browser the token of a server with the automatic key, as a login link would. */
async function logIn(page, server) {
  const { link } = await server.ok("POST", "/auth/link");
  const { token } = await server.ok("POST", "/auth/token", { code: link.split("=")[1] });
  const keep = ([origin, text]) => {
    if (location.origin === origin) localStorage["inkwell:token"] ??= text;
  };
  await page.context().addInitScript(keep, [server.url, JSON.stringify(token)]);
}

export const button = (within, name) => within.getByRole("button", { name, exact: true });
export const link = (within, name) => within.getByRole("link", { name, exact: true });
export const card = (page, title) =>
  page.locator("li.card").filter({ has: page.locator("header", { hasText: title }) });
export const region = (page, name) => page.getByRole("region", { name, exact: true });

/** Waits until the locator's elements have exactly these texts. */
export function shows(locator, texts) {
  return eventually(async () => expect(await locator.allTextContents()).toEqual(texts), 40_000);
}

export async function expectAccessible(page) {
  await page.evaluate(`window.axe || (() => { ${axe.source} })()`);
  const violations = await page.evaluate(
    async () => (await axe.run({ resultTypes: ["violations"] })).violations,
  );
  const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`)).toEqual([]);
}

/** A fact, and a second that relies on it and has gone stale. */
export async function staleStore(server) {
  const pool = await server.note("Pool size", "The pool holds 40 connections.", {
    project: "billing",
    tags: ["db"],
  });
  const workers = await server.note("Workers", `Eight fit [the pool](kb://${pool.id}#depends-on).`, {
    project: "billing",
  });
  await server.call("remember", { entry_id: pool.id, content: "The pool holds 25 connections." });
  return { pool, workers };
}
