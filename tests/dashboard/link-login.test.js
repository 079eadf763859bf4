import { expect } from "bun:test";
import { pathToFileURL } from "node:url";
import { AuthFolder } from "../../src/remote/auth-folder.ts";
import { browserTests, expectAccessible } from "../support/browser.js";
import { AUTH_PATH, BINARY, eventually, run } from "../support/inkwell.js";

const test = browserTests();
const files = { "salary.md": "# Salary review\n\nAsk for a raise.\n" };
const expects = /status of 401|net::ERR_/;

/** Runs the command that the login page shows, and returns the link that it prints. */
async function linkFrom(page) {
  const [program, ...words] = (await page.locator(".login code").textContent()).split(" ");
  expect(program).toBe("inkwell");
  return /http:\S+/.exec((await run(words)).stdout)[0];
}

test("a link logs one browser in, without a cookie, and any other is told how to get one", async ({
  dashboard,
  visit,
}) => {
  const server = await dashboard({ command: [BINARY], files });
  const { url } = server;
  const link = await eventually(() => /http:\S+/.exec(server.output())[0]);
  const page = await visit({ url }, link.slice(url.length), { expects });
  await page.getByText("Salary review").waitFor();
  await page.getByText("Live", { exact: true }).waitFor();
  expect([page.url(), await page.context().cookies()]).toEqual([`${url}/`, []]);
  const again = await page.context().newPage();
  await again.goto(link);
  await again.getByText("Salary review").waitFor();

  const other = await visit({ url }, link.slice(url.length), { expects, others: ["file:"] });
  const file = new AuthFolder(AUTH_PATH).writeRedirect(await linkFrom(other));
  await expectAccessible(other);
  await other.goto(pathToFileURL(file).href);
  await other.getByText("Salary review").waitFor();
});

test("after a restart, a new link brings an open tab back with its draft", async ({ dashboard, visit }) => {
  const first = await dashboard({ command: [BINARY] });
  const { url } = first;
  const page = await visit({ url }, "/new", { expects });
  const logIn = async (prepare) => {
    const tab = await page.context().newPage();
    if (prepare) await tab.addInitScript(prepare);
    await tab.goto(await linkFrom(page));
    await eventually(() => expect(page.url()).toBe(`${url}/new`));
    await tab.close();
  };
  // On a busy machine the news of a login can overtake its token, and is then of no use.
  await logIn(() => (BroadcastChannel.prototype.postMessage = () => {}));
  await page.getByLabel("Title").fill("Half written");
  await first.stop();
  await eventually(() => dashboard({ data: first.data, mode: ["dashboard", "--port", new URL(url).port] }));
  await logIn();
  await eventually(async () => expect(await page.getByLabel("Title").inputValue()).toBe("Half written"));
});
