// Usage: bun bench/hooks.ts [entries = 5000] [runs = 15]
import { spawnSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { BINARY, StdioServer } from "../tests/harness/server.ts";
import { commitAll, newRepository } from "./drift/subjects.ts";
import { cacheRandomVectors, makeNotes, writeNotes } from "./support/corpus.ts";
import { median, printMachine, printTable, scratchFolder } from "./support/measure.ts";

const [size = 5000, runs = 15] = process.argv.slice(2).map(Number);
const scratch = scratchFolder();
const [data, repository] = [join(scratch, "data"), newRepository()];
const env = { XDG_CACHE_HOME: join(scratch, "cache"), INKWELL_SEARCH_FIRST: "1" };

const notes = makeNotes(size).map((note, i) => (i % 10 ? note : { ...note, resource: `src/file-${i}.ts` }));
mkdirSync(join(repository, "src"));
for (const note of notes)
  if ("resource" in note) writeFileSync(join(repository, note.resource), "export {};\n");
commitAll(repository);
writeNotes(join(data, "entries"), notes);
cacheRandomVectors(data, notes);
// The others' vectors are random, so this is the one that a prompt can match by meaning.
const answer = [
  "Staging Postgres listens on port 5433",
  "5432 belongs to the pooler.",
  "--entry-type",
  "note",
  "--force",
];
inkwell(["remember", ...answer]);
inkwell(["rebuild"]);

interface Case {
  name: string;
  event: string;
  input: object;
  /** The hook must print something, or nothing: a hook that fails is quick too. */
  speaks: boolean;
}

const edit = (file: string) => ({ tool_name: "Edit", tool_input: { file_path: join(repository, file) } });
const CASES: Case[] = [
  { name: "brief", event: "SessionStart", input: { source: "startup" }, speaks: true },
  {
    name: "a question",
    event: "UserPromptSubmit",
    input: { prompt: "Which port does staging Postgres listen on?" },
    speaks: true,
  },
  {
    name: "small talk",
    event: "UserPromptSubmit",
    input: { prompt: "Thanks, go on" },
    speaks: false,
  },
  { name: "a file with a note", event: "PreToolUse", input: edit("src/file-0.ts"), speaks: true },
  { name: "a file with none", event: "PreToolUse", input: edit("src/other.ts"), speaks: false },
  {
    name: "a command with no rule",
    event: "PreToolUse",
    input: { tool_name: "Bash", tool_input: { command: "cd web && npm test" } },
    speaks: false,
  },
  {
    name: "the gate",
    event: "PreToolUse",
    input: { tool_name: "mcp__inkwell__remember" },
    speaks: true,
  },
  { name: "nothing to report", event: "Stop", input: {}, speaks: false },
  { name: "clean-up", event: "SessionEnd", input: {}, speaks: false },
];

function inkwell(args: string[], input = "") {
  const start = performance.now();
  const { stdout, stderr, status } = spawnSync(BINARY, [...args, "--data-path", data], {
    input,
    cwd: repository,
    env: { ...process.env, ...env },
  });
  if (status !== 0 || stderr.length) throw new Error(`${args.join(" ")}: ${stderr}`);
  return { ms: performance.now() - start, spoke: stdout.length > 0 };
}

/** Each run of a hook follows one of `--version`, so that both see the same machine. */
function measure({ name, event, input, speaks }: Case) {
  const pairs = Array.from({ length: runs }, () => {
    const conversation = { session_id: crypto.randomUUID(), cwd: repository };
    if (event !== "SessionStart") inkwell(["hook", "SessionStart"], JSON.stringify(conversation));
    const base = inkwell(["--version"]).ms;
    const { ms, spoke } = inkwell(["hook", event], JSON.stringify({ ...conversation, ...input }));
    if (spoke !== speaks) throw new Error(`${event} (${name}) ${spoke ? "spoke" : "was silent"}`);
    return { base, ms };
  });
  const [base, ms] = [median(pairs.map((pair) => pair.base)), median(pairs.map((pair) => pair.ms))];
  return { base, ms, ratio: ms / base };
}

const alone = CASES.map(measure);
const server = await StdioServer.start([BINARY, "--data-path", data], env);
await server.call("search", { query: "load the model" });
const beside = CASES.map(measure);
await server.close();

printMachine();
printTable(["entries", "`--version` ms"], [[size, median([...alone, ...beside].map(({ base }) => base))]]);
printTable(
  ["hook", "server running: ms", "×", "no server: ms", "×"],
  CASES.map(({ event, name }, i) => [
    `${event}: ${name}`,
    ...[beside[i], alone[i]].flatMap((result) => (result ? [result.ms, result.ratio] : [])),
  ]),
);
