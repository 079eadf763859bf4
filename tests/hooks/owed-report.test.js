import { expect, test } from "bun:test";
import { hooksOn, scratchHome } from "../support/agents.js";
import { checkoutAt, project, stalledGit } from "../support/checkouts.js";

const ABOUT_DELAYS = "How long is the delay between two retries?";

/** A conversation beside a server, in which the agent has just made a note stale. */
async function afterBreaking() {
  const shop = project();
  await shop.note("Status", "checkStatus throws.");
  await shop.note("Delay between retries", "retryDelay doubles the delay between two retries.");
  const git = stalledGit();
  const env = { ...scratchHome().env, ...git.env };
  await checkoutAt(shop.root, shop.args, shop.data, env).agent();
  const hooks = hooksOn(shop.args, { cwd: shop.root, env });
  await hooks.start();
  shop.replace("src/net/retry.ts", "checkStatus", "assertOk");
  return { hooks, git };
}

test.each([
  ["a prompt", (hooks) => hooks.prompt("Now describe the billing schema")],
  ["small talk", (hooks) => hooks.prompt("ok continue")],
  ["a command", async (hooks) => JSON.stringify(await hooks.send("PostToolUse", { tool_name: "Bash" }))],
])("what Stop had no time for comes once, with %s", async (_, next) => {
  const { hooks, git } = await afterBreaking();
  git.on();
  expect(await hooks.send("Stop")).toBeUndefined();
  git.off();
  expect(await next(hooks)).toMatch(/since your last turn.*> Status .*checkStatus/s);
  expect(await next(hooks)).toBeUndefined();
  expect(await hooks.send("Stop")).toBeUndefined();
});

test("a report outlasts hooks that have no time either, and their notes say that they are not checked", async () => {
  const { hooks, git } = await afterBreaking();
  git.on();
  await hooks.send("Stop");
  expect(await hooks.prompt(ABOUT_DELAYS)).toMatch(/> Delay between retries .*NOT CHECKED/);
  git.off();
  await hooks.start("resume");
  expect((await hooks.send("Stop")).reason).toContain("> Status");
});

test("what an agent breaks while it answers Stop comes with the next prompt", async () => {
  const { hooks } = await afterBreaking();
  expect(await hooks.send("Stop", { stop_hook_active: true })).toBeUndefined();
  expect(await hooks.prompt(ABOUT_DELAYS)).toMatch(/> Status .*> Delay between retries/s);
});

test.each([
  ["ok continue", false],
  ["/review", false],
  ["", false],
  ["Now describe the billing schema", true],
])(
  "the user's edit before the prompt %j is not the agent's doing (git is slow: %j)",
  async (prompt, isSlow) => {
    const { hooks, git } = await afterBreaking();
    if (isSlow) git.on();
    await hooks.prompt(prompt);
    if (isSlow) git.off();
    expect(await hooks.send("Stop")).toBeUndefined();
  },
);
