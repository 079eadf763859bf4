import { expect, test } from "bun:test";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { CAUTION, REMINDER } from "../../src/base/hook-words.ts";
import { PROMPTS } from "../../src/base/prompts.ts";
import { inRepository } from "../support/checkouts.js";
import { openServer } from "../support/http.js";
import { AUTH_PATH, connect, NO_MODEL, openAgent, ROOT, readFiles } from "../support/inkwell.js";
import { makeRemote } from "../support/team.js";
import { RETRIES, withPast } from "./scene.js";

const refsOf = ({ moments }) => moments.map(({ ref }) => ref);
const lesson = (from, more) => ({
  title: "Retry exactly 7 times",
  content: "Eight trips the limit.",
  entry_type: "note",
  from,
  ...more,
});

test("learn pages from the newest back, leaves out only what is empty, and remembers what was read", async () => {
  const shop = await withPast();
  shop.say("Pin the walrus\n\nIts next version drops the clams that we feed it.");
  shop.say("Tidy the imports");
  shop.talk(RETRIES, { time: Date.parse("2026-01-05") });
  const ours = [REMINDER, `Inkwell has notes. ${CAUTION}\n\n> A note.`, PROMPTS[1].text].map((text) => [
    "person",
    text,
  ]);
  shop.talk(
    [["person", "Never run npm install here."], ["agent", "Understood."], ["person", "go on"], ...ours],
    { client: "copilot", time: Date.parse("2026-02-01") },
  );
  const agent = await connect(shop.args, { cwd: shop.root, env: shop.env });
  const line = async () => /Unread past: (.*?)\. search/.exec((await agent.call("brief")).text)?.[1];
  await agent.call("learn");
  expect(await line()).toBe(
    "3 messages of the user's (clients delete them after 30 days) and 1 commit message",
  );

  const first = await agent.call("learn", { max_tokens: 1 });
  expect(first).toEqual({
    moments: [
      { ref: expect.any(String), date: "2026-02-01T00:00:00Z", text: "User: Never run npm install here." },
    ],
    remaining: 3,
  });
  const second = await agent.call("learn", { done: refsOf(first) });
  expect(second.moments.map(({ text }) => text)).toEqual([
    `Agent: ${RETRIES[1][1]}\nUser: ${RETRIES[2][1]}`,
    `User: ${RETRIES[0][1]}`,
    "Pin the walrus\nIts next version drops the clams that we feed it.",
  ]);
  expect((await agent.refusal("learn", { done: ["3f6c1a52"] })).error).toContain("pass refs as learn");
  expect(await shop.json("learn", "--done", refsOf(second).join())).toEqual({ moments: [], remaining: 0 });
  expect(await line()).toBeUndefined();
  expect((await agent.client.listTools()).tools.map(({ name }) => name)).toContain("learn");
  expect((await agent.client.getPrompt({ name: "learn" })).messages[0].content.text).toContain("`from`");
});

test("what is learned has its source and date, and stays out of the repository until it is shared", async () => {
  const shop = await withPast();
  shop.talk(RETRIES, { time: Date.parse("2026-01-05") });
  expect((await shop.command(["init"], { env: shop.env })).stdout).toMatch(
    /1 conversation.*Tell your agent/s,
  );
  const { call, refusal, note } = await shop.agent();
  const [later, earlier] = refsOf(await call("learn"));
  const { id } = await call("remember", lesson([earlier, later], { tags: ["net"] }));
  expect(await call("recall", { entry_id: id })).toMatchObject({
    source: `${later}, ${earlier}`,
    valid_at: "2026-01-05T00:00:02Z",
    tags: ["learned", "net"],
  });
  await shop.json("init", "--adopt");
  expect(inRepository(shop)).toBe("");

  const shared = await note("Lunch", "At noon.");
  for (const [request, words] of [
    [lesson([later], { private: false }), "private until"],
    [lesson([later], { entry_id: shared.id }), "That entry is shared"],
    [lesson([earlier], { content: "Five." }), "and so later"],
    [lesson(["conversation:0123456789"]), "has no conversation:0123456789"],
  ])
    expect((await refusal("remember", request)).error).toContain(words);
  await call("remember", { entry_id: id, content: "Eight trips the limit, with 429s.", from: [earlier] });
  expect(await call("recall", { entry_id: id })).toMatchObject({
    valid_at: "2026-01-05T00:00:02Z",
    tags: ["learned", "net"],
  });

  expect((await call("list", { tags: ["learned"] })).entries.map((entry) => entry.id)).toEqual([id]);
  await shop.json("share", id);
  expect(inRepository(shop)).toContain("Eight trips");
});

test("no sync route takes what is learned", async () => {
  const [shop, remote] = [await withPast(), makeRemote({ "entries/a.md": "A." })];
  shop.talk(RETRIES);
  const { call, note } = await openAgent([...shop.args, "--sync-repo", remote.clone()], { cwd: shop.root });
  await call("remember", lesson(refsOf(await call("learn")), { project: "." }));
  await note("Lunch", "At noon.", { project: "." });
  await call("sync");
  expect([remote.everything().includes("At noon"), remote.everything().includes("Eight")]).toEqual([
    true,
    false,
  ]);
});

test("with --url it goes to the local store, is found and changed there, and reaches the server by share", async () => {
  const [shop, server] = [await withPast(), await openServer()];
  shop.talk(RETRIES);
  const { call, note } = await openAgent(
    ["--url", server.url, "--auth-path", AUTH_PATH, "--data-path", shop.data, ...NO_MODEL],
    { cwd: shop.root },
  );
  const { id } = await call("remember", lesson(refsOf(await call("learn"))));
  await note("Retry with jitter", "It spreads the load.");
  await call("remember", lesson(undefined, { content: "Eight trips it." }));
  await call("edit", { entry_id: id, action: "append", content: "Measured in January." });
  expect((await call("search", { query: "retry" })).results.map(({ title }) => title).sort()).toEqual([
    "Retry exactly 7 times",
    "Retry with jitter",
  ]);
  expect((await call("list", { tags: ["learned"] })).total).toBe(1);
  const onServer = () => Object.values(readFiles(server.entries)).join();
  expect(onServer()).not.toMatch(/Eight|January/);

  await call("share", { entry_id: id });
  expect(onServer()).toMatch(/Eight.*January/s);
  expect((await shop.json("list", "--tags", "learned")).total).toBe(0);
});

test("through the user's own server on the same store, it shows once, and share does not delete it", async () => {
  const shop = await withPast();
  shop.talk(RETRIES);
  const server = await openServer({ data: shop.data });
  const { call, refusal } = await openAgent(["--url", server.url, "--auth-path", AUTH_PATH, ...shop.args], {
    cwd: shop.root,
  });
  const { id } = await call("remember", lesson(refsOf(await call("learn"))));
  expect((await call("search", { query: "retry exactly" })).count).toBe(1);
  expect((await refusal("share", { entry_id: id })).error).toContain("inkwell init");
  expect((await shop.json("recall", id)).content).toContain("Eight");
});

// Every later version must open this folder as it is: never write it again.
test("a store's answer, and what it has read, open as they were saved", async () => {
  const shop = await withPast({ consents: false });
  cpSync(join(ROOT, "tests/fixtures/past-v6"), shop.data, { recursive: true });
  const record = (uuid, content) => ({
    type: "user",
    uuid,
    cwd: shop.root,
    timestamp: "2026-01-05T10:00:00Z",
    message: { content },
  });
  shop.talk([
    record("read-already", "Never run npm install here."),
    record("unread", "Always run the linter first."),
  ]);
  expect((await shop.json("learn")).moments.map(({ text }) => text)).toEqual([
    "User: Always run the linter first.",
  ]);
  expect(await shop.json("recall", "Never run npm install")).toMatchObject({
    tags: ["learned"],
    source: expect.stringMatching(/^conversation:/),
  });
});
