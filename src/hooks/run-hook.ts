import { sleep } from "../base/async.ts";
import { attempt, InkwellError, invalid } from "../base/errors.ts";
import { clip } from "../base/text.ts";
import { readStdin, writeStdout } from "../runtime/stdio.ts";
import type { Settings } from "../settings/settings.ts";
import { Conversation } from "./conversation.ts";
import type { Dialect } from "./dialects/dialect.ts";
import { borrowerOf, dialectNamed, hasOwnHooks } from "./dialects/index.ts";
import { ALL_EVENTS, DEADLINE_MS, type HookEvent } from "./events.ts";
import { noteHeadless } from "./headless.ts";
import { type Handler, type HookInput, textOf } from "./hook.ts";
import { recordRun } from "./last-run.ts";
import { Memory } from "./memory.ts";
import { promptSubmitted } from "./prompt.ts";
import { beforeCompaction, sessionEnd, sessionStart, subagentStart } from "./session.ts";
import { beforeStop } from "./stop.ts";
import { afterToolFailure, afterToolUse } from "./tool-result.ts";
import { beforeToolUse } from "./tool-use.ts";

const HANDLERS: Record<HookEvent, Handler> = {
  SessionStart: sessionStart,
  SubagentStart: subagentStart,
  UserPromptSubmit: promptSubmitted,
  PreToolUse: beforeToolUse,
  PostToolUse: afterToolUse,
  PostToolUseFailure: afterToolFailure,
  PreCompact: beforeCompaction,
  Stop: beforeStop,
  SessionEnd: sessionEnd,
};

/** Answers the event on stdin, or gives up at the deadline. Whatever it throws, the command exits 0. */
export async function runHook(name: string, settings: Settings, client?: string): Promise<undefined> {
  const event = ALL_EVENTS.find((known) => known === name);
  if (!event)
    throw new InkwellError(
      "invalid",
      `There is no hook "${clip(name, 60)}"; pass one of ${ALL_EVENTS.join(", ")}.`,
    );
  const crashed = new Promise((_, fail) =>
    process.on("uncaughtException", fail).on("unhandledRejection", fail),
  );
  let memory: Memory | undefined;
  let sender: string | undefined;
  const answered = readStdin().then((text) => {
    const sent = parseInput(text);
    const dialect = client ? dialectNamed(client) : borrowerOf(sent);
    if (dialect && !client && hasOwnHooks(dialect)) return undefined;
    const input = dialect ? dialect.read(sent, event) : sent;
    if (!input) return undefined;
    // An event without a conversation was typed by hand.
    if (input.session_id) sender = dialect?.name ?? nativeSender(input);
    const start = (!dialect && process.env.CLAUDE_PROJECT_DIR) || textOf(input.cwd) || process.cwd();
    memory = new Memory(settings, start, textOf(input.cwd), textOf(input.session_id) || undefined);
    return answer(event, input, memory, dialect);
  });
  const timedOut = sleep(DEADLINE_MS).then(() => {
    throw (
      memory?.giveUp() ??
      new InkwellError(
        "io",
        `The ${event} hook gave up after ${DEADLINE_MS / 1000} s; if that happens again, run "inkwell rebuild".`,
      )
    );
  });
  let failed = true;
  try {
    await Promise.race([answered, crashed, timedOut]);
    failed = false;
  } finally {
    if (sender) recordRun(sender, event, failed);
  }
}

/** Claude Code and Codex run the same command. Either may have the other's variables, having been started by it. */
function nativeSender({ turn_id, transcript_path }: HookInput): string | undefined {
  if (turn_id || /rollout-[^/\\]*$/.test(textOf(transcript_path))) return "codex";
  return transcript_path && process.env.CLAUDE_PROJECT_DIR ? "claude-code" : undefined;
}

async function answer(event: HookEvent, input: HookInput, memory: Memory, client?: Dialect): Promise<void> {
  const id = memory.conversation;
  const conversation = id ? await Conversation.open(id) : undefined;
  const hook = { event, input, conversation, memory, client };
  noteHeadless(hook);
  const output = await HANDLERS[event](hook);
  if (output) await writeStdout(`${JSON.stringify(client?.write?.(output) ?? output)}\n`);
  await memory.close();
}

function parseInput(text: string): HookInput {
  const input = attempt(() => ({ ...JSON.parse(text.trim()) }), SyntaxError);
  if (!input) throw invalid("A hook reads the client's event as JSON on stdin; pipe one in, such as {}.");
  return input;
}
