// The conversations of Cursor's editor, in `state.vscdb`. It calls one a composer, and a message a bubble.

import { basename, dirname } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { isUuid, shortHash } from "../../base/hash.ts";
import type { Repository } from "../repository.ts";
import type { Message } from "./client.ts";
import type { Stored } from "./database.ts";
import {
  answerTo,
  type JsonRecord,
  listIn,
  objectIn,
  paragraphs,
  recordIn,
  textIn,
  timeIn,
} from "./records.ts";

const COMPOSER = "composerData:";
const [PERSON, AGENT] = [1, 2];

/** Returns the function that lists the repository's conversations. `ourNames` picks among Cursor's names for folders. */
export function composerLister(repository: Repository, ourNames: (names: string[]) => string[]) {
  const verdicts = new Map<string, boolean | undefined>();

  /** Undefined while the conversation has yet to say where it is. */
  const isOurs = (composer: Composer): boolean | undefined => {
    const { subagentInfo, isBestOfNSubcomposer, workspaceIdentifier } = composer.data;
    if (subagentInfo || isBestOfNSubcomposer) return false;
    const { scheme = "file", fsPath } = objectIn(objectIn(workspaceIdentifier).uri);
    if (textIn(fsPath)) return scheme === "file" && repository.has(textIn(fsPath));
    let isAnswered = false;
    for (const header of composer.headers) {
      isAnswered ||= header.type === AGENT;
      const folder = header.type === AGENT ? "" : textIn(composer.bubble(header)?.workspaceProjectDir);
      if (!folder) continue;
      // It may be Cursor's own folder for the project, `.cursor/projects/<name>`.
      const isCursors =
        basename(dirname(dirname(folder))) === ".cursor" && basename(dirname(folder)) === "projects";
      return isCursors ? ourNames([basename(folder)]).length > 0 : repository.has(folder);
    }
    return isAnswered ? false : undefined;
  };

  return (db: DatabaseSync): Stored[] => {
    const composerOf = composersIn(db);
    return db
      .prepare("SELECT key FROM cursorDiskKV WHERE key > 'composerData:' AND key < 'composerData;'")
      .all()
      .map(({ key }) => textIn(key).slice(COMPOSER.length))
      .filter((session) => verdicts.get(session) !== false)
      .flatMap((session) => {
        const composer = composerOf(session);
        verdicts.set(session, verdicts.get(session) ?? isOurs(composer));
        const last = composer.headers.at(-1);
        if (!last || !verdicts.get(session)) return [];
        // The rest of its record changes with the state of the window.
        const modified = timeIn(composer.data.lastUpdatedAt) ?? timeIn(composer.data.createdAt) ?? 0;
        const state = [
          modified,
          composer.headers.map(({ bubbleId }) => bubbleId),
          spokenIn(composer.bubble(last) ?? {}),
        ];
        return {
          session,
          stamp: shortHash(JSON.stringify(state)),
          modified,
          read: (db) => read(composersIn(db)(session)),
        };
      });
  };
}

interface Composer {
  data: JsonRecord;
  /** One for each message that is shown, in order. The database keeps those that were edited away, too. */
  headers: JsonRecord[];
  bubble(header: JsonRecord): JsonRecord | undefined;
}

function composersIn(db: DatabaseSync): (session: string) => Composer {
  const select = db.prepare("SELECT value FROM cursorDiskKV WHERE key = ?");
  const recordAt = (key: string) => recordIn(select.get(key)?.value);
  return (session) => {
    const data = recordAt(COMPOSER + session) ?? {};
    // Older versions keep the messages themselves here.
    const inline = listIn(data.conversation).map(objectIn);
    if (inline.length) return { data, headers: inline, bubble: (header) => header };
    const headers = listIn(data.fullConversationHeadersOnly).map(objectIn);
    return { data, headers, bubble: ({ bubbleId }) => recordAt(`bubbleId:${session}:${textIn(bubbleId)}`) };
  };
}

function read({ headers, bubble }: Composer): ReturnType<Stored["read"]> {
  let skipped = 0;
  const messages = headers.flatMap((header) => {
    const record = bubble(header) ?? {};
    if (record.type !== PERSON && record.type !== AGENT) skipped++;
    const [id, time] = [textIn(header.bubbleId), timeIn(record.createdAt) ?? timeIn(record.timestamp)];
    return spokenIn(record)
      .filter(({ text }) => text.trim())
      .map((spoken) => ({ ...spoken, time, id: isUuid(id) ? `${id} ${spoken.by}` : undefined }));
  });
  return { messages, skipped };
}

function spokenIn(bubble: JsonRecord): Pick<Message, "by" | "text">[] {
  const text = textIn(bubble.text) || textIn(bubble.rawText);
  if (bubble.type === PERSON)
    return bubble.isSimulatedMsg || bubble.isPlanExecution ? [] : [{ by: "person", text }];
  if (bubble.type !== AGENT || bubble.isThought) return [];
  return [
    { by: "agent", text },
    { by: "person", text: answersIn(objectIn(bubble.toolFormerData)) },
  ];
}

function answersIn({ name, params, result }: JsonRecord): string {
  if (name !== "ask_question") return "";
  const answers = listIn(recordIn(result)?.answers).map(objectIn);
  const texts = listIn(recordIn(params)?.questions)
    .map(objectIn)
    .map(({ id, prompt, options }) => {
      const { selectedOptionIds, freeformText } = answers.find(({ questionId }) => questionId === id) ?? {};
      const chosen = listIn(options)
        .map(objectIn)
        .filter((option) => listIn(selectedOptionIds).includes(option.id));
      return answerTo(prompt, [...chosen.map(({ label }) => label), freeformText]);
    });
  return paragraphs(texts);
}
