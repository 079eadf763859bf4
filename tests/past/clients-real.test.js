// The readers, on files that the real clients write while Inkwell's hooks run.
import { expect, test } from "bun:test";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { project } from "../support/checkouts.js";
import { run } from "../support/inkwell.js";
import { AGENTS, clientPath, realAgent } from "../support/real-agents.js";
import { finderOf, readAll, saidIn, useHome } from "./transcripts.js";

const QUESTION = "Which port does staging Postgres listen on?";
/** How to go on with a conversation, and to fork it. */
const AGAIN = {
  "claude-code": { resume: ["--continue"], fork: () => ["--continue", "--fork-session"] },
  codex: { resume: ["resume", "--last"], fork: (session) => ["fork", session, "-"] },
  gemini: { resume: ["--resume", "latest"] },
  opencode: { resume: ["--continue"], fork: () => ["--continue", "--fork"] },
  opencode2: { resume: ["--continue"], fork: () => ["--continue", "--fork"] },
  copilot: { resume: ["--continue"] },
};

/** Where a hook on each prompt goes. OpenCode has no hooks but Inkwell's own plugin. */
const HOOKS = {
  "claude-code": [".claude/settings.json", "UserPromptSubmit"],
  codex: [".codex/hooks.json", "UserPromptSubmit"],
  gemini: [".gemini/settings.json", "BeforeAgent"],
  copilot: [".copilot/hooks/inkwell.json", "UserPromptSubmit"],
};

/** Adds a hook that logs its input. Returns the function that gives the last session's id. */
function watchSessions(home, [file, event]) {
  const [path, log] = [join(home, file), join(home, "prompts.log")];
  const settings = JSON.parse(readFileSync(path, "utf8"));
  settings.hooks[event].push({ hooks: [{ type: "command", command: `cat > "${log}"` }] });
  writeFileSync(path, JSON.stringify(settings));
  return () => JSON.parse(readFileSync(log, "utf8")).session_id;
}

for (const [name, { resume, fork }] of Object.entries(AGAIN)) {
  const { program, client = name, command, delegate } = AGENTS[name];

  test.skipIf(!clientPath(program))(`what was said in ${name} is read once, and nothing else`, async () => {
    const shop = project();
    await shop.note("Staging Postgres listens on port 5433", "5432 belongs to the pooler.");
    const steps = [command("echo output"), ...(delegate?.("Ask the pooler.") ?? []), { text: "It is 5433." }];
    steps.push({ text: "You are welcome." }, { text: "It is 5432." });
    const reply = (request) =>
      request.includes(QUESTION) || !delegate ? steps.shift() : { text: "The subagent's report." };
    const { ask, env, requests } = await realAgent(name, shop, reply);
    useHome(env.HOME);
    const hooksSession = HOOKS[name] && watchSessions(env.HOME, HOOKS[name]);
    const find = finderOf(client, shop.root);
    const said = [
      ["person", QUESTION],
      ["agent", "It is 5433."],
      ["person", "Thanks."],
      ["agent", "You are welcome."],
    ];

    await ask(QUESTION);
    expect(requests[0]).toContain("5432 belongs to the pooler");
    await ask("Thanks.", ...resume);
    expect(requests.at(-1)).toContain(QUESTION);
    const readings = await readAll(find());
    expect(readings.map((reading) => [saidIn(reading), reading.skipped])).toEqual([[said, 0]]);
    if (hooksSession) expect(readings[0].session).toBe(hooksSession());
    const inkwell = async (...words) => (await run([...words, ...shop.args], { cwd: shop.root, env })).stdout;
    await inkwell("conversations", "on");
    expect(await inkwell("search", "you are welcome", "--past", "--json")).toContain("You are welcome.");
    if (!fork) return;

    await ask("And production?", ...fork(readings[0].session));
    const both = await readAll(find());
    if (hooksSession)
      expect(both.find((one) => saidIn(one).flat().includes("And production?")).session).toBe(hooksSession());
    const messages = [
      ...new Map(both.flatMap(({ messages }) => messages).map((one) => [one.id, one])).values(),
    ];
    messages.sort((a, b) => a.time - b.time);
    expect(saidIn({ messages })).toEqual([...said, ["person", "And production?"], ["agent", "It is 5432."]]);
  });
}
