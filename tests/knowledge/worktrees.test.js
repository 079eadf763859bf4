import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import {
  checkoutAt,
  initialised,
  inRepository,
  project,
  RETRY,
  teammateOf,
  titles,
  worktreeOf,
} from "../support/checkouts.js";
import { serve } from "../support/http.js";
import { BINARY, eventually } from "../support/inkwell.js";
import { repository } from "../support/repositories.js";

const CAP = ["retryDelay is capped", "`retryDelay` in src/net/retry.ts has a cap."];

/** A hook of a client that was started in `shop`, for an agent that works in `cwd`. */
async function hook(shop, cwd, event, fields) {
  const input = JSON.stringify({ session_id: "one", cwd, ...fields });
  const { stdout, stderr } = await shop.command(["hook", event], {
    input,
    env: { CLAUDE_PROJECT_DIR: shop.root },
  });
  expect(stderr).toBe("");
  return stdout;
}

test("a server follows the agent into a worktree, and without a hook names the checkout that it used", async () => {
  const shop = await initialised();
  await shop.note(...CAP);
  shop.commit();
  const [agent, other] = [await shop.agent({ command: [BINARY] }), worktreeOf(shop)];
  const from = async (cwd, name, args) => {
    const event = { tool_name: `mcp__inkwell__${name}`, tool_input: args };
    expect(await hook(shop, cwd, "PreToolUse", event)).toBe("");
    return agent.call(name, args);
  };
  await hook(shop, other.root, "SessionStart");
  const lunch = { title: "Lunch", content: "At noon.", entry_type: "note" };
  expect(await from(join(other.root, "src"), "remember", lunch)).not.toHaveProperty("checkout");
  expect([shop, other].map((checkout) => inRepository(checkout).includes("Lunch"))).toEqual([false, true]);

  other.write({ "src/net/retry.ts": "export const other = 1;\n" });
  await eventually(async () => expect((await from(other.root, "list", { stale: true })).total).toBe(1));
  expect(await hook(shop, other.root, "Stop")).toContain(CAP[0]);
  expect(await agent.settled("list", { stale: true })).toMatchObject({ total: 0, checkout: shop.root });

  const tea = { ...lunch, title: "Tea", content: "At five." };
  const client = repository("client", "https://example.com/other/client.git");
  expect((await from(client, "remember", tea)).project).toBe("client");
  shop.git("clone", "-q", client, "vendor/client");
  expect((await from(join(shop.root, "vendor/client"), "remember", tea)).project).toBe("shop");
});

test("the user's own server on loopback follows a client into a worktree, and tells it of a loss", async () => {
  const shop = await initialised();
  const { url } = await serve({ data: shop.data, cwd: shop.root });
  const other = checkoutAt(worktreeOf(shop).root, ["--url", url]);
  expect((await other.json("remember", "Lunch", "At noon.", "--entry-type", "note")).stored).toContain(
    other.root,
  );
  other.git("clean", "-fdq");
  await eventually(async () => expect((await other.json("brief")).warning).toContain("Lunch"));
  await other.json("recover");
  expect([shop, other].map((checkout) => inRepository(checkout).includes("Lunch"))).toEqual([false, true]);
});

test("a server notices init", async () => {
  const shop = project();
  const agent = await shop.agent({ command: [BINARY] });
  const { id } = await agent.note("Rule", "It stays.");
  await shop.json("init", "--adopt");
  expect(await agent.call("recall", { entry_id: id })).toMatchObject({ repo: ".inkwell" });
  expect((await agent.note("Lunch", "At noon.")).stored).toContain(".inkwell/entries/lunch");
});

test("a removed worktree's index is deleted", async () => {
  const shop = await initialised();
  const indexes = () => readdirSync(join(shop.data, "index/checkouts")).length;
  const [kept, removed] = [worktreeOf(shop, "kept"), worktreeOf(shop, "removed")];
  for (const checkout of [shop, kept, removed]) await checkout.json("rebuild");
  expect(indexes()).toBe(3);
  shop.git("worktree", "remove", removed.root);
  await shop.json("list");
  expect(indexes()).toBe(2);
});

test.each([
  ["git clean", (shop) => shop.git("clean", "-fdq"), (shop) => shop],
  ["git stash -u", (shop) => shop.git("stash", "-uq"), (shop) => shop],
  ["git worktree remove", (shop, other) => shop.git("worktree", "remove", "--force", other.root), worktreeOf],
])("a note that %s takes away is reported, and recover brings it back", async (_, remove, placeFor) => {
  const shop = await initialised();
  const place = placeFor(shop);
  const id = await place.note("Refunds wait", "The bank settles overnight.");
  const memory = await shop.memory();
  expect(await memory.brief()).not.toHaveProperty("warning");
  remove(shop, place);
  await eventually(async () => expect((await memory.brief()).warning).toContain('"Refunds wait"'));
  expect((await shop.command(["search", "refunds"])).stdout).toContain("inkwell recover");
  expect(await hook(shop, shop.root, "SessionStart")).toContain("inkwell recover");
  expect((await shop.json("recover")).recovered).toMatchObject([{ id }]);
  expect(inRepository(shop)).toContain("settles overnight");
  expect(await memory.brief()).not.toHaveProperty("warning");
});

test("notes that init moved come back after git clean has taken all of .inkwell", async () => {
  const shop = project();
  const id = await shop.note("Refunds wait", "The bank settles overnight.");
  await shop.json("init", "--adopt");
  shop.git("clean", "-fdq");
  expect((await shop.json("list")).warning).toContain("Refunds wait");
  await shop.json("history", id, "--restore");
  expect(await shop.json("recall", id)).toMatchObject({ content: "The bank settles overnight." });
  expect(await shop.json("list")).not.toHaveProperty("warning");
});

test("a lost edit comes back without overwriting a later one, and can be discarded", async () => {
  const shop = await initialised();
  const id = await shop.note("Deploys", "Run make.");
  shop.commit();
  await shop.json("edit", id, "append", "Then test.");
  shop.git("reset", "--hard", "-q");
  expect((await shop.json("doctor")).warning).toContain('an edit of "Deploys"');
  await shop.json("recover");
  expect(inRepository(shop)).toContain("Then test.");
  shop.git("reset", "--hard", "-q");
  expect((await shop.json("recover", "--discard")).discarded).toEqual([{ id, title: "Deploys" }]);
  expect(await shop.json("brief")).not.toHaveProperty("warning");

  const other = worktreeOf(shop);
  await other.json("remember", "--entry-id", id, "--content", "Tell support.");
  await shop.json("remember", "--entry-id", id, "--content", "Use the VPN.");
  shop.git("worktree", "remove", "--force", other.root);
  await shop.json("recover");
  expect((await shop.json("recall", id)).content).toContain("Use the VPN.");
  expect((await shop.json("recall", "Deploys (recovered)")).content).toContain("Tell support.");
  expect(await shop.json("brief")).not.toHaveProperty("warning");
});

test("a lost edit is still reported after the entry has changed again, and is merged in", async () => {
  const shop = await initialised();
  const id = await shop.note("Deploys", "Run make.\n\nWait.\n\nCheck.");
  shop.commit();
  const teammate = teammateOf(shop);
  await teammate.json("edit", id, "replace_text", "Run make all.", "--find", "Run make.");
  teammate.commit();
  await shop.json("edit", id, "append", "Then lint.");
  await shop.json("edit", id, "append", "Then test.");
  shop.git("stash", "-q");
  shop.git("pull", "-q", teammate.root, "main");
  expect((await shop.json("recover")).recovered).toHaveLength(1);
  shop.commit();
  await shop.json("remember", "--entry-id", id, "--tags", "release");
  shop.git("reset", "--hard", "-q");
  await shop.json("edit", id, "replace_text", "Wait a minute.", "--find", "Wait.");
  expect((await shop.json("recover")).recovered).toHaveLength(1);
  const content = expect.stringMatching(/^Run make all.+a minute.+Then lint.+Then test\.$/s);
  expect(await shop.json("recall", id)).toMatchObject({ tags: ["release"], content });

  const [name] = readdirSync(join(shop.root, ".inkwell/entries")).filter((file) =>
    file.startsWith("deploys"),
  );
  await shop.json("edit", id, "append", "Tell evryone.");
  shop.replace(`.inkwell/entries/${name}`, "evryone", "everyone");
  shop.commit();
  expect(await shop.json("brief")).not.toHaveProperty("warning");
});

test("what is on another branch, was forgotten or belongs to another repository is not lost", async () => {
  const shop = await initialised();
  const other = worktreeOf(shop);
  await other.note("Committed", "In the worktree.");
  other.commit();
  shop.git("worktree", "remove", other.root);
  const moving = worktreeOf(shop, "moving");
  await moving.note("Moved", "With its worktree.");
  shop.git("worktree", "move", moving.root, `${moving.root}-on`);
  shop.git("switch", "-qc", "feature");
  await shop.note("Edited", "On a branch.");
  const [name] = readdirSync(join(shop.root, ".inkwell/entries")).filter((file) => file.startsWith("edited"));
  shop.replace(`.inkwell/entries/${name}`, "On a branch.", "By hand.");
  shop.commit();
  shop.git("switch", "-q", "main");
  await shop.json("forget", await shop.note("Forgotten", "On purpose."));
  const blog = shop.at(repository("blog", "https://example.com/acme/blog.git"));
  await blog.json("init");
  await blog.note("Pages", "Static.");
  blog.git("clean", "-fdq");
  expect(await shop.json("brief")).not.toHaveProperty("warning");
  expect(await titles(shop)).toEqual(["blog", "shop"]);
});

test("two branches that confirm one entry merge, whatever each changed", async () => {
  const shop = await initialised();
  const content = "`retryDelay` has a cap, and `MAX_ATTEMPTS` ends it.";
  const id = await shop.note("retryDelay and MAX_ATTEMPTS", content, "--resource", "src/net/retry.ts");
  shop.commit();
  const before = inRepository(shop);
  for (const [branch, from, to] of [
    ["one", "30000", "20000"],
    ["two", "= 5", "= 6"],
  ]) {
    shop.git("switch", "-qc", branch, "main");
    shop.replace("src/net/retry.ts", from, to);
    expect(await shop.marks()).not.toEqual({});
    await shop.json("review", id, "confirm");
    expect(await shop.marks()).toEqual({});
    shop.commit();
  }
  shop.git("merge", "--no-edit", "-q", "one");
  expect([await shop.marks(), inRepository(shop)]).toEqual([{}, before]);

  shop.write({ "src/net/retry.ts": RETRY.replace("30000", "10000").replace("= 5", "= 6") });
  const marks = await shop.marks();
  expect(Object.values(marks)).toEqual(["changed retryDelay"]);
  await shop.json("review", id, "confirm");
  await shop.json("history", id, "--restore");
  expect(await shop.marks()).toEqual(marks);
  await shop.json("review", id, "confirm");
  await shop.json("edit", id, "append", "Ask before you raise it.");
  expect([await shop.marks(), readdirSync(join(shop.root, ".inkwell/confirmed"))]).toEqual([{}, []]);
});
