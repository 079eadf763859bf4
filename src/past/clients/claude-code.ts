import { basename, join } from "node:path";
import { claudeFolder } from "../../base/claude-folder.ts";
import { namesIn } from "../../base/files.ts";
import type { Repository } from "../repository.ts";
import type { Client, Message } from "./client.ts";
import {
  blocksIn,
  type JsonRecord,
  jsonLinesTranscript,
  objectIn,
  type Parser,
  textIn,
  timeIn,
} from "./json-lines.ts";

/** Claude Code cuts a folder's name here, and adds a hash. */
const LONGEST_NAME = 200;
/** A name that is no encoded path was chosen by the user, and says nothing of the repository. */
const ENCODED_PATH = /^(?:-|[A-Za-z]--)/;

/** The kinds of record that hold nobody's words. */
const BOOKKEEPING = new Set(
  `system summary progress file-history-snapshot last-prompt api-request-blob custom-title ai-title tag agent-name
   agent-color agent-setting pr-link mode permission-mode worktree-state attribution-snapshot content-replacement
   saved_hook_context`.split(/\s+/),
);
const REFUSAL =
  /^The user doesn't want to proceed[\s\S]*?the user said:\s*([\s\S]*?)(?:\n\nNote: The user's next message[\s\S]*)?$/;
/** The model's own plan, which starts a new conversation in the person's name. */
const PLAN = "Implement the following plan";

export const claudeCode: Client = {
  name: "claude-code",
  finder: (repository) => () => {
    const projects = join(claudeFolder(), "projects");
    const starts = repository.worktrees.map((path) =>
      path.replace(/[^A-Za-z0-9]/g, "-").slice(0, LONGEST_NAME),
    );
    // `app-2` starts like a subfolder of `app`, so each message's own folder decides.
    return namesIn(projects)
      .filter((name) => !ENCODED_PATH.test(name) || starts.some((start) => name.startsWith(start)))
      .flatMap((folder) => namesIn(join(projects, folder)).map((name) => join(projects, folder, name)))
      .filter((path) => path.endsWith(".jsonl") && !basename(path).startsWith("agent-"))
      .flatMap((path) => jsonLinesTranscript(path, () => parser(repository, basename(path, ".jsonl"))));
  },
};

function parser(repository: Repository, session: string): Parser {
  const messages: Message[] = [];
  /** What was typed during a turn, by its text. It may come again as a prompt, which then stands for it. */
  const queued = new Map<string, Message>();
  let isOurs = false;

  const addQueued = (text: string, time?: number) => {
    if (!text || queued.has(text)) return;
    const message: Message = { by: "person", text, time, id: time ? `${time} ${text}` : undefined };
    queued.set(text, message);
    messages.push(message);
  };

  return {
    take(record) {
      const [type, time] = [textIn(record.type), timeIn(record.timestamp)];
      // A step into a folder of no repository, such as the temporary one, does not change the subject.
      const owner = repository.ownerOf(textIn(record.cwd));
      if (owner !== "none") isOurs = owner === "this";
      if (type === "queue-operation") {
        if (isOurs && record.operation === "enqueue") addQueued(proseIn(record.content), time);
      } else if (type === "attachment") {
        const attachment = objectIn(record.attachment);
        if (isOurs && attachment.type === "queued_command" && !record.isSidechain && isByPerson(attachment))
          addQueued(proseIn(attachment.prompt), time);
      } else if (type === "user" || type === "assistant") {
        const spoken = isOurs && !record.isSidechain && spokenIn(record);
        if (!spoken?.text) return true;
        const earlier = type === "user" && queued.get(spoken.text);
        if (earlier && queued.delete(spoken.text)) messages.splice(messages.lastIndexOf(earlier), 1);
        messages.push({ ...spoken, time, id: textIn(record.uuid) || undefined });
      } else return BOOKKEEPING.has(type);
      return true;
    },
    result: () => ({ session, messages }),
  };
}

function proseIn(content: unknown): string {
  return blocksIn(content)
    .flatMap((block) => (block.type === "text" ? textIn(block.text) : []))
    .join("\n\n");
}

function isByPerson({ isMeta, isCompactSummary, origin }: JsonRecord): boolean {
  return !isMeta && !isCompactSummary && (objectIn(origin).kind ?? "human") === "human";
}

function spokenIn(record: JsonRecord): Pick<Message, "by" | "text"> | undefined {
  const { content, model } = objectIn(record.message);
  const prose = proseIn(content);
  if (record.type === "assistant")
    return record.isApiErrorMessage || model === "<synthetic>" ? undefined : { by: "agent", text: prose };
  if (!isByPerson(record) || record.planContent || prose.startsWith(PLAN)) return undefined;
  const refusals = blocksIn(content)
    .filter((block) => block.type === "tool_result" && block.is_error)
    .flatMap((block) => REFUSAL.exec(proseIn(block.content))?.[1] ?? []);
  const answers = Object.entries(objectIn(objectIn(record.toolUseResult).answers)).map(
    ([question, answer]) => `${textIn(answer)} (asked: ${question})`,
  );
  return { by: "person", text: [...refusals, ...answers, prose].filter(Boolean).join("\n\n") };
}
