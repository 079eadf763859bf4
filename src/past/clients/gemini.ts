import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { basename, join } from "node:path";
import { namesIn, readText, statOf } from "../../base/files.ts";
import { isUuid, sha256 } from "../../base/hash.ts";
import { type Client, type Message, type Reading, Unreadable } from "./client.ts";
import { fileTranscript, jsonLinesTranscript, type Parser, refuseIfTooLarge } from "./json-lines.ts";
import {
  answerTo,
  blocksIn,
  type JsonRecord,
  listIn,
  objectIn,
  paragraphs,
  recordIn,
  textIn,
  timeIn,
} from "./records.ts";

const SESSION = /^session-.*\.jsonl?$/;
/** Older versions name a project's folder by the hash of its path, and have no `.project_root`. */
const HASH = /^[0-9a-f]{64}$/;
const NOTICES = new Set(["info", "warning", "error"]);
/** What the client sends in the person's name. */
const BY_CLIENT =
  /^(?:\[?System: |I ran the following shell command:|This is the Gemini CLI\. We are setting up)/;
const INTERRUPTED = "[The previous response was interrupted before it completed.]";
const REFERENCED_FILES = /\s*--- Content from referenced files ---[\s\S]*/;
const SUMMARY = /^\s*(?:(?:<scratchpad>[\s\S]*)?<state_snapshot>|### \[System Note: )/;
const REFUSAL = /^Plan rejected\. User feedback: ([\s\S]*?)(?:\n\nThe plan is stored at: [\s\S]*)?$/;

export const gemini: Client = {
  name: "gemini",
  finder(repository) {
    const ruledOut = new Set<string>();
    const isOurs = (project: string) => {
      const root = ruledOut.has(project) ? undefined : readText(join(project, ".project_root"))?.trim();
      if (root && repository.has(root)) return true;
      if (root || HASH.test(basename(project))) ruledOut.add(project);
      return false;
    };
    return () => {
      const home = process.env.GEMINI_CLI_HOME || homedir();
      // In its sandbox on macOS it uses the second.
      const [usual, sandboxed] = [join(home, ".gemini", "tmp"), join(home, ".cache", ".gemini", "tmp")];
      const older = repository.worktrees.map((path) => join(usual, sha256(path)));
      const current = [usual, sandboxed].flatMap((folder) =>
        namesIn(folder).map((name) => join(folder, name)),
      );
      const paths = [...older, ...current.filter(isOurs)]
        .map((project) => join(project, "chats"))
        .flatMap((chats) => namesIn(chats).flatMap((name) => (SESSION.test(name) ? join(chats, name) : [])));
      // It copies a conversation to the newer kind of folder, and to a `.jsonl` file once that is resumed.
      const newest = new Map(paths.map((path) => [basename(path), path]));
      return [...newest].flatMap(([name, path]) => {
        if (name.endsWith(".jsonl")) return jsonLinesTranscript(path, parser);
        return newest.has(`${name}l`) ? [] : fileTranscript(path, () => readWhole(path));
      });
    };
  },
};

async function readWhole(path: string): Promise<Reading> {
  refuseIfTooLarge(statOf(path)?.size ?? 0);
  const { messages, ...metadata } = recordIn(await readFile(path)) ?? {};
  if (!Array.isArray(messages)) throw new Unreadable("it is not a conversation of Gemini CLI");
  const { take, result } = parser();
  const skipped = [metadata, ...messages].filter((record) => !take(objectIn(record))).length;
  return { ...result(), skipped };
}

function parser(): Parser {
  /** What each record says, by its id. A record comes again as it grows, and keeps its place. */
  const said = new Map<string, Message[]>();
  let metadata: JsonRecord = {};
  /** After a summary come copies of the latest messages with new ids, up to the next record that is no message. */
  let isRepeating = false;

  const takeMessage = (record: JsonRecord) => {
    const id = textIn(record.id);
    if (record.type !== "user" && record.type !== "gemini") return NOTICES.has(textIn(record.type));
    isRepeating ||= record.type === "user" && SUMMARY.test(textOf(record.content));
    const time = timeIn(record.timestamp);
    const messages = spokenIn(record)
      .map((spoken, index) => ({ ...spoken, time, id: isUuid(id) ? `${id} ${index}` : undefined }))
      .filter(({ text }) => text.trim());
    said.set(id, isRepeating ? [] : messages);
    return true;
  };

  return {
    take(record) {
      if (textIn(record.id)) return takeMessage(record);
      if (typeof record.$rewindTo === "string") {
        const ids = [...said.keys()];
        if (said.has(record.$rewindTo))
          for (const id of ids.slice(ids.indexOf(record.$rewindTo))) said.delete(id);
      } else if (record.sessionId || record.$set) {
        const { messages, ...changed } = objectIn(record.$set ?? record);
        metadata = { ...metadata, ...changed };
        // Later lists, like `$patch`, are what the model is sent: shortened, and with hooks' text. What was said stands.
        if (![...said.values()].some(({ length }) => length))
          for (const message of listIn(messages)) takeMessage(objectIn(message));
      } else if (!record.$patch) return false;
      isRepeating = false;
      return true;
    },
    result: () => ({
      session: textIn(metadata.sessionId),
      messages: metadata.kind === "subagent" ? [] : [...said.values()].flat(),
    }),
  };
}

/** Content is a text, a part, or a list of either. */
function textOf(content: unknown): string {
  const parts = [content].flat().map((part) => (typeof part === "string" ? { text: part } : objectIn(part)));
  return paragraphs(parts.map(({ text, thought }: JsonRecord) => (thought ? "" : textIn(text))));
}

function spokenIn({ type, content, displayContent, toolCalls }: JsonRecord): Pick<Message, "by" | "text">[] {
  if (type === "gemini")
    return [
      { by: "agent", text: textOf(content).replace(INTERRUPTED, "") },
      { by: "person", text: paragraphs(listIn(toolCalls).map(objectIn).flatMap(personsWordsIn)) },
    ];
  // `displayContent` is what was typed, where the client has expanded that.
  const text = textOf(displayContent) || textOf(content);
  const isToolOutput = blocksIn(content).some((part) => part.functionResponse);
  return isToolOutput || BY_CLIENT.test(text)
    ? []
    : [{ by: "person", text: text.replace(REFERENCED_FILES, "") }];
}

function personsWordsIn({ name, args, result }: JsonRecord): string[] {
  const { output } = objectIn(objectIn(blocksIn(result)[0]?.functionResponse).response);
  if (name === "exit_plan_mode") return [REFUSAL.exec(textIn(output))?.[1] ?? ""];
  if (name !== "ask_user") return [];
  const answers = objectIn(recordIn(output)?.answers);
  return listIn(objectIn(args).questions).map((asked, index) =>
    answerTo(objectIn(asked).question, answers[index]),
  );
}
