// Which of each client's records hold what the person and the agent said.
import { describe, expect, test } from "bun:test";
import { writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { repository } from "../support/repositories.js";
import {
  finderOf,
  readAll,
  saidIn,
  useHome,
  uuid,
  writeClaudeCode,
  writeCodex,
  writeCopilot,
  writeCursor,
  writeCursorEditor,
  writeGemini,
  writeOpencode,
  writeOpencode2,
} from "./transcripts.js";

const person = (text) => ["person", text];
const agent = (text) => ["agent", text];
const text = (text) => ({ type: "text", text });
const QUESTION = "Which database?";
const ANSWER = person(`Postgres (asked: ${QUESTION})`);
const WRONG = [null, 7, true, "text", [], [null], {}, { toString: null }];

/** `value` with each of its parts in turn, at any depth, replaced by each value of a wrong type. */
function* broken(value) {
  if (typeof value !== "object" || value === null) return;
  for (const key of Object.keys(value))
    for (const part of [...WRONG, ...broken(value[key])])
      yield Object.assign(Array.isArray(value) ? [...value] : { ...value }, { [key]: part });
}

/** A case is its name, the records that follow a first prompt, and what they say. */
function cases(client, write, table) {
  const read = async (records) => {
    const [home, app] = [useHome(), repository("app")];
    write(home, app, [person("Start."), ...records]);
    return (await readAll(finderOf(client, app)()))[0];
  };
  test.each(table)("%s", async (_, records, expected) => {
    const reading = await read(records);
    expect([saidIn(reading), reading.skipped]).toEqual([[person("Start."), ...expected], 0]);
  });
  test("a wrong type anywhere does no harm", async () => {
    const runs = table.flatMap(([, all]) => {
      const records = all.filter((record) => !Array.isArray(record));
      return records.flatMap((record, index) =>
        [...broken(record)].flatMap((wrong) => [records[index - 1] ?? [], wrong].flat()),
      );
    });
    const { messages } = await read([...runs, person("End.")]);
    expect(messages.map(({ text }) => text)).toContain("End.");
    expect(
      messages.filter(
        ({ text, time = 0, id = "" }) => !text.trim() || !Number.isFinite(time) || typeof id !== "string",
      ),
    ).toEqual([]);
  });
}

/** How many of the messages of a conversation and its fork count. */
async function idsWithFork(client, write, records, copies = records, meta = {}) {
  const [home, app] = [useHome(), repository("app")];
  const sessions = [write(home, app, records), write(home, app, [...copies, person("Go on.")], { meta })];
  const readings = await readAll(finderOf(client, app)());
  expect(readings.map(({ session }) => session).sort()).toEqual(
    sessions.map(({ session }) => session).sort(),
  );
  return new Set(readings.flatMap(({ messages }) => messages.map(({ id }) => id ?? uuid()))).size;
}

/** What is read of a conversation that steps out of the repository, into another one, and back. */
async function expectToFollow(client, write, moveTo) {
  const [home, app] = [useHome(), repository("app")];
  const folders = { temporary: tmpdir(), other: repository("lib"), back: app };
  write(home, app, [
    person("Start."),
    ...Object.entries(folders).flatMap(([words, folder]) => moveTo(folder, words)),
  ]);
  expect((await readAll(finderOf(client, app)())).flatMap(saidIn)).toEqual(
    ["Start.", "temporary", "back"].map(person),
  );
}

describe("Claude Code", () => {
  const user = (content, more) => ({ type: "user", uuid: uuid(), message: { content }, ...more });
  const assistant = (content, more) => ({ type: "assistant", uuid: uuid(), message: { content }, ...more });
  const failed = (content) => user([{ type: "tool_result", is_error: true, content }]);
  const queue = (operation, content) => ({
    type: "queue-operation",
    operation,
    content,
    timestamp: "2026-06-01T10:00:00Z",
  });
  const attached = (prompt, more) => ({
    type: "attachment",
    uuid: uuid(),
    attachment: { type: "queued_command", prompt, ...more },
  });
  const command = (args) =>
    user(
      `<command-message>review</command-message>\n<command-name>/review</command-name>\n<command-args>${args}</command-args>`,
    );
  const REFUSED = "The user doesn't want to proceed with this tool use. The tool use was rejected.";

  cases("claude-code", writeClaudeCode, [
    [
      "prose, without reasoning and tools",
      [
        assistant([{ type: "thinking", thinking: "Hm." }, text("Look."), { type: "tool_use", input: {} }]),
        user([{ type: "tool_result", content: "ok" }]),
        failed("Exit code 1"),
      ],
      [agent("Look.")],
    ],
    [
      "flagged records",
      [
        ...[
          { isMeta: true },
          { isCompactSummary: true },
          { isSidechain: true },
          { origin: { kind: "peer" } },
          { planContent: "Plan" },
        ].map((flag) => user("No.", flag)),
        assistant("No.", { isSidechain: true }),
        assistant("No.", { isApiErrorMessage: true }),
      ],
      [],
    ],
    [
      "the client's text",
      [
        ...[
          "local-command-stdout",
          "bash-input",
          "bash-stdout",
          "task-notification",
          "agent-notification",
          "ide_selection",
        ].map((tag) => user(`<${tag}>No.</${tag}>`)),
        user([text("[Request interrupted by user]")]),
        user("Implement the following plan:\n\n# Plan"),
        user("Operation stopped by hook: No."),
        user("<task-notification>No.</task-notification>\nRead the output file to retrieve the result: a"),
        failed(
          `${REFUSED} To tell you how to proceed, the user said:\nThe user wants to clarify these questions.`,
        ),
      ],
      [],
    ],
    [
      "a prompt beside the editor's context",
      [user([text("<ide_opened_file>a.ts</ide_opened_file>"), text("Why?")])],
      [person("Why?")],
    ],
    [
      "hooks and bookkeeping",
      [
        { type: "attachment", attachment: { type: "hook_additional_context", content: ["No."] } },
        { type: "last-prompt", lastPrompt: "Start." },
      ],
      [],
    ],
    ["a slash command's arguments", [command(""), command("the cache")], [person("the cache")]],
    [
      "refusals",
      [
        failed(REFUSED),
        failed([
          text(
            `${REFUSED} To tell you how to proceed, the user said:\nUse pnpm.\n\nNote: The user's next message may contain a correction.`,
          ),
        ]),
      ],
      [person("Use pnpm.")],
    ],
    [
      "an answer",
      [
        user([{ type: "tool_result", content: "User has answered" }], {
          toolUseResult: { answers: { [QUESTION]: "Postgres" } },
        }),
      ],
      [ANSWER],
    ],
    [
      "a queued prompt that comes again",
      [queue("enqueue", "Stop."), agent("Done."), queue("dequeue"), user("Stop.")],
      [agent("Done."), person("Stop.")],
    ],
    [
      "a queued prompt that is attached",
      [queue("enqueue", "Stop."), queue("remove"), attached("Stop.")],
      [person("Stop.")],
    ],
    [
      "a queued prompt that is only in the queue",
      [queue("enqueue", "Stop."), queue("remove"), agent("Done.")],
      [person("Stop."), agent("Done.")],
    ],
    [
      "the same words queued twice",
      [
        queue("enqueue", "Yes."),
        attached("Yes."),
        agent("Done."),
        queue("enqueue", "Yes."),
        attached("Yes."),
      ],
      [person("Yes."), agent("Done."), person("Yes.")],
    ],
    [
      "queued prompts that come again as one",
      [queue("enqueue", "One."), queue("enqueue", "Two."), user("One.\nTwo.")],
      [person("One.\nTwo.")],
    ],
    [
      "a queued prompt that was taken back",
      [queue("enqueue", "Stpo."), queue("popAll", "Stpo."), user("Stop.")],
      [person("Stop.")],
    ],
    [
      "a queued slash command",
      [queue("enqueue", "/review the cache"), queue("dequeue"), command("the cache")],
      [person("the cache")],
    ],
    [
      "queued notifications",
      [
        queue("enqueue", '{"task_id":"b1","description":"Test"}'),
        attached("No.", { commandMode: "task-notification" }),
        queue("enqueue", "No."),
        attached("No.", { origin: { kind: "peer" } }),
      ],
      [],
    ],
  ]);

  test("follows the working folder", () =>
    expectToFollow("claude-code", writeClaudeCode, (cwd, words) => user(words, { cwd })));

  test("a fork's copies count once", async () => {
    const [home, app] = [useHome(), repository("app")];
    const records = [user("Why?", { cwd: app }), queue("enqueue", "Stop."), attached("Stop.")];
    writeClaudeCode(home, app, records);
    writeClaudeCode(
      home,
      app,
      records.filter(({ uuid }) => uuid),
    );
    const [first, second] = await readAll(finderOf("claude-code", app)());
    expect(first.messages.map(({ id }) => id)).toEqual([records[0].uuid, records[2].uuid]);
    expect(second.messages).toEqual(first.messages);
  });

  test("does not resume a file that was rewritten", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { path } = writeClaudeCode(home, app, [person("Start.")]);
    const [{ resume }] = await readAll(finderOf("claude-code", app)());
    writeFileSync(path, "{}\n".repeat(1000));
    expect(await resume()).toBeUndefined();
  });
});

describe("Codex", () => {
  const event = (type, more) => ({ type: "event_msg", payload: { type, ...more } });
  const item = (type, more) => event("item_completed", { item: { type, ...more } });
  const response = (payload) => ({ type: "response_item", payload });
  const output = (call_id) =>
    response({
      type: "function_call_output",
      call_id,
      output: JSON.stringify({ answers: { db: { answers: ["Postgres"] } } }),
    });

  cases("codex", writeCodex, [
    [
      "older events",
      [event("user_message", { message: "Why?" }), event("agent_message", { message: "Because." })],
      [person("Why?"), agent("Because.")],
    ],
    [
      "reasoning, tools, hooks and errors",
      [
        event("agent_reasoning", { text: "No." }),
        event("error", { message: "No." }),
        ...["Reasoning", "CommandExecution", "HookPrompt"].map((type) =>
          item(type, { content: [text("No.")] }),
        ),
        output("c0"),
      ],
      [],
    ],
    [
      "context and compaction",
      [
        ...["user", "developer"].map((role) =>
          response({ type: "message", role, content: [{ type: "input_text", text: "No." }] }),
        ),
        { type: "compacted", payload: { message: "No.", replacement_history: [] } },
      ],
      [],
    ],
    [
      "the editor's context",
      [
        item("UserMessage", {
          content: [
            text("# Context from my IDE setup:\n\n## Open tabs:\n- a.ts\n\n## My request for Codex:\nWhy?"),
          ],
        }),
      ],
      [person("Why?")],
    ],
    ["a plan", [item("Plan", { text: "First the key." })], [agent("First the key.")]],
    [
      "an answer",
      [
        response({
          type: "function_call",
          name: "request_user_input",
          call_id: "c1",
          arguments: JSON.stringify({ questions: [{ id: "db", question: QUESTION }] }),
        }),
        output("c1"),
      ],
      [ANSWER],
    ],
    [
      "turns that were taken back",
      [
        agent("Yes."),
        person("No."),
        agent("No."),
        event("thread_rolled_back", { num_turns: 1 }),
        person("Why?"),
      ],
      [agent("Yes."), person("Why?")],
    ],
  ]);

  test("follows the working folder", () =>
    expectToFollow("codex", writeCodex, (cwd, words) => [
      { type: "turn_context", payload: { cwd } },
      person(words),
    ]));

  test("a fork's copies count once", async () => {
    const turn = [
      event("task_started", { turn_id: uuid() }),
      event("user_message", { message: "Why?" }),
      agent("Because."),
    ];
    const parent = { type: "session_meta", payload: { id: "parent", session_id: "parent" } };
    expect(await idsWithFork("codex", writeCodex, turn, [parent, ...turn])).toBe(3);
  });
});

describe("Gemini CLI", () => {
  const user = (content, more) => ({ id: uuid(), type: "user", content, ...more });
  const model = (content, more) => ({ id: uuid(), type: "gemini", content, ...more });
  const call = (name, args, output) =>
    model("", { toolCalls: [{ name, args, result: [{ functionResponse: { response: { output } } }] }] });
  const SUMMARY = "<state_snapshot>No.</state_snapshot>";

  cases("gemini", writeGemini, [
    [
      "a message that grows",
      [model("", { id: "a" }), person("And?"), model("Look.", { id: "a" })],
      [agent("Look."), person("And?")],
    ],
    [
      "reasoning, tools and notices",
      [
        model([{ text: "No.", thought: true }, { text: "Look." }], { thoughts: [{ description: "No." }] }),
        call("read_file", {}, "No."),
        user([{ functionResponse: {} }, { text: "No." }]),
        user("No.", { type: "info" }),
      ],
      [agent("Look.")],
    ],
    [
      "context",
      [
        user("<session_context>No.</session_context>"),
        user([{ text: "Why?\n\n<hook_context>No.</hook_context>" }]),
        user("System: Please continue."),
        model([{ text: "[The previous response was interrupted before it completed.]" }]),
        user("[System: You previously returned an empty response.]"),
        user("I ran the following shell command:\nls"),
      ],
      [person("Why?")],
    ],
    [
      "expanded prompts",
      [
        user("No.", { displayContent: [{ text: "Why?" }] }),
        user([{ text: "See @a.ts" }, { text: "\n--- Content from referenced files ---" }, { text: "No." }]),
      ],
      [person("Why?"), person("See @a.ts")],
    ],
    [
      "a rewind",
      [agent("Yes."), user("No.", { id: "a" }), agent("No."), { $rewindTo: "a" }, person("Why?")],
      [agent("Yes."), person("Why?")],
    ],
    [
      "compaction",
      [
        agent("Yes."),
        user([{ text: SUMMARY }]),
        model("Got it. Thanks for the additional context!"),
        model("Yes."),
        { $patch: { removeIds: [] } },
        person("Why?"),
      ],
      [agent("Yes."), person("Why?")],
    ],
    [
      "older compaction",
      [{ $set: { messages: [user(SUMMARY), user("Start.")] } }, person("Why?")],
      [person("Why?")],
    ],
    [
      "an answer",
      [call("ask_user", { questions: [{ question: QUESTION }] }, '{"answers":{"0":"Postgres"}}')],
      [ANSWER],
    ],
    [
      "a refusal",
      [
        call(
          "exit_plan_mode",
          {},
          "Plan rejected. User feedback: Use pnpm.\n\nThe plan is stored at: a.md\nRevise it.",
        ),
      ],
      [person("Use pnpm.")],
    ],
  ]);

  test("a fork's copies count once", async () =>
    expect(await idsWithFork("gemini", writeGemini, [user("Why?")])).toBe(2));
});

const REJECTED =
  "The user rejected permission to use this specific tool call with the following feedback: Use pnpm.";
const asking = { input: { questions: [{ question: QUESTION }] }, metadata: { answers: [["Postgres"]] } };

describe("OpenCode 1", () => {
  const message = (role, parts, more) => ({ role, parts, time: { created: 1.7e12 }, ...more });
  const tool = (tool, state) => ({ type: "tool", tool, state });

  cases("opencode", writeOpencode, [
    [
      "reasoning and tools",
      [
        message("assistant", [
          { type: "reasoning", text: "No." },
          text("Look."),
          tool("bash", { output: "No.", error: "No." }),
        ]),
      ],
      [agent("Look.")],
    ],
    [
      "what the client and plugins add",
      [message("user", [text("Why?"), { ...text("No."), synthetic: true }], { summary: { diffs: [] } })],
      [person("Why?")],
    ],
    [
      "compaction",
      [message("user", [{ type: "compaction" }]), message("assistant", [text("No.")], { summary: true })],
      [],
    ],
    [
      "an answer and a refusal",
      [message("assistant", [tool("question", asking), tool("bash", { error: REJECTED })])],
      [ANSWER, person("Use pnpm.")],
    ],
  ]);

  test("a fork's copies count once", async () =>
    expect(await idsWithFork("opencode", writeOpencode, [message("user", [text("Why?")])])).toBe(2));
});

describe("OpenCode 2", () => {
  const assistant = (...content) => ({ type: "assistant", content, time: { created: 1.7e12 } });
  const tool = (name, state) => ({ type: "tool", name, state });

  cases("opencode", writeOpencode2, [
    [
      "reasoning and tools",
      [
        assistant(
          { type: "reasoning", text: "No." },
          text("Look."),
          tool("shell", { content: [text("No.")] }),
        ),
      ],
      [agent("Look.")],
    ],
    [
      "a bare refusal, but not a rule's",
      [
        assistant(
          ...["Use pnpm.", "Permission denied: shell"].map((message) =>
            tool("shell", { error: { type: "permission.rejected", message } }),
          ),
        ),
      ],
      [person("Use pnpm.")],
    ],
    [
      "the client's messages",
      ["synthetic", "system", "compaction", "idle"].map((type) => ({ type, text: "No." })),
      [],
    ],
    [
      "an answer and a refusal",
      [assistant(tool("question", asking), tool("shell", { error: { message: REJECTED } }))],
      [ANSWER, person("Use pnpm.")],
    ],
  ]);

  test("a fork's copies count once", async () =>
    expect(await idsWithFork("opencode", writeOpencode2, [assistant(text("Look."))])).toBe(2));
});

describe("Copilot CLI", () => {
  const event = (type, data, more) => ({ type, id: uuid(), data, ...more });
  const done = (toolCallId) =>
    event("tool.execution_complete", { toolCallId, result: { content: "User selected: Postgres" } });

  cases("copilot", writeCopilot, [
    [
      "the refusal of a plan",
      ["human_response", "host_automation"].map((actor) =>
        event("human_response.recorded", { actor, response: { feedback: "Use pnpm." } }),
      ),
      [person("Use pnpm.")],
    ],
    [
      "the agent's last word on a task",
      [event("session.task_complete", { summary: "Fixed." })],
      [agent("Fixed.")],
    ],
    [
      "what was typed, without what hooks add",
      [event("user.message", { content: "Why?", transformedContent: "No." })],
      [person("Why?")],
    ],
    [
      "reasoning, tools and the system",
      [
        ...["assistant.reasoning", "system.message", "session.compaction_complete"].map((type) =>
          event(type, { content: "No." }),
        ),
        event("assistant.message", { content: "", reasoningText: "No." }),
        done("c0"),
      ],
      [],
    ],
    [
      "the client's prompts",
      [{ isAutopilotContinuation: true }, { source: "skill-pdf" }, { source: "agent-1" }].map((flag) =>
        event("user.message", { content: "No.", ...flag }),
      ),
      [],
    ],
    [
      "subagents",
      [
        event("user.message", { content: "No." }, { agentId: "a" }),
        event("assistant.message", { content: "No.", parentToolCallId: "c" }),
      ],
      [],
    ],
    [
      "an answer",
      [
        event("tool.execution_start", {
          toolName: "ask_user",
          toolCallId: "c1",
          arguments: { question: QUESTION },
        }),
        done("c1"),
      ],
      [ANSWER],
    ],
    [
      "a refusal",
      [
        event("permission.completed", {
          result: { kind: "denied-interactively-by-user", feedback: "Use pnpm." },
        }),
      ],
      [person("Use pnpm.")],
    ],
  ]);

  test("follows the working folder", () =>
    expectToFollow("copilot", writeCopilot, (cwd, words) => [
      event("session.context_changed", { cwd }),
      person(words),
    ]));

  test("a fork's copies count once", async () =>
    expect(await idsWithFork("copilot", writeCopilot, [event("user.message", { content: "Why?" })])).toBe(2));
});

describe("Cursor's files", () => {
  const line = (role, ...content) => ({ role, message: { content } });

  cases("cursor", writeCursor, [
    [
      "context",
      [
        line("user", text("<user_info>No.</user_info>")),
        line("user", text("<attached_files>No.</attached_files>\n<user_query>\nWhy?\n</user_query>")),
      ],
      [person("Why?")],
    ],
    [
      "reasoning, tools and bookkeeping",
      [
        line("assistant", text("Look.\n\n[REDACTED]"), { type: "tool_use", input: {} }),
        line("assistant", text("[REDACTED]")),
        { type: "turn_ended" },
      ],
      [agent("Look.")],
    ],
  ]);
});

describe("Cursor's editor", () => {
  const params = JSON.stringify({
    questions: [
      {
        id: "db",
        prompt: QUESTION,
        options: [
          { id: "a", label: "SQLite" },
          { id: "b", label: "Postgres" },
        ],
      },
    ],
  });
  const result = JSON.stringify({ answers: [{ questionId: "db", selectedOptionIds: ["b"] }] });

  cases("cursor", writeCursorEditor, [
    [
      "reasoning and tools",
      [
        { type: 2, thinking: { text: "No." } },
        { type: 2, text: "No.", isThought: true },
        { type: 2, toolFormerData: { name: "read_file", result: "No." } },
      ],
      [],
    ],
    ["the client's prompts", [{ type: 1, text: "No.", isSimulatedMsg: true }], []],
    ["an answer", [{ type: 2, toolFormerData: { name: "ask_question", params, result } }], [ANSWER]],
  ]);
});
