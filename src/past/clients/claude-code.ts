import { basename, join } from "node:path";
import { claudeFolder, claudeNameOf } from "../../base/client-folders.ts";
import { namesIn } from "../../base/files.ts";
import { sha256 } from "../../base/hash.ts";
import type { Repository } from "../repository.ts";
import type { Client, Message } from "./client.ts";
import { jsonLinesTranscript, type Parser } from "./json-lines.ts";
import {
  answerTo,
  blocksIn,
  type JsonRecord,
  objectIn,
  paragraphs,
  proseIn,
  textIn,
  timeIn,
} from "./records.ts";

/** Claude Code cuts a folder's name here, and adds a hash. */
const LONGEST_NAME = 200;
/** A name that is no encoded path was chosen by the user, and says nothing of the repository. */
const ENCODED_PATH = /^(?:-|[A-Za-z]--)/;

/** The kinds of record. All but the first four hold nobody's words. */
const KNOWN = new Set(
  `user assistant attachment queue-operation
   system summary progress file-history-snapshot last-prompt api-request-blob custom-title ai-title tag agent-name
   agent-color agent-setting pr-link mode permission-mode worktree-state attribution-snapshot content-replacement
   saved_hook_context api-request api-request-route api-request-shape atis-latch isolation-latch cost-state tools-used
   file-history-delta bridge-session fork-context-ref frame-link session-owner relocated continued-in`.split(
    /\s+/,
  ),
);
const REFUSAL =
  /^The user doesn't want to proceed[\s\S]*?the user said:\s*([\s\S]*?)(?:\n\nNote: The user's next message[\s\S]*)?$/;
/** Unflagged, in the person's name: the model's plan, a hook's reason, news of a task, and a button's text. */
const BY_CLIENT =
  /^(?:Implement the following plan|Operation stopped by hook:|<(?:task|agent)-notification>|The user wants to clarify these questions)/;
/** In the queue: a slash command, which gets a record of its own when it runs, or news of a task. */
const NO_PROMPT = /^(?:\/[\w:-]+(?:\s|$)|\{"task_id")/;

export const claudeCode: Client = {
  name: "claude-code",
  finder: (repository) => () => {
    const projects = join(claudeFolder(), "projects");
    const starts = repository.worktrees.map((path) => claudeNameOf(path).slice(0, LONGEST_NAME));
    // `app-2` starts like a subfolder of `app`, so each message's own folder decides.
    return namesIn(projects)
      .filter((name) => !ENCODED_PATH.test(name) || starts.some((start) => name.startsWith(start)))
      .flatMap((folder) => namesIn(join(projects, folder)).map((name) => join(projects, folder, name)))
      .filter((path) => path.endsWith(".jsonl") && !basename(path).startsWith("agent-"))
      .flatMap((path) => jsonLinesTranscript(path, () => parser(repository, basename(path, ".jsonl"))));
  },
};

function parser(repository: Repository, session: string): Parser {
  const messages = new Set<Message>();
  /** What was typed during a turn. It may come again, alone or joined with more, and that record then stands for it. */
  const queued = new Set<Message>();
  let isOurs = false;

  const dropQueued = (text: string) => {
    for (const message of queued)
      if (`\n${text}\n`.includes(`\n${message.text}\n`) && queued.delete(message)) messages.delete(message);
  };

  const takeQueueOperation = ({ operation, content }: JsonRecord, time?: number) => {
    const text = proseIn(content).trim();
    // The person took it back to edit it.
    if (operation === "popAll") dropQueued(text);
    if (operation !== "enqueue" || !text || NO_PROMPT.test(text) || BY_CLIENT.test(text)) return;
    const message: Message = { by: "person", text, time, id: time ? sha256(`${time} ${text}`) : undefined };
    queued.add(message);
    messages.add(message);
  };

  const takeMessage = (record: JsonRecord, time?: number) => {
    if (record.type === "user") dropQueued(proseIn(objectIn(record.message).content).trim());
    const spoken = spokenIn(record);
    if (spoken?.text) messages.add({ ...spoken, time, id: textIn(record.uuid) || undefined });
  };

  return {
    take(record) {
      const [type, time] = [textIn(record.type), timeIn(record.timestamp)];
      // A step into a folder of no repository, such as the temporary one, does not change the subject.
      const owner = repository.ownerOf(textIn(record.cwd));
      if (owner !== "none") isOurs = owner === "this";
      if (isOurs && !record.isSidechain) {
        const { type: attached, prompt, ...flags } = objectIn(record.attachment);
        if (type === "queue-operation") takeQueueOperation(record, time);
        else if (type === "user" || type === "assistant") takeMessage(record, time);
        else if (attached === "queued_command")
          takeMessage({ ...flags, type: "user", uuid: record.uuid, message: { content: prompt } }, time);
      }
      return KNOWN.has(type);
    },
    result: () => ({ session, messages: [...messages] }),
  };
}

function isByPerson({ isMeta, isCompactSummary, origin, commandMode = "prompt" }: JsonRecord): boolean {
  return (
    !isMeta && !isCompactSummary && commandMode === "prompt" && (objectIn(origin).kind ?? "human") === "human"
  );
}

function spokenIn(record: JsonRecord): Pick<Message, "by" | "text"> | undefined {
  const { content, model } = objectIn(record.message);
  const prose = proseIn(content);
  if (record.type === "assistant")
    return record.isApiErrorMessage || model === "<synthetic>" ? undefined : { by: "agent", text: prose };
  if (!isByPerson(record) || record.planContent || BY_CLIENT.test(prose)) return undefined;
  const refusals = blocksIn(content)
    .filter((block) => block.type === "tool_result" && block.is_error)
    .flatMap((block) => REFUSAL.exec(proseIn(block.content))?.[1] ?? [])
    .filter((words) => !BY_CLIENT.test(words));
  const answers = Object.entries(objectIn(objectIn(record.toolUseResult).answers)).map(([question, answer]) =>
    answerTo(question, answer),
  );
  return { by: "person", text: paragraphs([...refusals, ...answers, prose]) };
}
