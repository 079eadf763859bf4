import { expect, test } from "bun:test";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { NO_MODEL, run, tempFolder, writeFiles } from "../support/inkwell.js";

function cliOn(data) {
  return (args, options) => run(["--data-path", data, ...NO_MODEL, ...args], options);
}

test("subcommands print readable text, or with --json what the tool returns", async () => {
  const cli = cliOn(tempFolder());
  const made = await cli(
    ["remember", "Pool size", "--content", "-", "--entry-type", "note", "--tags", "db,pg"],
    { input: "--- keep it at \x1b[31m20\n" },
  );
  expect(made.stdout).toStartWith("created Pool size");
  const found = JSON.parse((await cli(["search", "pool", "size", "--json"])).stdout);
  expect(found.results).toMatchObject([
    { title: "Pool size", tags: ["db", "pg"], snippet: "--- keep it at \x1b[31m20" },
  ]);
  for (const args of [["search", "pool"], ["recall", "pool size"], ["list"], ["history"], ["brief"]]) {
    const { stdout, status } = await cli(args);
    expect([status, stdout.includes("Pool size"), stdout.includes("\x1b")]).toEqual([0, true, false]);
  }
  expect((await cli(["doctor"])).stdout).toContain("No problems found.");
  expect((await cli(["rebuild"])).stdout).toContain("entries indexed: 1");
});

test("every command has help with examples", async () => {
  const { stdout } = await run(["--help"]);
  const names = [.../Commands\n(.*?)\n\n/s.exec(stdout)[1].matchAll(/^ {2}(\S+)/gm)].map((match) => match[1]);
  expect(names).toContain("search");
  for (const name of names) expect((await run([name, "--help"])).stdout).toMatch(/Examples\n {2}inkwell /);
});

test.each([
  [["--data-pth", "x"], /no flag --data-pth; use --data-path/],
  [["serach", "x"], /no command "serach"; use search/],
  [["search"], /search needs query/],
  [["search", "x", "--limit", "many"], /limit cannot be "many"; pass a whole number/],
  [["search", "x", "--limit"], /--limit needs a value/],
  [["list", "--file-names", "short"], /--file-names cannot be "short"; pass one of slug, uuid/],
  [["list", "--entries-path", "/no/such/vault"], /does not exist/],
  [["tags", "extra"], /one argument too many/],
])("%j gets one sentence and writes nothing", async (args, words) => {
  const data = tempFolder();
  const { stdout, stderr, status } = await cliOn(data)(args);
  expect(stderr).toMatch(words);
  expect([status, stdout, stderr.trimEnd().includes("\n"), readdirSync(data)]).toEqual([1, "", false, []]);
});

test("a failure under --json is JSON", async () => {
  const { stdout, status } = await cliOn(tempFolder())(["recall", "nothing", "--json"]);
  expect([status, JSON.parse(stdout).code]).toEqual([1, "not_found"]);
});

test.each([
  ["{", /not JSON/],
  ['{"version": 2, "types": {"a": {}}}', /version must be 1/],
  [
    '{"version": 1, "types": {"a": {"membership": "always"}}}',
    /types\.a\.membership must be required, optional or none/,
  ],
  ['{"version": 1, "types": {"a": {"boddy": []}}}', /types\.a\.boddy is not a known key/],
])("the schema %s stops the start", async (schema, words) => {
  const data = tempFolder();
  writeFiles(data, { "schema.json": schema });
  const { stdout, stderr, status } = await cliOn(data)([]);
  expect(stderr).toMatch(words);
  expect([status, stdout, readdirSync(data)]).toEqual([1, "", ["schema.json"]]);
});

test("a flag beats its variable, which beats the older variable", async () => {
  const [flag, own, older] = [tempFolder(), tempFolder(), tempFolder()];
  const remember = (args, env) =>
    run(["remember", "A", "b", "--entry-type", "note", ...NO_MODEL, ...args], { env });
  await remember(["--data-path", flag], { INKWELL_DATA_PATH: own });
  await remember([], { INKWELL_DATA_PATH: own, ENGRAM_DATA_PATH: older });
  await remember([], { ENGRAM_DATA_PATH: older, INKWELL_FILE_NAMES: "uuid" });
  const names = [flag, own, older].map((data) => readdirSync(join(data, "entries")).join());
  expect(names).toEqual(
    [/^a-\w{8}\.md$/, /^a-\w{8}\.md$/, /^[\w-]{36}\.md$/].map((shape) => expect.stringMatching(shape)),
  );
});

test("the query log has a line for each search and recall", async () => {
  const data = tempFolder();
  const log = join(data, "queries.jsonl");
  const cli = (...args) => cliOn(data)([...args, "--query-log", log, "--json"]);
  const { id } = JSON.parse((await cli("remember", "Pool size", "Twenty.", "--entry-type", "note")).stdout);
  await cli("search", "pool");
  await cli("recall", id);
  const lines = readFileSync(log, "utf8")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
  expect(lines).toMatchObject([
    { tool: "search", query: "pool", results: [id] },
    { tool: "recall", id },
  ]);
});
