import { describe, expect, test } from "bun:test";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "../support/checkouts.js";
import { serve } from "../support/http.js";
import { BINARY, eventually, readFiles, writeFiles } from "../support/inkwell.js";
import { AGENTS, clientPath, hasAgents, realAgent } from "../support/real-agents.js";

const QUESTION = "Which port does staging Postgres listen on?";
const BRIEF = "This is its brief.";
const ON_PROMPT = /match this request.*?5432 belongs to the pooler/;
const ON_EDIT = /about what you are editing.*?More starves the replica/;
const ON_ERROR = /match this error.*?Renew it with the vault/;
const ON_STALE = /ma[kd]e these Inkwell notes stale.*?Sleep helper/;
const FAILING = "echo 'certificate has expired for registry mirror' >&2; exit 1";
const RESULT = { text: "The answer is 42." };

async function shopWithNotes() {
  const shop = project();
  await shop.note("Staging Postgres listens on port 5433", "5432 belongs to the pooler.");
  await shop.note("The pool is capped", "More starves the replica.", "--resource", "config");
  await shop.note("Certificate has expired for the registry mirror", "Renew it with the vault.");
  await shop.note("Sleep helper", "See src/net/sleep.ts.");
  return shop;
}

/** Once its steps are used up, the model says what it would to a reminder. */
const script =
  (...steps) =>
  () =>
    steps.shift() ?? { text: "Nothing to store." };

describe.each(Object.keys(AGENTS))("inside %s", (name) => {
  const { program, installVerb, command, read, create, delegate, inkwell } = AGENTS[name];
  const testIf = (applies) => test.skipIf(!applies || !clientPath(program));

  testIf(true).each(installVerb ? ["setup", "the plugin"] : ["setup"])(
    "with %s, each note comes at its moment, and a headless run keeps its result",
    async (way) => {
      const shop = await shopWithNotes();
      const reply = script(
        create(join(shop.root, "config/cache.yml")),
        command(FAILING.replace("exit 1", "exit 0")),
        command(FAILING),
        command("rm src/net/sleep.ts"),
        // Enough edits to deserve the reminder.
        create(join(shop.root, "a.txt")),
        create(join(shop.root, "b.txt")),
        RESULT,
      );
      const { ask, requests, check } = await realAgent(name, shop, reply, { plugin: way !== "setup" });
      expect(await ask(QUESTION)).toBe(RESULT.text);
      const firstWith = (pattern) => requests.findIndex((request) => request.match(pattern));
      expect([BRIEF, ON_PROMPT, ON_EDIT, ON_ERROR, ON_STALE].map(firstWith)).toEqual([0, 0, 1, 3, 4]);
      expect(requests).toHaveLength(7);
      expect(await check()).toMatchObject({ server: { state: "ok" }, last_hook: { state: "ok" } });
    },
  );

  testIf(true)(
    "a command that has a rule is held back once, and a file's note comes when it is read",
    async () => {
      const shop = await shopWithNotes();
      await shop.note("Count with care", "The tally is billed.", "--commands", "tee -a tally*");
      await shop.note("Sleep is in seconds", "Not milliseconds.", "--resource", "src/net/sleep.ts");
      const reading = read?.(join(shop.root, "src/net/sleep.ts")) ?? command("sed -n 1p src/net/sleep.ts");
      const tally = command("echo x | tee -a tally.txt");
      const { ask, requests } = await realAgent(
        name,
        shop,
        script(tally, tally, command("cat config/db.yml"), reading, RESULT),
      );
      expect(await ask("Draw a giraffe")).toBe(RESULT.text);
      const firstWith = (pattern) => requests.findIndex((request) => request.match(pattern));
      expect(
        [
          /held back only once.*?The tally is billed/,
          /you are reading.*?More starves/,
          /you are reading.*?Not milliseconds/,
        ].map(firstWith),
      ).toEqual([1, 3, 4]);
      expect(readFileSync(join(shop.root, "tally.txt"), "utf8")).toBe("x\n");
    },
  );

  testIf(true)("a hook whose program has moved blocks nothing", async () => {
    const shop = project();
    const { ask, env } = await realAgent(name, shop, script(command("echo x > ran"), RESULT));
    const files = Object.entries(readFiles(env.HOME)).filter(
      ([, text]) => /hook Stop|const COMMAND/.test(text) && text.includes(BINARY),
    );
    expect(files).toHaveLength(1);
    writeFiles(env.HOME, { [files[0][0]]: files[0][1].replaceAll(BINARY, join(shop.root, "gone/inkwell")) });
    expect(await ask("Draw a giraffe")).toBe(RESULT.text);
    expect(readFileSync(join(shop.root, "ran"), "utf8")).toBe("x\n");
  });

  testIf(delegate)("a subagent gets the brief, and the diagnosis that its parent has had", async () => {
    const parent = script(command(FAILING), ...delegate("Pull the image."), RESULT);
    const child = script(command(FAILING), { text: "Done." });
    const isParent = (request) => request.includes("Draw a giraffe");
    const reply = (request) => (isParent(request) ? parent() : child());
    const { ask, requests } = await realAgent(name, await shopWithNotes(), reply);
    // Copilot also prints what the subagent said.
    expect(await ask("Draw a giraffe")).toEndWith(RESULT.text);
    const [first, second] = requests.filter((request) => !isParent(request));
    expect([first.includes(BRIEF), ON_ERROR.test(first), ON_ERROR.test(second)]).toEqual([true, false, true]);
  });

  testIf(name !== "gemini")("after compaction, the brief and a note come again", async () => {
    const summary = { text: "<summary>\n## Objective\nThe mirror was tried.</summary>" };
    // The others compact when a reply reports many tokens, and these when they are told to.
    const isTold = ["claude-code", "copilot"].includes(name);
    const steps = !isTold
      ? [command(FAILING), { ...command("true"), tokens: 60_000 }]
      : [command(FAILING), { text: "It failed." }];
    const reply = script(...steps, summary, command(FAILING), RESULT);
    const { ask, requests } = await realAgent(name, await shopWithNotes(), reply);
    await ask("Draw a giraffe");
    if (isTold) for (const prompt of ["/compact", "Go on"]) await ask(prompt, "--continue");
    expect(requests.map((request) => ON_ERROR.test(request))).toEqual([false, true, true, false, true]);
    expect(requests[3]).toContain(BRIEF);
  });

  const remember = () =>
    inkwell("remember", { title: "Giraffes are tall", content: "Five metres.", entry_type: "note" });

  testIf(inkwell)("with --search-first, a new entry is refused once", async () => {
    const shop = project();
    const strict = { ...shop, args: [...shop.args, "--search-first"] };
    const steps = script(remember(), remember(), RESULT);
    // OpenCode 2 asks the model while its servers are still starting.
    const isEarly = (request) => name === "opencode2" && !request.includes("tools.inkwell.");
    const reply = (request) => (isEarly(request) ? command("sleep 0.2") : steps());
    const { ask, requests } = await realAgent(name, strict, reply);
    expect(await ask("Draw a giraffe")).toBe(RESULT.text);
    expect(requests.findIndex((request) => request.includes("Not stored yet"))).toBe(requests.length - 2);
    expect((await shop.json("search", "giraffes")).results).toHaveLength(1);
  });

  testIf(inkwell).each([
    ["is reminded, having stored nothing", () => [], true],
    ["is not reminded, having stored something", () => [remember()], false],
  ])("in a terminal, it hears of stale notes at the end, and %s", async (_, more, isReminded) => {
    const shop = await shopWithNotes();
    const edits = ["a", "b", "c"].map((file) => create(join(shop.root, file)));
    const steps = [...edits, command("rm src/net/sleep.ts"), ...more(), RESULT];
    const { inTerminal, requests } = await realAgent(name, shop, script(...steps));
    inTerminal(QUESTION);
    await eventually(() => expect(requests.length).toBeGreaterThan(steps.length), 90_000);
    expect(requests[0]).toMatch(ON_PROMPT);
    expect(requests.findIndex((request) => ON_STALE.test(request))).toBe(steps.length);
    expect(requests[steps.length]).toContain(BRIEF);
    expect(requests[steps.length].includes("Nothing was stored")).toBe(isReminded);
  });
});

describe.skipIf(!clientPath("copilot"))("copilot", () => {
  test("it reaches a server over HTTP", async () => {
    const shop = await shopWithNotes();
    const { url } = await serve({ data: shop.data, flags: ["--no-auth"] });
    const remote = { ...shop, args: ["--url", url, "--no-auth"] };
    const search = AGENTS.copilot.inkwell("search", { query: "staging postgres", project: "shop" });
    const { ask, requests } = await realAgent("copilot", remote, script(search, RESULT));
    await ask("Draw a giraffe");
    expect(requests.map((request) => request.includes("5432 belongs"))).toEqual([false, true]);
  });

  test("with a GPT model, a patch brings its file's note", async () => {
    const input = "*** Begin Patch\n*** Add File: config/cache.yml\n+x\n*** End Patch";
    const { ask, env, requests } = await realAgent(
      "copilot",
      await shopWithNotes(),
      script({ tool: "apply_patch", input }, RESULT),
    );
    env.COPILOT_MODEL = "gpt-5.4";
    env.COPILOT_PROVIDER_TYPE = "openai";
    env.COPILOT_PROVIDER_WIRE_API = "responses";
    await ask("Draw a giraffe");
    expect(requests.map((request) => ON_EDIT.test(request))).toEqual([false, true]);
  });
});

test.skipIf(!hasAgents)("codex exec keeps its result without a transcript too", async () => {
  const shop = project();
  const edits = ["a", "b", "c"].map((file) => AGENTS.codex.create(join(shop.root, file)));
  const { ask } = await realAgent("codex", shop, script(...edits, RESULT));
  expect(await ask("Draw a giraffe", "--ephemeral")).toBe(RESULT.text);
});
