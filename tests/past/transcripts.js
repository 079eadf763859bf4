// Writes conversations as each client keeps them under a home folder.
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { DatabaseSync } from "node:sqlite";
import { shortHash } from "../../src/base/hash.ts";
import { withoutWrappers } from "../../src/base/prompt-wrappers.ts";
import { CLIENTS } from "../../src/past/clients/index.ts";
import { Repository } from "../../src/past/repository.ts";
import { afterTest, tempFolder, writeFiles } from "../support/inkwell.js";

/** The variables that lead every client to `home`. */
export const homeEnv = (home) => ({
  HOME: home,
  USERPROFILE: home,
  APPDATA: join(home, "AppData/Roaming"),
  XDG_CONFIG_HOME: join(home, ".config"),
  XDG_DATA_HOME: join(home, ".local/share"),
  CLAUDE_CONFIG_DIR: join(home, ".claude"),
  CODEX_HOME: join(home, ".codex"),
  GEMINI_CLI_HOME: home,
  OPENCODE_DB: "",
  COPILOT_HOME: join(home, ".copilot"),
  CURSOR_DATA_DIR: join(home, ".cursor"),
});

export const uuid = () => crypto.randomUUID();

/** Appends a line for each record. A string is written as it is. */
export function appendLines(path, records) {
  mkdirSync(dirname(path), { recursive: true });
  const lines = records.map((record) => `${typeof record === "string" ? record : JSON.stringify(record)}\n`);
  appendFileSync(path, lines.join(""));
}

/** Runs `job` in one transaction on a database in WAL mode, and closes it. */
export function changeDatabase(path, job) {
  mkdirSync(dirname(path), { recursive: true });
  const db = new DatabaseSync(path);
  try {
    db.exec("PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; BEGIN");
    job(db);
    db.exec("COMMIT");
  } finally {
    db.close();
  }
}

/** Another process that runs `sql`, and keeps the database open. Resolves to the function that kills it. */
export async function holdOpen(path, sql) {
  const script = `const db = new (require("node:sqlite").DatabaseSync)(${JSON.stringify(path)});
    db.exec(${JSON.stringify(sql)}); console.log("open"); setInterval(() => db, 1000);`;
  const child = Bun.spawn([process.execPath, "-e", script], { stderr: "inherit" });
  const kill = () => child.kill("SIGKILL") ?? child.exited;
  afterTest(kill);
  if ((await child.stdout.getReader().read()).done) throw new Error(`SQLite refused: ${sql}`);
  return kill;
}

const stored = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const iso = (time) => new Date(time).toISOString();
let conversations = 0;

/**
 * Makes a writer, `(home, folder, [["person", "…"], ["agent", "…"]], { session, time })`, which returns
 * `{ session, path }`. The messages are a second apart. An item that is no such pair is written as a record of its own.
 */
const writer =
  (message, write) =>
  (
    home,
    folder,
    items,
    { session = uuid(), time = Date.UTC(2026, 5, 1) + conversations++ * 60_000, ...more } = {},
  ) => {
    const records = items.flatMap((item, index) =>
      Array.isArray(item)
        ? message({
            isPerson: item[0] === "person",
            text: item[1],
            time: time + index * 1000,
            folder,
            session,
          })
        : [item],
    );
    return { session, path: write({ home, folder, session, time, records, ...more }) };
  };

const lines = (path, records) => {
  appendLines(path, records);
  return path;
};

export const writeClaudeCode = writer(
  ({ isPerson, text, time, folder, session }) => ({
    type: isPerson ? "user" : "assistant",
    uuid: uuid(),
    sessionId: session,
    cwd: folder,
    timestamp: iso(time),
    message: isPerson
      ? { role: "user", content: text }
      : { role: "assistant", content: [{ type: "text", text }] },
  }),
  ({ home, folder, session, records }) =>
    lines(join(home, ".claude/projects", folder.replace(/[^A-Za-z0-9]/g, "-"), `${session}.jsonl`), records),
);

export const writeCodex = writer(
  ({ isPerson, text, time }) => {
    const line = (type, payload) => ({ timestamp: iso(time), type, payload });
    const item = isPerson
      ? { type: "UserMessage", content: [{ type: "text", text }] }
      : { type: "AgentMessage", content: [{ type: "Text", text }] };
    const content = [{ type: isPerson ? "input_text" : "output_text", text }];
    return [
      ...(isPerson ? [line("event_msg", { type: "task_started", turn_id: uuid() })] : []),
      line("response_item", { type: "message", role: isPerson ? "user" : "assistant", content }),
      line("event_msg", { type: "item_completed", item }),
    ];
  },
  ({ home, folder, session, time, records, meta }) => {
    const payload = { id: session, session_id: session, cwd: folder, source: "cli", ...meta };
    const path = join(home, ".codex/sessions/2026/06/01", `rollout-2026-06-01T00-00-00-${session}.jsonl`);
    return lines(path, [{ timestamp: iso(time), type: "session_meta", payload }, ...records]);
  },
);

export const writeGemini = writer(
  ({ isPerson, text, time }) => [
    {
      id: uuid(),
      timestamp: iso(time),
      type: isPerson ? "user" : "gemini",
      content: isPerson ? [{ text }] : text,
    },
    { $set: { lastUpdated: iso(time) } },
  ],
  ({ home, folder, session, records, meta }) => {
    const project = join(home, ".gemini/tmp", `project-${shortHash(folder)}`);
    writeFiles(project, { ".project_root": folder });
    const path = join(project, "chats", `session-2026-06-01T00-00-${session}.jsonl`);
    return lines(path, [{ sessionId: session, projectHash: "0", kind: "main", ...meta }, ...records]);
  },
);

export const writeCopilot = writer(
  ({ isPerson, text, time }) => ({
    type: isPerson ? "user.message" : "assistant.message",
    id: uuid(),
    timestamp: iso(time),
    data: { content: text },
  }),
  ({ home, folder, session, records, meta }) =>
    lines(join(home, ".copilot/session-state", session, "events.jsonl"), [
      { type: "session.start", id: uuid(), data: { sessionId: session, context: { cwd: folder, ...meta } } },
      ...records,
    ]),
);

export const cursorName = (folder) => folder.replace(/[^A-Za-z0-9]+/g, "-").replace(/^-|-$/g, "");

/** Its files have no times. */
export const writeCursor = writer(
  ({ isPerson, text }) => ({
    role: isPerson ? "user" : "assistant",
    message: { content: [{ type: "text", text: isPerson ? `<user_query>\n${text}\n</user_query>` : text }] },
  }),
  ({ home, folder, session, records }) =>
    lines(
      join(home, ".cursor/projects", cursorName(folder), "agent-transcripts", session, `${session}.jsonl`),
      records,
    ),
);

const APPLICATIONS = { darwin: "Library/Application Support", win32: "AppData/Roaming" };

/** A record is a bubble. */
export const writeCursorEditor = writer(
  ({ isPerson, text, time }) => ({ type: isPerson ? 1 : 2, text, createdAt: iso(time) }),
  ({ home, folder, session, time, records, meta }) => {
    const path = join(
      home,
      APPLICATIONS[process.platform] ?? ".config",
      "Cursor/User/globalStorage/state.vscdb",
    );
    changeDatabase(path, (db) => {
      db.exec("CREATE TABLE IF NOT EXISTS cursorDiskKV (key TEXT UNIQUE ON CONFLICT REPLACE, value BLOB)");
      const insert = db.prepare("INSERT INTO cursorDiskKV VALUES (?, ?)");
      const headers = records.map((record) => {
        const bubbleId = uuid();
        insert.run(`bubbleId:${session}:${bubbleId}`, stored(record));
        return { bubbleId, type: record?.type };
      });
      const workspaceIdentifier = { uri: { scheme: "file", fsPath: folder } };
      const composer = {
        createdAt: time,
        workspaceIdentifier,
        fullConversationHeadersOnly: headers,
        ...meta,
      };
      insert.run(`composerData:${session}`, stored(composer));
    });
    return path;
  },
);

/** Writes a session, or adds to it. `add` gets each record, an id that sorts, and a time. */
const opencodeSession =
  (table, schema, add) =>
  ({ home, folder, session, time, records, parent = null }) => {
    const path = join(home, ".local/share/opencode/opencode.db");
    changeDatabase(path, (db) => {
      db.exec(
        `CREATE TABLE IF NOT EXISTS ${table} (id PRIMARY KEY, parent_id, directory, time_updated); ${schema}`,
      );
      db.prepare(`REPLACE INTO ${table} VALUES (?, ?, ?, ?)`).run(session, parent, folder, time);
      for (const [index, record] of records.entries())
        add(db, session, record, `msg_${uuid()}`, time + index * 1000);
    });
    return path;
  };

/** Version 1. A record is a message with its `parts`. */
export const writeOpencode = writer(
  ({ isPerson, text, time }) => ({
    role: isPerson ? "user" : "assistant",
    time: { created: time },
    parts: [{ type: "text", text }],
  }),
  opencodeSession(
    "session",
    `CREATE TABLE IF NOT EXISTS message (id PRIMARY KEY, session_id, time_created, time_updated, data);
     CREATE TABLE IF NOT EXISTS part (id PRIMARY KEY, message_id, session_id, time_updated, data)`,
    (db, session, record, id, time) => {
      db.prepare("INSERT INTO message VALUES (?, ?, ?, ?, ?)").run(id, session, time, time, stored(record));
      for (const [index, part] of (Array.isArray(record?.parts) ? record.parts : []).entries())
        db.prepare("INSERT INTO part VALUES (?, ?, ?, ?, ?)").run(
          `${id}_${index}`,
          id,
          session,
          time,
          stored(part),
        );
    },
  ),
);

/** Version 2. A record is a message with its `type`. */
export const writeOpencode2 = writer(
  ({ isPerson, text, time }) => ({
    time: { created: time },
    ...(isPerson ? { type: "user", text } : { type: "assistant", content: [{ type: "text", text }] }),
  }),
  opencodeSession(
    "session_v2",
    "CREATE TABLE IF NOT EXISTS session_message (id PRIMARY KEY, session_id, type, seq, time_updated, data)",
    (db, session, record, id, time) =>
      db
        .prepare("INSERT INTO session_message VALUES (?, ?, ?, ?, ?, ?)")
        .run(id, session, stored(record?.type ?? "user"), time, time, stored(record)),
  ),
);

/** One writer for each client, by its name. */
export const WRITERS = {
  "claude-code": writeClaudeCode,
  codex: writeCodex,
  gemini: writeGemini,
  opencode: writeOpencode,
  copilot: writeCopilot,
  cursor: writeCursor,
};

/** The clients that keep their conversations in a database, each version with its writer. */
export const DATABASES = [
  ["opencode", "1", writeOpencode],
  ["opencode", "2", writeOpencode2],
  ["cursor", "editor", writeCursorEditor],
];

/** Leads this process's readers to a home until the test ends. */
export function useHome(home = tempFolder()) {
  for (const [name, value] of Object.entries(homeEnv(home))) setVariable(name, value);
  return home;
}

export function setVariable(name, value) {
  const before = process.env[name];
  process.env[name] = value;
  afterTest(() => {
    if (before === undefined) delete process.env[name];
    else process.env[name] = before;
  });
}

export const finderOf = (client, folder) =>
  CLIENTS.find(({ name }) => name === client).finder(Repository.around(folder));

export const readAll = (transcripts) => Promise.all(transcripts.map((transcript) => transcript.read()));

/** A reading's messages as the writers take them, without what `withoutWrappers` removes. */
export const saidIn = ({ messages }) =>
  messages
    .map(({ by, text }) => [by, by === "person" ? withoutWrappers(text) : text])
    .filter(([, text]) => text);
