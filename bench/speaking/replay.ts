// Whole real conversations, through all the hooks that bring notes.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Subject } from "../history/subjects.ts";
import { rowsOf } from "../past/scene.ts";
import { printTable } from "../support/measure.ts";
import type { Label } from "./prompts.ts";
import { type Block, historyStore, messagesIn, textIn } from "./stores.ts";

const CONVERSATIONS = 10;

/** The last ten that have a labelled prompt, since their code is nearest to that of the notes. */
export async function replay(
  subject: Subject,
  clones: string,
  transcripts: Map<string, string>,
  toldFile?: string,
) {
  const { scene, server, wholeIn } = await historyStore(subject, clones);
  const labels = rowsOf<Label>(join(subject.folder, "prompts.jsonl")).sort((a, b) =>
    a.time < b.time ? -1 : 1,
  );
  const sessions = [...new Set(labels.map(({ session }) => session))].filter((id) => transcripts.has(id));
  const [table, story]: [(string | number)[][], string[]] = [[], []];
  for (const session_id of sessions.slice(-CONVERSATIONS)) {
    const events = eventsOf(transcripts.get(session_id) as string, scene.checkout);
    story.push(`\n# ${session_id}`);
    const told = events.map(([event, input]) => {
      const text = scene.hook(event, { session_id, ...input });
      const what = JSON.stringify(input).replaceAll(`${scene.checkout}/`, "").slice(0, 400);
      if (text || event === "UserPromptSubmit") story.push(`\n## ${event} ${what}\n${text}`);
      return { event, text };
    });
    const { briefs = [], others = [] } = Object.groupBy(told, ({ event }) =>
      event === "SessionStart" ? "briefs" : "others",
    );
    const sizeOf = (all: typeof told) => all.reduce((sum, { text }) => sum + text.length, 0);
    table.push([
      session_id.slice(0, 8),
      told.filter(({ event }) => event === "UserPromptSubmit").length,
      told.filter(({ event }) => event.startsWith("Post")).length,
      briefs.length,
      sizeOf(briefs),
      others.flatMap(({ text }) => wholeIn(text)).length,
      sizeOf(others),
    ]);
  }
  await server.close();
  if (toldFile) writeFileSync(toldFile, story.join("\n"));
  printTable(
    ["conversation", "prompts", "tool calls", "briefs", "their characters", "notes", "their characters"],
    table,
  );
}

/** As Claude Code would have sent them, in this checkout. */
function eventsOf(transcript: string, checkout: string): [event: string, input: object][] {
  const events: [string, object][] = [["SessionStart", { source: "startup" }]];
  const calls = new Map<string | undefined, object>();
  const messages = messagesIn(transcript).filter(({ isSidechain, isMeta }) => !isSidechain && !isMeta);
  const root = messages.find(({ cwd }) => cwd)?.cwd ?? checkout;
  for (const { type, isCompactSummary, message: { content = "" } = {} } of messages) {
    if (isCompactSummary) events.push(["SessionStart", { source: "compact" }]);
    else if (type === "user" && textIn(content))
      events.push(["UserPromptSubmit", { prompt: textIn(content) }]);
    for (const block of typeof content === "string" ? ([] as Block[]) : content) {
      if (block.type === "tool_use") {
        const tool_input = JSON.parse(JSON.stringify(block.input).replaceAll(root, checkout));
        calls.set(block.id, { tool_name: block.name, tool_input });
        events.push(["PreToolUse", calls.get(block.id) as object]);
      }
      const call = block.type === "tool_result" && calls.get(block.tool_use_id);
      if (call)
        events.push(
          block.is_error
            ? ["PostToolUseFailure", { ...call, error: textIn(block.content) }]
            : ["PostToolUse", call],
        );
    }
  }
  return events;
}
