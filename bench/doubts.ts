// A large store of notes that name code: its first check, an agent's turn beside it, and `doctor`.
import { spawn } from "node:child_process";
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { parseArgs } from "node:util";
import { BINARY, memoryOf, StdioServer } from "../tests/harness/server.ts";
import { type CodeNote, git, makeCodeNotes } from "./doubts/code-notes.ts";
import { rebuild } from "./speed/real-text.ts";
import { cacheRandomVectors, type Note, writeNotes } from "./support/corpus.ts";
import { median, percentile, printMachine, printTable, scratchFolder, timed } from "./support/measure.ts";

const USAGE = `Usage: bun bench/doubts.ts [options] <a git repository of Go code>
  --against <name>=<executable>  an earlier build; may be repeated
  --only <part>                  stores, first-check, turn or doctor; may be repeated
  --size <n>                     the large store; by default 50000
  --patience <seconds>           how long to wait for a first check; by default 120
  --keep <folder>                keep the clone and the stores there between runs`;

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    against: { type: "string", multiple: true, default: [] },
    only: { type: "string", multiple: true, default: ["first-check", "turn", "doctor"] },
    size: { type: "string", default: "50000" },
    patience: { type: "string", default: "120" },
    keep: { type: "string" },
  },
});
if (!positionals[0]) {
  console.error(USAGE);
  process.exit(1);
}

const SMALL = 500;
const TURNS = 9;
/** Listing the stale entries, which tells whether the check is done, passes over all that are still pending. */
const SEARCHES_BETWEEN_LISTS = 4;
const [size, folder] = [Number(options.size), resolve(options.keep ?? scratchFolder())];
const builds = [["this build", BINARY], ...options.against.map((pair) => pair.split("="))].map(
  ([name = "", program = ""]) => ({ name, program: resolve(program) }),
);
type Build = (typeof builds)[number];

const [root, saved] = [join(folder, "checkout"), join(folder, `notes-${size}.json`)];
mkdirSync(folder, { recursive: true });
if (!existsSync(root)) {
  git(folder, "clone", "-q", resolve(positionals[0]), root);
  git(root, "remote", "set-url", "origin", "https://example.com/acme/code.git");
}
if (!existsSync(saved)) writeFileSync(saved, JSON.stringify(await makeCodeNotes(root, size)));
const { hub, notes } = JSON.parse(readFileSync(saved, "utf8")) as { hub: Note; notes: CodeNote[] };
const sample = notes.filter((_, i) => i % (size / SMALL) === 0);
const STORES = {
  small: sample,
  "with anchors": notes,
  "without anchors": notes.map((note) => ({ ...note, anchors: undefined })),
};
type Store = keyof typeof STORES;

/** Each build has its own copy, with its own search index. */
function dataOf({ name, program }: Build, store: Store): string {
  const data = join(folder, `${name} ${size} ${store}`.replaceAll(" ", "-"));
  if (existsSync(data)) return data;
  writeNotes(join(data, "entries"), [hub, ...STORES[store].map(({ subject: _, ...note }) => note)]);
  cacheRandomVectors(data, [hub, ...STORES[store]]);
  rebuild(program, data);
  return data;
}

/** The cache holds the verdicts. */
const envOf = (data: string) => ({ CLAUDE_PROJECT_DIR: root, XDG_CACHE_HOME: `${data}.cache` });

/** Starts a server, and searches while it checks every note. */
async function checkedServer({ program }: Build, data: string) {
  const start = performance.now();
  const server = await StdioServer.start([program, "--data-path", data], envOf(data));
  const searches: number[] = [];
  for (;;) {
    const { pending_checks = 0, total } = await server.call<Record<string, number>>("list", {
      stale: true,
      limit: 1,
    });
    const seconds = (performance.now() - start) / 1000;
    if (!pending_checks || seconds > Number(options.patience))
      return { server, seconds, pending_checks, total, searches };
    for (let i = 0; i < SEARCHES_BETWEEN_LISTS; i++) {
      const query = notes[(searches.length * 997) % size]?.title;
      searches.push(await timed(() => server.text("search", { query, mode: "keyword" })));
      await Bun.sleep(1000);
    }
  }
}

async function firstCheck(build: Build, store: Store) {
  const data = dataOf(build, store);
  rmSync(envOf(data).XDG_CACHE_HOME, { recursive: true, force: true });
  const { server, seconds, pending_checks, total = 0, searches } = await checkedServer(build, data);
  const { peak } = memoryOf(server.pid);
  await server.close();
  return [build.name, store, seconds, pending_checks, total, median(searches), percentile(searches, 1), peak];
}

async function hook({ program }: Build, data: string, event: string, input: object) {
  const start = performance.now();
  const child = spawn(program, ["hook", event, "--data-path", data], {
    env: { ...process.env, ...envOf(data) },
  });
  child.stdin.end(JSON.stringify({ cwd: root, ...input }));
  const [said, complaint] = await Promise.all([text(child.stdout), text(child.stderr)]);
  return { ms: performance.now() - start, said, gaveUp: complaint !== "" };
}

/** In a new conversation, the agent renames the function that a note is about. `Stop` must tell it of that. */
async function turn(build: Build, data: string, { title, subject }: CodeNote) {
  const file = join(root, subject.path);
  const [code, session_id] = [readFileSync(file, "utf8"), crypto.randomUUID()];
  const send = (event: string, input = {}) => hook(build, data, event, { session_id, ...input });
  const tool_input = { file_path: file, old_string: `${subject.name}(`, new_string: "renamedByTheAgent(" };
  const start = await send("SessionStart", { source: "startup" });
  const prompt = await send("UserPromptSubmit", { prompt: `Give a better name to ${title}` });
  const before = await send("PreToolUse", { tool_name: "Edit", tool_input });
  writeFileSync(file, code.replaceAll(tool_input.old_string, tool_input.new_string));
  const after = await send("PostToolUse", { tool_name: "Edit", tool_input });
  const stop = await send("Stop");
  writeFileSync(file, code);
  const hooks = [prompt, before, after, stop];
  const isTold = stop.said.includes(`\\"${subject.name}\\"`) && before.said.includes("Inkwell has notes");
  return {
    times: [start.ms, ...hooks.map(({ ms }) => ms), hooks.reduce((sum, { ms }) => sum + ms, 0)],
    isAnswered: isTold && ![start, ...hooks].some(({ gaveUp }) => gaveUp),
  };
}

/** The two stores take turns, so that a slow spell of the machine hits both. */
async function turns(build: Build) {
  const stores = [dataOf(build, "small"), dataOf(build, "with anchors")];
  const servers = await Array.fromAsync(stores, async (data) => (await checkedServer(build, data)).server);
  for (const server of servers) await server.text("search", { query: "load the model" });
  const subjects = sample.filter(
    ({ anchors, subject }) => /[a-z][A-Z]/.test(subject.name) && anchors?.[subject.name],
  );
  const results = await Array.fromAsync(subjects.slice(-TURNS), (note) =>
    Array.fromAsync(stores, (data) => turn(build, data, note)),
  );
  for (const server of servers) await server.close();
  const sides = stores.map((_, side) => {
    const own = results.flatMap((pair) => pair[side] ?? []);
    const times = own[0]?.times.map((_, i) => median(own.map((one) => one.times[i] as number))) ?? [];
    return { times, answered: own.filter(({ isAnswered }) => isAnswered).length };
  });
  if (build.program === BINARY && sides.some(({ answered }) => answered < TURNS)) process.exitCode = 1;
  return sides.map(({ times, answered }, side) => [
    build.name,
    side ? size : SMALL,
    ...times,
    (times.at(-1) as number) / (sides[0]?.times.at(-1) as number),
    `${answered} of ${TURNS}`,
  ]);
}

/** Outside the checkout, so that the time is not that of a first check. */
function doctor(build: Build, hasPairs: boolean) {
  const data = dataOf(build, "with anchors");
  if (!hasPairs) rmSync(join(data, "index/pairs.bin"), { force: true });
  const start = performance.now();
  const { success, stderr, resourceUsage } = Bun.spawnSync(
    [build.program, "doctor", "--json", "--data-path", data],
    {
      cwd: data,
    },
  );
  if (!success) throw new Error(`doctor: ${stderr}`);
  return [
    build.name,
    hasPairs ? "whole" : "without pairs",
    (performance.now() - start) / 1000,
    resourceUsage.maxRSS / 1e6,
  ];
}

printMachine();
if (options.only.includes("stores"))
  for (const build of builds) for (const store of Object.keys(STORES)) dataOf(build, store as Store);
if (options.only.includes("first-check")) {
  const rows: (string | number)[][] = [];
  for (const store of ["with anchors", "without anchors"] as const)
    for (const build of builds) rows.push(await firstCheck(build, store));
  const head = ["seconds", "still pending", "stale", "a search meanwhile, ms", "the slowest", "MB"];
  printTable(["first check", `${size} notes`, ...head], rows);
}
if (options.only.includes("turn")) {
  const head = [
    "`SessionStart`",
    "prompt",
    "before the edit",
    "after it",
    "`Stop`",
    "those four",
    "ratio",
    "answered",
  ];
  printTable(["median ms", "notes", ...head], (await Array.fromAsync(builds, turns)).flat());
}
if (options.only.includes("doctor"))
  printTable(
    ["`doctor`", "index", "seconds", "MB"],
    [doctor(builds[0] as Build, false), ...builds.map((build) => doctor(build, true))],
  );
