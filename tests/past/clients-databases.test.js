import { describe, expect, test } from "bun:test";
import { rmSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { databaseFinder } from "../../src/past/clients/database.ts";
import { Unreadable } from "../../src/past/clients/index.ts";
import { readFiles } from "../support/inkwell.js";
import { repository } from "../support/repositories.js";
import {
  changeDatabase,
  DATABASES,
  finderOf,
  holdOpen,
  readAll,
  saidIn,
  useHome,
  writeOpencode,
  writeOpencode2,
} from "./transcripts.js";

const TALK = [
  ["person", "Which port?"],
  ["agent", "It is 5433."],
];
const TABLES = {
  1: { sessions: "session", text: "part SET time_updated = time_updated + 1, data = replace(data" },
  2: {
    sessions: "session_v2",
    text: "session_message SET time_updated = time_updated + 1, data = replace(data",
  },
  editor: { text: "cursorDiskKV SET value = replace(value" },
};

describe.each(DATABASES)("the database of %s (%s)", (client, version, write) => {
  const { sessions, text } = TABLES[version];
  const correction = `UPDATE ${text}, '5433', '6543')`;

  function withOneConversation() {
    const [home, app] = [useHome(), repository("app")];
    return { home, app, find: finderOf(client, app), ...write(home, app, TALK) };
  }

  test("is read up to date and left as it is, while its client runs and after a crash", async () => {
    const { home, app, path, find } = withOneConversation();
    const [{ stamp }] = find();
    const kill = await holdOpen(path, correction);
    const expectUpToDate = async (transcripts) => {
      const before = readFiles(home, "latin1");
      expect(transcripts()[0].stamp).not.toBe(stamp);
      expect(saidIn(await transcripts()[0].read())[1]).toEqual(["agent", "It is 6543."]);
      expect(readFiles(home, "latin1")).toEqual(before);
    };
    await expectUpToDate(find);
    await kill();
    await expectUpToDate(finderOf(client, app));
  });

  test("a stamp changes only with its conversation, and a deleted one vanishes", () => {
    const { home, app, path, session, find } = withOneConversation();
    const stampOf = () => find().find(({ key }) => key.endsWith(session))?.stamp;
    const first = stampOf();
    write(home, app, TALK);
    const [elsewhere, deletion] = sessions
      ? [`UPDATE ${sessions} SET time_updated = 1`, `DELETE FROM ${sessions} WHERE id = '${session}'`]
      : [
          "REPLACE INTO cursorDiskKV SELECT key, json_set(value, '$.hasUnreadMessages', 1) FROM cursorDiskKV",
          `UPDATE cursorDiskKV SET value = NULL WHERE key = 'composerData:${session}'`,
        ];
    changeDatabase(path, (db) => db.exec(elsewhere));
    expect(stampOf()).toBe(first);
    write(home, app, [...TALK, ["person", "Thanks."]], { session });
    expect(stampOf()).not.toBe(first);
    changeDatabase(path, (db) => db.exec(deletion));
    expect([stampOf(), find().length]).toEqual([undefined, 1]);
  });

  test("while it is locked, the last list stands", async () => {
    const { app, path, find } = withOneConversation();
    const listed = find();
    const kill = await holdOpen(path, `PRAGMA journal_mode = DELETE; BEGIN EXCLUSIVE; ${correction}`);
    expect(find()).toEqual(listed);
    await expect(listed[0].read()).rejects.toThrow(Unreadable);
    const late = finderOf(client, app);
    expect(late()).toMatchObject([{ key: path }]);
    await expect(late()[0].read()).rejects.toThrow("locked");
    await kill();
    changeDatabase(path, () => {});
    expect((await readAll(late())).map(saidIn)).toEqual([TALK]);
  });

  test.each([
    ["no database", (path) => writeFileSync(path, "text ".repeat(1000))],
    ["cut short", (path) => truncateSync(path, 5000)],
    [
      "of another schema",
      (path) => rmSync(path) ?? changeDatabase(path, (db) => db.exec("CREATE TABLE chats (id)")),
    ],
  ])("a file that is %s is one unreadable transcript", async (_, damage) => {
    const { path, find } = withOneConversation();
    find();
    damage(path);
    expect(find()).toMatchObject([{ key: path, path }]);
    await expect(find()[0].read()).rejects.toThrow(Unreadable);
  });
});

test("a database is queried again only when it or its -wal has changed", async () => {
  const { path } = writeOpencode(useHome(), "/app", TALK);
  let queries = 0;
  const find = databaseFinder(() => {
    queries++;
    return [];
  });
  const queriesAfterTwoCalls = (file) => {
    utimesSync(file, 1000, 1000);
    for (const _ of [1, 2]) find(path);
    return queries;
  };
  expect(queriesAfterTwoCalls(path)).toBe(1);
  await holdOpen(path, "DELETE FROM part");
  expect(queriesAfterTwoCalls(`${path}-wal`)).toBe(2);
});

test("what was read without a lock while the client wrote does not count", async () => {
  const home = useHome();
  const { path } = writeOpencode(home, "/app", TALK);
  const [transcript] = databaseFinder(() => {
    utimesSync(path, 1000, 1000);
    return [];
  })(path);
  await expect(transcript.read()).rejects.toThrow("locked");
});

test("OpenCode's subagents are left out", async () => {
  for (const [, , write] of DATABASES.slice(0, 2)) {
    const [home, app] = [useHome(), repository("app")];
    write(home, app, TALK, { parent: "ses_1" });
    expect(finderOf("opencode", app)()).toEqual([]);
  }
});

test("where OpenCode 2 has copied the sessions of version 1, the later of each counts, and a deleted copy is gone", async () => {
  const [home, app] = [useHome(), repository("app")];
  const write = (writer, session, time) =>
    writer(home, app, [["person", `${session} ${time}`]], { session, time });
  for (const session of ["copied", "deleted"]) write(writeOpencode, session, 1);
  for (const session of ["copied", "resumed in 1", "resumed in 2"]) write(writeOpencode2, session, 4);
  write(writeOpencode, "resumed in 1", 5);
  write(writeOpencode, "resumed in 2", 3);
  const { path } = write(writeOpencode, "new in 1", 6);
  changeDatabase(path, (db) =>
    db.exec("CREATE TABLE kv AS SELECT 'migration.v1-v2' AS key, 2 AS time_created"),
  );
  const texts = (await readAll(finderOf("opencode", app)())).flatMap(saidIn).map(([, text]) => text);
  expect(texts.sort()).toEqual(["copied 4", "new in 1 6", "resumed in 1 5", "resumed in 2 4"]);
});

test("OpenCode 2 may keep the parts of a reply in a table of their own", async () => {
  const [home, app] = [useHome(), repository("app")];
  const { path } = writeOpencode2(home, app, TALK);
  changeDatabase(path, (db) =>
    db.exec(`CREATE TABLE session_part AS
      SELECT id AS message_id, 0 AS ordinal, data -> '$.content[0]' AS data FROM session_message WHERE type = 'assistant';
      UPDATE session_message SET data = json_replace(data, '$.content', json('[]'))`),
  );
  expect((await readAll(finderOf("opencode", app)())).map(saidIn)).toEqual([TALK]);
});
