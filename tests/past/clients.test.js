// What holds for every client's reader, and how each finds its files.
import { describe, expect, test } from "bun:test";
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, join } from "node:path";
import { zstdCompressSync } from "node:zlib";
import { sha256 } from "../../src/base/hash.ts";
import { CAUTION, REMINDER } from "../../src/base/hook-words.ts";
import { CLIENTS, Unreadable } from "../../src/past/clients/index.ts";
import { DENO, IS_WINDOWS, ROOT, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { git, repository } from "../support/repositories.js";
import {
  appendLines,
  cursorName,
  DATABASES,
  finderOf,
  holdOpen,
  homeEnv,
  readAll,
  saidIn,
  setVariable,
  useHome,
  WRITERS,
  writeClaudeCode,
  writeCodex,
  writeCopilot,
  writeCursor,
  writeCursorEditor,
  writeGemini,
  writeOpencode,
} from "./transcripts.js";

const ORIGIN = "https://example.com/acme/app.git";
const TALK = [
  ["person", "Why is the café's cache stale?"],
  ["agent", "Its key lacks the locale."],
];
const about = (text) => [["person", text]];
const FILES = Object.entries(WRITERS).filter(([client]) => client !== "opencode");
const FORMATS = [...FILES.map(([client, write]) => [client, "files", write]), ...DATABASES];

const textsFound = async (find) =>
  (await readAll(find()))
    .flatMap(saidIn)
    .map(([, text]) => text)
    .sort();

function checkout(folder) {
  mkdirSync(folder, { recursive: true });
  git(folder, "init", "-q");
  return folder;
}

test("every client has a writer", () => {
  expect(CLIENTS.map(({ name }) => name)).toEqual(Object.keys(WRITERS));
});

describe.each(FORMATS)("%s (%s)", (client, format, write) => {
  test("gives the session, and each message with its author and time", async () => {
    const [home, app] = [useHome(), repository("app")];
    const find = finderOf(client, app);
    expect(find()).toEqual([]);
    const { session, path } = write(home, app, TALK, { time: 1.7e12 });
    const before = readFiles(home, "latin1");
    expect(find()).toMatchObject([{ path }]);
    const [reading] = await readAll(find());
    expect(reading).toMatchObject({ session, skipped: 0 });
    expect(saidIn(reading)).toEqual(TALK);
    const times = write === writeCursor ? [undefined, undefined] : [1.7e12, 1.7e12 + 1000];
    expect(reading.messages.map(({ time }) => time)).toEqual(times);
    expect(readFiles(home, "latin1")).toEqual(before);
  });

  test("takes subfolders and worktrees, but no other repository", async () => {
    const [home, app] = [useHome(), repository("app", ORIGIN, { "src/my_lib/a.txt": "" })];
    const find = finderOf(client, app);
    const folders = {
      "ours: root": app,
      "ours: subfolder": join(app, "src/my_lib"),
      sibling: checkout(`${app}-2`),
      "sibling that is gone": `${app}-old`,
      nested: checkout(join(app, "vendor/lib")),
      parent: dirname(app),
    };
    for (const [text, folder] of Object.entries(folders)) write(home, folder, about(text));
    expect(await textsFound(find)).toEqual(["ours: root", "ours: subfolder"]);
    const worktree = join(tempFolder(), "fix");
    git(app, "worktree", "add", "-q", worktree);
    write(home, worktree, about("ours: worktree"));
    expect(await textsFound(find)).toEqual(["ours: root", "ours: subfolder", "ours: worktree"]);
  });

  test("the same words in two conversations have different keys and ids, which hold no text", async () => {
    const [home, app] = [useHome(), repository("app")];
    for (const _ of [1, 2]) write(home, app, [...TALK, ...TALK]);
    const transcripts = finderOf(client, app)();
    expect(new Set(transcripts.map(({ key }) => key)).size).toBe(2);
    const ids = (await readAll(transcripts)).flatMap(({ messages }) =>
      messages.flatMap(({ id }) => id ?? []),
    );
    expect(new Set(ids).size).toBe(write === writeCursor ? 0 : 8);
    expect(ids.join()).not.toContain("cache");
  });

  test("counts broken and unknown records, and reads on", async () => {
    const [home, app] = [useHome(), repository("app")];
    write(home, app, [TALK[0], '{"type": "user", "mess', "null", "[1]", { type: "novelty" }, TALK[1]]);
    const [reading] = await readAll(finderOf(client, app)());
    expect([saidIn(reading), reading.skipped]).toEqual([TALK, 4]);
  });

  test("leaves out what Inkwell's hooks said in the person's name", async () => {
    const [home, app] = [useHome(), repository("app")];
    const notes = `These notes match. ${CAUTION}\n\n> Port 5433 (id 1a2b)\n> Use it.`;
    write(home, app, [
      ["person", `${TALK[0][1]}\n\n${notes}`],
      TALK[1],
      ["person", `${REMINDER}\n\n${notes}`],
    ]);
    expect((await readAll(finderOf(client, app)())).map(saidIn)).toEqual([TALK]);
  });

  if (format !== "files") return;

  test("takes a byte order mark and CRLF", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { path } = write(home, app, TALK);
    writeFileSync(path, `\uFEFF${readFileSync(path, "utf8").replaceAll("\n", "\r\n\r\n")}`);
    const [reading] = await readAll(finderOf(client, app)());
    expect([saidIn(reading), reading.skipped]).toEqual([TALK, 0]);
  });

  test("finds a file that was half written at first, and resumes one that has grown", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { path } = write(home, app, [...TALK, ["person", "Fix it."]]);
    const whole = readFileSync(path);
    const find = finderOf(client, app);
    writeFileSync(path, whole.subarray(0, 20));
    expect(await textsFound(find)).toEqual([]);
    const cut = whole.lastIndexOf("\n", whole.indexOf("Fix it.")) + 1;
    writeFileSync(path, whole.subarray(0, cut));
    const [early] = find();
    const first = await early.read();
    appendFileSync(path, whole.subarray(cut));
    expect(find()[0].stamp).not.toBe(early.stamp);
    expect((await first.resume()).messages).toEqual((await find()[0].read()).messages);
    expect(saidIn(first)).toEqual(TALK);
    rmSync(path);
    expect(find()).toEqual([]);
  });
});

test.each([
  ["Bun", [process.execPath]],
  ["Deno", DENO.slice(0, -1)],
])(
  "under %s, with no variable set, all is read from the home folder and left as it was",
  async (_, command) => {
    const [home, app] = [
      join(tempFolder(), "a #?%é home".replace("?", IS_WINDOWS ? "" : "?")),
      repository("app"),
    ];
    for (const write of [...Object.values(WRITERS), writeCursorEditor]) write(home, app, TALK);
    const { path } = writeCodex(home, app, TALK, { meta: { instructions: noise() } });
    compress(path);
    rmSync(path);
    const before = readFiles(home, "latin1");
    const script = join(tempFolder(), "read.ts");
    const from = (file) => JSON.stringify(Bun.pathToFileURL(join(ROOT, "src/past", file)).href);
    writeFileSync(
      script,
      `import { CLIENTS, Unreadable } from ${from("clients/index.ts")};
    import { Repository } from ${from("repository.ts")};
    for (const { name, finder } of CLIENTS)
      for (const { read } of finder(Repository.around("."))())
        console.log(name, await read().then(({ messages }) => String(messages.length), (error) => String(error instanceof Unreadable)));`,
    );
    const unset = Object.fromEntries(Object.keys(homeEnv(home)).map((name) => [name, undefined]));
    const caches = { DENO_DIR: tempFolder(), BUN_RUNTIME_TRANSPILER_CACHE_PATH: "0" };
    const lines = async () => {
      const env = { ...unset, ...caches, HOME: home, USERPROFILE: home };
      const { stdout, stderr } = await run([script], { command, cwd: app, env });
      return (stdout + stderr).trim().split("\n");
    };
    const clients = "claude-code codex codex gemini opencode copilot cursor cursor".split(" ");
    expect(await lines()).toEqual(clients.map((name) => `${name} 2`));
    expect(readFiles(home, "latin1")).toEqual(before);
    const database = join(home, ".local/share/opencode/opencode.db");
    const kill = await holdOpen(database, "DELETE FROM part WHERE rowid = 1");
    expect(await lines()).toContain("opencode 1");
    await kill();
    rmSync(`${database}-wal`);
    writeFileSync(database, "not a database ".repeat(100));
    expect(await lines()).toContain("opencode true");
  },
);

/** Text that does not compress, and is longer than what is read at first. */
const noise = () => crypto.getRandomValues(Buffer.alloc(60_000)).toString("hex").repeat(2);
const compress = (path) => writeFileSync(`${path}.zst`, zstdCompressSync(readFileSync(path)));

describe.each([
  ["codex", writeCodex, (url) => ({ git: { repository_url: url } })],
  [
    "copilot",
    writeCopilot,
    (url) => ({ repositoryHost: "example.com", repository: new URL(url).pathname.slice(1) }),
  ],
])("%s's first line", (client, write, metaFor) => {
  test("tells by its remote whose a folder was that is gone", async () => {
    const [home, app] = [useHome(), repository("app", ORIGIN)];
    write(home, `${app}-fix`, about("ours"), { meta: metaFor(ORIGIN) });
    write(home, `${app}-lib`, about("other"), { meta: metaFor("https://example.com/acme/lib") });
    expect(await textsFound(finderOf(client, app))).toEqual(["ours"]);
  });

  test("rules another repository's conversation out once", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { path } = write(home, repository("lib"), TALK, { meta: { instructions: noise() } });
    const find = finderOf(client, app);
    expect(find()).toEqual([]);
    renameSync(write(home, app, TALK, { meta: { instructions: noise() } }).path, path);
    expect([find().length, finderOf(client, app)().length]).toEqual([0, 1]);
  });
});

describe("Codex's files", () => {
  test("archived and compressed ones count, and a plain twin wins", async () => {
    const [home, app] = [useHome(), repository("app")];
    const [archived, compressed, twin] = ["archived", "compressed", "twin"].map(
      (text) => writeCodex(home, app, about(text)).path,
    );
    cpSync(archived, join(home, ".codex/archived_sessions", basename(archived)));
    for (const path of [compressed, twin]) compress(path);
    for (const path of [archived, compressed]) rmSync(path);
    appendLines(twin, [{ type: "event_msg", payload: { type: "user_message", message: "twin, resumed" } }]);
    expect(await textsFound(finderOf("codex", app))).toEqual([
      "archived",
      "compressed",
      "twin",
      "twin, resumed",
    ]);
  });

  test("a damaged compressed one is unreadable, or left out if it does not say whose it is", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { path } = writeCodex(home, app, TALK);
    compress(path);
    writeFileSync(path.replace(".jsonl", "-b.jsonl.zst"), "no zstd\n");
    rmSync(path);
    const transcripts = finderOf("codex", app)();
    expect(transcripts).toHaveLength(1);
    writeFileSync(`${path}.zst`, "no zstd\n");
    await expect(transcripts[0].read()).rejects.toThrow(Unreadable);
    rmSync(`${path}.zst`);
    await expect(transcripts[0].read()).rejects.toMatchObject({ code: "ENOENT" });
  });

  test("a subagent's is left out", () => {
    const [home, app] = [useHome(), repository("app")];
    writeCodex(home, app, TALK, { meta: { source: { subagent: { thread_spawn: {} } } } });
    expect(finderOf("codex", app)()).toEqual([]);
  });
});

describe("Gemini CLI's files", () => {
  const whole = (text) =>
    JSON.stringify({ sessionId: "s-1", messages: [{ id: "1", type: "user", content: text }, null] }, null, 2);

  test("older ones count, unless they were copied to a newer kind", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { path } = writeGemini(home, app, about("resumed"));
    const hashed = join(home, ".gemini/tmp", sha256(app), "chats");
    writeFiles(hashed, { "session-a.json": whole("oldest"), "session-b.json": whole("before the move") });
    writeFiles(dirname(path), {
      "session-b.json": whole("moved"),
      [basename(path).slice(0, -1)]: whole("twin"),
    });
    const find = finderOf("gemini", app);
    expect(await textsFound(find)).toEqual(["moved", "oldest", "resumed"]);
    expect(await find()[0].read()).toMatchObject({ session: "s-1", skipped: 1 });
    writeFiles(hashed, { "session-a.json": "{" });
    await expect(find()[0].read()).rejects.toThrow(Unreadable);
  });

  test("those of its sandbox count", async () => {
    const [home, app] = [useHome(), repository("app")];
    writeGemini(join(home, ".cache"), app, about("sandboxed"));
    expect(await textsFound(finderOf("gemini", app))).toEqual(["sandboxed"]);
  });

  test("a subagent's are left out", async () => {
    const [home, app] = [useHome(), repository("app")];
    writeGemini(home, app, TALK, { meta: { kind: "subagent" } });
    const { path } = writeGemini(home, app, TALK);
    cpSync(path, join(dirname(path), "parent", basename(path)));
    rmSync(path);
    expect(await textsFound(finderOf("gemini", app))).toEqual([]);
  });
});

test("Claude Code's subagents are left out, and a folder that the user named is read", async () => {
  const [home, app] = [useHome(), repository("app")];
  const { path, session } = writeClaudeCode(home, app, about("once"));
  for (const copy of ["agent-1.jsonl", `${session}/subagents/agent-2.jsonl`])
    cpSync(path, join(dirname(path), copy));
  renameSync(dirname(path), join(home, ".claude/projects/work"));
  writeClaudeCode(home, repository("lib"), about("other"));
  expect(await textsFound(finderOf("claude-code", app))).toEqual(["once"]);
});

test("OPENCODE_DB names a database by its path, or within OpenCode's folder", async () => {
  const [home, app] = [useHome(), repository("app")];
  const { path } = writeOpencode(home, app, about("moved"));
  renameSync(path, join(dirname(path), "work.db"));
  for (const name of ["work.db", join(dirname(path), "work.db")]) {
    setVariable("OPENCODE_DB", name);
    expect(await textsFound(finderOf("opencode", app))).toEqual(["moved"]);
  }
});

describe("Cursor's folders", () => {
  test.each([
    ["a subfolder like a sibling", "app", "app/2", "app-2"],
    ["a checkout like a sibling's subfolder", "app-2", "app-2", "app/2"],
    ["a subfolder like a nested repository", "app", "app/a-b", "app/a/b"],
    ["a checkout whose name is all hyphens to Cursor", "应用", "应用", "其他"],
  ])("%s is left out", (_, root, ours, other) => {
    const [home, parent] = [useHome(), tempFolder()];
    const app = checkout(join(parent, root));
    mkdirSync(join(parent, ours), { recursive: true });
    writeCursor(home, checkout(join(parent, other)), TALK);
    expect(cursorName(join(parent, ours))).toBe(cursorName(join(parent, other)));
    expect(finderOf("cursor", app)()).toEqual([]);
  });

  test.skipIf(IS_WINDOWS)("links in a circle do no harm", async () => {
    const [home, app] = [useHome(), repository("app")];
    for (const name of ["_", "__"]) symlinkSync(app, join(app, name));
    writeCursor(home, app, about("ours"));
    expect(await textsFound(finderOf("cursor", app))).toEqual(["ours"]);
  });

  test("a conversation counts once, with no subagent, in either layout", async () => {
    const [home, app] = [useHome(), repository("app")];
    const { session } = writeCursorEditor(home, app, about("editor"));
    writeCursor(home, app, about("editor's copy"), { session });
    writeCursorEditor(home, app, about("subagent"), {
      meta: { subagentInfo: { parentComposerId: session } },
    });
    const { path } = writeCursor(home, app, about("flat"));
    cpSync(path, join(dirname(path), "subagents/a.jsonl"));
    renameSync(path, `${dirname(path)}.jsonl`);
    expect(await textsFound(finderOf("cursor", app))).toEqual(["editor", "flat"]);
  });

  test("without a workspace, a message's folder tells, which may be Cursor's own", async () => {
    const [home, app, lib] = [useHome(), repository("app"), repository("lib")];
    const own = (folder) => join(home, ".cursor/projects", cursorName(folder));
    const meta = { workspaceIdentifier: undefined };
    const folders = { plain: app, own: own(app), other: lib, "other's own": own(lib), none: undefined };
    for (const [text, workspaceProjectDir] of Object.entries(folders))
      writeCursorEditor(home, "", [{ type: 1, text, workspaceProjectDir }], { meta });
    const remote = { workspaceIdentifier: { uri: { scheme: "vscode-remote", fsPath: app } } };
    writeCursorEditor(home, "", about("remote"), { meta: remote });
    const { session } = writeCursorEditor(home, "", [], { meta });
    const find = finderOf("cursor", app);
    expect(await textsFound(find)).toEqual(["own", "plain"]);
    const conversation = [{ type: 1, text: "draft, inline", workspaceProjectDir: app }];
    writeCursorEditor(home, "", [], { session, meta: { ...meta, conversation } });
    expect(await textsFound(find)).toEqual(["draft, inline", "own", "plain"]);
  });
});
