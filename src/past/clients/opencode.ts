import { homedir } from "node:os";
import { join, resolve } from "node:path";
import type { DatabaseSync } from "node:sqlite";
import { sha256 } from "../../base/hash.ts";
import type { Repository } from "../repository.ts";
import type { Client, Message } from "./client.ts";
import { databaseFinder, type Stored } from "./database.ts";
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

/** The kinds of message in version 2 that hold nobody's words. */
const BOOKKEEPING = new Set(
  "synthetic system idle compaction shell skill agent-switched model-switched location-switched".split(" "),
);
const REFUSAL = /^(?:Error: )?The user rejected permission .*? with the following feedback: ([\s\S]*)/;

/** Each version's table of sessions, the table that changes as they go on, and its reader. */
const VERSION_1 = { sessions: "session", content: "part", read: readVersion1 };
const VERSION_2 = { sessions: "session_v2", content: "session_message", read: readVersion2 };

const hasTable = (db: DatabaseSync, name: string) =>
  db.prepare("SELECT 1 FROM sqlite_master WHERE name = ?").get(name);

export const opencode: Client = {
  name: "opencode",
  finder(repository) {
    const find = databaseFinder((db) => allSessionsIn(db, repository));
    return () => {
      // It uses these folders on macOS and Windows too.
      const data = process.env.XDG_DATA_HOME || join(homedir(), ".local", "share");
      return find(resolve(data, "opencode", process.env.OPENCODE_DB || "opencode.db"));
    };
  },
};

/**
 * Version 2 copies the sessions of version 1 once, and leaves their rows even when it deletes a copy. Such a row counts
 * only if version 1 has written to it since.
 */
function allSessionsIn(db: DatabaseSync, repository: Repository): Stored[] {
  if (!hasTable(db, VERSION_2.sessions)) return sessionsIn(db, repository, VERSION_1);
  const copied =
    hasTable(db, "kv") && db.prepare("SELECT time_created FROM kv WHERE key = 'migration.v1-v2'").get();
  const since = timeIn(objectIn(copied).time_created) ?? 0;
  const older = hasTable(db, VERSION_1.sessions) ? sessionsIn(db, repository, VERSION_1) : [];
  const both = [
    ...older.filter(({ modified }) => modified > since),
    ...sessionsIn(db, repository, VERSION_2),
  ];
  return [...new Map(both.sort((a, b) => a.modified - b.modified).map((one) => [one.session, one])).values()];
}

function sessionsIn(
  db: DatabaseSync,
  repository: Repository,
  { sessions, content, read }: typeof VERSION_1,
): Stored[] {
  const state = db.prepare(
    `SELECT count(*) AS count, total(time_updated) AS total, max(time_updated) AS latest FROM ${content} WHERE session_id = ?`,
  );
  return db
    .prepare(`SELECT id, directory FROM ${sessions} WHERE parent_id IS NULL`)
    .all()
    .filter(({ directory }) => repository.has(textIn(directory)))
    .flatMap(({ id }) => {
      const session = textIn(id);
      const { count, total, latest } = objectIn(state.get(session));
      if (!count) return [];
      return {
        session,
        stamp: `${count} ${total}`,
        modified: timeIn(latest) ?? 0,
        read: (db) => read(db, session),
      };
    });
}

function readVersion1(db: DatabaseSync, session: string): ReturnType<Stored["read"]> {
  const partsOf = db.prepare("SELECT data FROM part WHERE message_id = ? ORDER BY id");
  const rows = db
    .prepare("SELECT id, data FROM message WHERE session_id = ? ORDER BY time_created, id")
    .all(session);
  let skipped = 0;
  const messages = rows.flatMap(({ id, data }) => {
    const message = recordIn(data) ?? {};
    const parts = partsOf.all(textIn(id)).map((part) => recordIn(part.data));
    const isKnown = message.role === "user" || message.role === "assistant";
    skipped += isKnown ? parts.filter((part) => !part).length : 1;
    // A person's message has a `summary` too, which is an object.
    if (!isKnown || message.summary === true) return [];
    return messagesIn(message, message.role === "user" ? "person" : "agent", parts.map(objectIn));
  });
  return { messages, skipped };
}

function readVersion2(db: DatabaseSync, session: string): ReturnType<Stored["read"]> {
  const rows = db.prepare("SELECT id, type, data FROM session_message WHERE session_id = ? ORDER BY seq");
  // Where a reply has rows in this table, they stand for its `content`.
  const partsOf =
    hasTable(db, "session_part") &&
    db.prepare("SELECT data FROM session_part WHERE message_id = ? ORDER BY ordinal");
  const messages: Message[] = [];
  let skipped = 0;
  for (const { id, type, data } of rows.iterate(session)) {
    const message = recordIn(data);
    if (message && type === "user") messages.push(...messagesIn(message, "person", blocksIn(message.text)));
    else if (message && type === "assistant") {
      const parts = partsOf?.all(textIn(id)).map((part) => recordIn(part.data));
      messages.push(...messagesIn(message, "agent", blocksIn(parts?.length ? parts : message.content)));
    } else if (!BOOKKEEPING.has(textIn(type))) skipped++;
  }
  return { messages, skipped };
}

function messagesIn(message: JsonRecord, author: Message["by"], parts: JsonRecord[]): Message[] {
  const time = timeIn(objectIn(message.time).created);
  return parts.flatMap((part, index) => {
    const isProse = part.type === "text" && !part.synthetic && !part.ignored;
    const text = isProse ? textIn(part.text) : part.type === "tool" ? personsWordsIn(part) : "";
    if (!text.trim()) return [];
    // A fork's copies get new ids, but keep their times.
    return {
      by: isProse ? author : "person",
      text,
      time,
      id: time ? sha256(`${time} ${index} ${text}`) : undefined,
    };
  });
}

function personsWordsIn({ tool, name = tool, state }: JsonRecord): string {
  const { input, metadata, error } = objectIn(state);
  if (error) return refusalIn(error);
  if (name !== "question") return "";
  const answers = listIn(objectIn(metadata).answers);
  return paragraphs(
    listIn(objectIn(input).questions).map((asked, index) =>
      answerTo(objectIn(asked).question, answers[index]),
    ),
  );
}

function refusalIn(error: unknown): string {
  const { type, message = error } = objectIn(error);
  const text = textIn(message);
  // Version 2 has the words alone, and the same type where a rule refused.
  const isBare =
    type === "permission.rejected" && !/^(?:Permission denied: |The user rejected permission )/.test(text);
  return isBare ? text : (REFUSAL.exec(text)?.[1] ?? "");
}
