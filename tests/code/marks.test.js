import { expect, test } from "bun:test";
import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, marksIn, project, RETRY, stalledGit } from "../support/checkouts.js";
import { BINARY, DENO, eventually, tempFolder, writeFiles } from "../support/inkwell.js";

const FILE = "src/net/retry.ts";
const remove = (path) => (shop) => rmSync(join(shop.root, path), { recursive: true });
const replace =
  (...change) =>
  (shop) =>
    shop.replace(...change);
const move = (from, to) => (shop) => shop.git("mv", from, to);
const moveFunction = (shop) => {
  const [code] = /export function retryDelay[^}]*}/.exec(RETRY);
  shop.replace(FILE, code, 'import { retryDelay } from "./delay.ts";');
  shop.write({ "src/net/delay.ts": code });
};

async function markAfter(shop, content, change) {
  await shop.note("Note", content);
  change(shop);
  return (await shop.marks()).Note;
}

const MORE = {
  "app/(shop)/[id]/page.tsx":
    'export function json() {}\nexport function restart() {}\nget("/api/v1/users");\n',
  "requirements.txt": "requests==2.31.0\n",
  ".nvmrc": "18\n",
  "a/x.py": "def load_config():\n    return read_toml(PATH)\n",
  "b/y.py": "def load_config():\n    return {}\n",
};

test.each([
  ["See src/net/retry.ts.", remove(FILE), "gone src/net/retry.ts"],
  ["See `retry.ts`, first.", remove(FILE), "gone retry.ts"],
  ["See [it](net/retry.ts).", move(FILE, "src/backoff.ts"), "gone net/retry.ts → src/backoff.ts"],
  ["See src\\net\\retry.ts:8", remove(FILE), "gone src\\net\\retry.ts"],
  ["All of it is in src/net/.", move("src/net", "net"), "gone src/net/ → net"],
  ["The cap is at retry.ts:8.", replace(FILE, "30000", "9000"), "changed retry.ts:8"],
  ["See src/net/retry.ts#retryDelay", replace(FILE, "retryDelay", "backoff"), "gone retryDelay → backoff"],
  ["retryDelay doubles.", replace(FILE, "2 **", "3 **"), "changed retryDelay"],
  ["`retryDelay()` has a cap.", replace(FILE, "Math.min", "Math.max"), "changed retryDelay"],
  ["retryDelay in retry.ts doubles.", moveFunction, "gone retryDelay → src/net/delay.ts"],
  ["retryDelay doubles, up to 30,000.", moveFunction, undefined],
  ["All of it is in src/net/.", move("src/net", "src/http"), "gone src/net/ → src/http"],
  ["函数retryDelay最多等待一分钟。", remove(FILE), "gone retryDelay"],
  ["設定はsrc/net/retry.tsにあります。", remove(FILE), "gone src/net/retry.ts"],
  ["It is app/(shop)/[id]/page.tsx (the page).", remove("app"), "gone app/(shop)/[id]/page.tsx"],
  ["We keep package.json sorted.", remove("app"), undefined],
  ["Run `systemctl restart nginx` there.", remove("app"), undefined],
  ["GET /api/v1/users is slow.", remove("app"), "gone /api/v1/users"],
  ["We use `requests` for HTTP.", replace("requirements.txt", "requests", "httpx"), "gone requests → httpx"],
  [".nvmrc pins Node 18.", replace(".nvmrc", "18", "22"), "gone 18"],
  ["Issue 18 says why we have .nvmrc.", replace(".nvmrc", "18", "22"), undefined],
  ["retryDelay stops at 30000.", replace(FILE, "30000", "30_000"), undefined],
  [
    "load_config in a/x.py reads TOML.",
    replace("a/x.py", "load_config", "read_config"),
    "gone load_config → read_config",
  ],
  ["load_config in a/x.py reads TOML.", (shop) => shop.write({ "a/x.py": "x = 1\n" }), "gone load_config"],
  ["See retry.ts.", move(FILE, "src/retry.ts"), undefined],
  ["See [the other note](README.md).", remove("README.md"), undefined],
  [
    "db.yml has the staging pool, 20.",
    replace("config/db.yml", "5433\n  pool: 20", "20\n  pool: 30"),
    "changed 20",
  ],
  ["retryDelay doubles.", move(FILE, "src/backoff.ts"), undefined],
  ["Raise MAX_ATTEMPTS with care.", replace(FILE, "= 5", "= 7"), "changed MAX_ATTEMPTS"],
  [
    "Raise MAX_ATTEMPTS with care.",
    replace(FILE, "export const MAX", "// export const MAX"),
    "gone MAX_ATTEMPTS",
  ],
  ["Try it with --dry-run first.", replace("src/cli.py", "--dry-run", "--plan"), "gone --dry-run → --plan"],
  ["Use npm run test:e2e.", replace("package.json", "test:e2e", "e2e"), "gone test:e2e → e2e"],
  ["Use npm run build.", replace("package.json", '"tsc"', '"vite build"'), "changed build"],
  ["Dates go through moment.", replace("package.json", '"moment": "^2.29.0"', ""), "gone moment"],
  ["Dates go through moment.", replace("package.json", "2.29.0", "2.30.1"), undefined],
  [
    'On "Too many requests for this account", wait.',
    replace(FILE, "Too many requests", "Slow down"),
    "gone Too many requests for this account",
  ],
  [
    "It fails with Too many requests for this account.",
    replace(FILE, "Too many requests", "Slow down"),
    "gone Too many requests for",
  ],
  ["db.yml has the staging port, 5433.", replace("config/db.yml", "5433", "6432"), "gone 5433"],
  ["db.yml has the staging port, 5433.", replace("config/db.yml", "pool: 20", "pool: 30"), undefined],
])("%s: %#", async (content, change, expected) => {
  const shop = project(MORE);
  await shop.note("Note", content);
  expect(await shop.marks()).toEqual({});
  change(shop);
  expect((await shop.marks()).Note).toBe(expected);
  if (!expected) return;
  shop.commit();
  expect((await shop.marks()).Note).toBe(expected);
});

test.each([
  ["a.go", "func (s *Store) FlushAll(ctx Context) error {\n\treturn s.wait(30)\n}\n", "FlushAll"],
  ["a.rs", "pub fn flush_all(&self) -> Result<()> {\n    self.wait(30)\n}\n", "flush_all"],
  ["a.rb", "def flush_all\n  wait 30\nend\n", "flush_all"],
  ["A.cs", "class A\n{\n    public void FlushAll(int a)\n    {\n        Wait(30);\n    }\n}\n", "FlushAll"],
  ["A.java", "class A {\n  void flushAll() throws IOException {\n    wait(30);\n  }\n}\n", "flushAll"],
  ["a.sh", "flush_all() {\n  sleep 30\n}\n", "flush_all"],
  ["a.sql", "CREATE TABLE order_lines (\n  sku varchar(30)\n);\n", "order_lines"],
  ["Makefile", "flush-all:\n\tsleep 30\n", "make flush-all"],
  ["größe.py", "def größe_prüfen(a):\n    return a > 30\n", "größe_prüfen"],
])("in %s, a change and a removal are told apart", async (path, code, name) => {
  const shop = project({ [path]: code });
  const ref = name.split(" ").at(-1);
  await shop.note("Note", `${name} is slow.`);
  shop.replace(path, "30", "60");
  expect(await shop.marks()).toEqual({ Note: `changed ${ref}` });
  shop.write({ [path]: "\n", "CHANGELOG.md": `Removed ${ref}`, "tests/old.test.js": `${ref}()` });
  expect(await shop.marks()).toEqual({ Note: `gone ${ref}` });
});

const GO_STORE = `package store

type Store struct {
\tSkipIndex bool
\tOnClose   func(err error) error
}

type Sink interface {
\tAppendItem(item Item) error
}

const (
\tModeFast Mode = iota
\tModeSafe
)

func init() {
\tflags.Bool("dry-run", false, "write nothing")
}
`;

test.each([
  ["store.go", GO_STORE, "SkipIndex"],
  ["store.go", GO_STORE, "OnClose"],
  ["store.go", GO_STORE, "AppendItem"],
  ["store.go", GO_STORE, "ModeSafe"],
  ["doc/render.go", "package doc\n\nfunc RenderPage() {\n}\n", "RenderPage"],
  ["src/docs/routes.ts", "export function listPages() {}\n", "listPages"],
  ["mode.rs", "enum Mode {\n    Fast(u8),\n    VerySafe,\n}\n", "VerySafe"],
  ["A.cs", "class A\n{\n    public bool IsHidden { get; set; }\n}\n", "IsHidden"],
  ["$Json$Types.java", "final class $Json$Types {\n}\n", "$Json$Types"],
  ["io.py", "class _LineReader:\n    pass\n", "_LineReader"],
  ["go.mod", "module a\n\nrequire (\n\tgithub.com/acme/viper v1.2.0\n)\n", "viper"],
  ["go.mod", "module a\n\nrequire gopkg.in/yaml.v3 v3.0.1\n", "gopkg.in/yaml.v3"],
  ["pyproject.toml", "dependencies = [\n  \"colorama; os_name == 'nt'\",\n]\n", "colorama"],
  ["pyproject.toml", 'dependencies = ["anyio>=4", "httpx"]\n', "httpx"],
  ["package.json", '{"dependencies":{"@scope/left-pad":"1"}}\n', "@scope/left-pad"],
  ["requirements.txt", "uvicorn[standard] >= 0.30\n", "uvicorn"],
  ["Cargo.toml", '[dependencies]\nserde = { version = "1", features = [] }\n', "serde"],
])("what %s defines without a keyword, or depends on, is checked: %#", async (path, code, name) => {
  const shop = project({ [path]: code });
  await shop.note("Note", `Mind ${name} here.`);
  expect(await shop.marks()).toEqual({});
  shop.write({ [path]: code.replace(new RegExp(`.*${RegExp.escape(name)}.*`), "") });
  expect(await shop.marks()).toEqual({ Note: `gone ${name}` });
});

const HELPERS = Array.from(
  { length: 12 },
  (_, i) => `  const step${i} = prepare(options.part${i}, input);\n`,
).join("");
const PACK = `export function packBody(input, options) {
${HELPERS}  const threshold = options.threshold ?? 1024;
  const pattern = new RegExp(options.prefix);
  if (options.header.includes(input.name)) suggest(input.args[0]);
  return sign(input, options.method || "HS256");
}

export const fallback = "HS256";
`;
const NAMESAKES = {
  "src/pack.ts": PACK,
  "codecov.yml": "threshold: 2\n",
  "src/router.ts": "let pattern = 1;\n",
  "store.go": GO_STORE,
  ".golangci.yml": "enable:\n  - varcheck\n  - vet\n",
  Makefile: "generate:\n\tgo generate\n",
  "ci.yml": "script: make generate\n",
};

test.each([
  [
    "`threshold` in src/pack.ts is 1024.",
    replace("src/pack.ts", "1024", "2048"),
    "gone 1024, changed threshold",
  ],
  ["`threshold` in src/pack.ts is 1024.", remove("codecov.yml"), undefined],
  ["packBody builds its `pattern` without flags.", remove("src/router.ts"), undefined],
  [
    "packBody builds its `pattern` without flags.",
    replace("src/pack.ts", "pattern", "matcher"),
    "changed packBody, changed pattern",
  ],
  ["packBody falls back to 'HS256'.", replace("src/pack.ts", ' || "HS256"', ""), "changed packBody"],
  [
    "packBody tests with `includes`.",
    replace("src/pack.ts", ".includes(input.name)", ""),
    "changed packBody",
  ],
  [
    "retryDelay is unlike packBody, which suggests only for args[0].",
    replace("src/pack.ts", "input.args[0]", "...input.args"),
    "changed packBody",
  ],
  [
    "packBody suggests only for args[0].",
    replace("src/pack.ts", "input.args[0]", "...input.args"),
    "changed packBody",
  ],
  [
    "packBody tests with `includes`.",
    (shop) =>
      shop.write({
        "src/pack.ts": `${PACK.replace("options.header.includes(input.name)", "accepts(options, input)")}
function accepts(options, input) {\n  return options.header.includes(input.name);\n}\n`,
      }),
    undefined,
  ],
  [".golangci.yml enables `varcheck`.", replace(".golangci.yml", "  - varcheck\n", ""), "gone varcheck"],
  ["Run `make generate` first.", remove("ci.yml"), undefined],
  ["Pass --dry-run to store.go.", replace("store.go", '"dry-run"', '"plan"'), "gone --dry-run"],
])("inside the code that a note names: %s %#", async (content, change, expected) => {
  const shop = project(NAMESAKES);
  shop.git("rm", "-q", "src/cli.py");
  expect(await markAfter(shop, content, change)).toBe(expected);
});

const OWNERS = `import javax.persistence.Entity;

class OwnerPages {
  Owner findOwner(int id) {
    return owners.get(id);
  }

  String search() {
    return reject("not found");
  }
}
`;
const TYPED_LANGUAGES = {
  "OwnerPages.java": OWNERS,
  "Formatter.java":
    'class Formatter {\n  void parse() {\n    fail("type not found: " + store.findTypes());\n  }\n}\n',
  "OwnerStore.java": "interface OwnerStore {\n  List<Type> findTypes() throws IOException;\n}\n",
  "pool.ts": "interface Pool {\n  drain<T>(force: boolean): Promise<T>;\n}\n",
  "runner.ts":
    "class Runner {\n  async _retry<T extends (...args: any) => Promise<any>>(task: T) {\n    return task();\n  }\n}\n",
  "$Types.java": "class $Types {\n  static int resolve(int depth) {\n    return depth + 1;\n  }\n}\n",
  "build.xml": "<compile>\n  <failOnWarning>true</failOnWarning>\n  <org>acme</org>\n</compile>\n",
  "src/test/SmokeTests.java": "class SmokeTests {\n  @MockBean\n  Store store;\n}\n",
  "pom.xml": "<properties>\n  <java.version>1.8</java.version>\n</properties>\n<id>css-plugin</id>\n",
  "app.properties": "web.cache.max-age=12h\n",
  "compose.yml": "db:\n  image: mysql:5.7\n",
  "src/exit.rs":
    'enum ExitCode {\n    Success,\n    Killed,\n}\n\nfn code() {\n    match c {\n        ExitCode::Killed => 130,\n    }\n    help("When to use colors");\n}\n',
  "src/template.rs": "impl Template {\n    pub fn new() -> Self {\n        build(1)\n    }\n}\n",
  "tests/env.rs": "impl TestEnv {\n    pub fn new() -> Self {\n        build(2)\n    }\n}\n",
};

test.each([
  ["**When to use:** Cutting a release.", remove("src/exit.rs"), undefined],
  ["When to use: cutting a release.", remove("src/exit.rs"), undefined],
  ["Start with `TestEnv::new`.", remove("src/template.rs"), undefined],
  ["Start with `TestEnv::new`.", replace("tests/env.rs", "2", "3"), "changed new"],
  ["Start with `Vec::new`.", remove("src/template.rs"), undefined],
  ["`ExitCode::Killed` maps to 130.", replace("src/exit.rs", "130", "2"), "gone 130"],
  [
    "`ExitCode::Killed` is for Ctrl-C.",
    replace("src/exit.rs", "Success,", "Success,\n    Empty,"),
    undefined,
  ],
  [
    "`OwnerPages.findOwner` may give null.",
    replace("OwnerPages.java", "get(id)", "require(id)"),
    "changed findOwner",
  ],
  ["`OwnerPages.findOwner` may give null.", replace("OwnerPages.java", "reject", "refuse"), undefined],
  ['`findOwner` shows no "not found" page.', remove("Formatter.java"), undefined],
  [
    "`OwnerStore.findTypes` is slow.",
    replace("OwnerStore.java", "List<Type> findTypes() throws IOException;", ""),
    "gone findTypes",
  ],
  [
    "Import `javax.persistence`, as in OwnerPages.java.",
    replace("OwnerPages.java", "javax", "jakarta"),
    "gone javax.persistence",
  ],
  ["Call `drain()` last.", replace("pool.ts", "drain<T>(force: boolean): Promise<T>;", ""), "gone drain"],
  ["`Runner._retry` recurses.", replace("runner.ts", "_retry", "_loop"), "gone _retry → _loop"],
  ["`Runner._retry` recurses.", replace("runner.ts", "Runner", "Worker"), "gone Runner → Worker"],
  ["`$Types.resolve` is slow.", replace("$Types.java", "$Types", "Kinds"), "gone $Types → Kinds"],
  ["See Formatter.java.", replace("Formatter.java", "parse", "read"), undefined],
  ["We keep `failOnWarning` true.", replace("build.xml", "true", "false"), "changed failOnWarning"],
  ["Releases go to oss.sonatype.org.", replace("build.xml", "acme", "other"), undefined],
  ["Run `SmokeTests` first.", remove("src/test"), "gone SmokeTests"],
  [
    "Stub it with `@MockBean`.",
    replace("src/test/SmokeTests.java", "MockBean", "MockitoBean"),
    "gone MockBean → MockitoBean",
  ],
  ["`java.version` is 1.8 in pom.xml.", replace("pom.xml", "1.8", "17"), "gone 1.8, changed java.version"],
  [
    "We build with `css-plugin`.",
    replace("pom.xml", "css-plugin", "sass-plugin</id>\n<id>lint-plugin"),
    "gone css-plugin",
  ],
  ["Mind `web.cache.max-age`.", replace("app.properties", "web.", "site."), "gone web.cache.max-age"],
  ["compose.yml starts `mysql:5.7`.", replace("compose.yml", "5.7", "9.6"), "gone mysql:5.7"],
])("in Java, Rust, TypeScript and their settings: %s %#", async (content, change, expected) => {
  const shop = project(TYPED_LANGUAGES);
  expect(await markAfter(shop, content, change)).toBe(expected);
});

test("an edit clears the mark even if the new name holds the old one", async () => {
  const shop = project();
  const id = await shop.note("Note", "retryDelay doubles.");
  shop.replace(FILE, "retryDelay", "retryDelayMs");
  const edited = await shop.json(
    "edit",
    id,
    "replace_text",
    "--find",
    "retryDelay",
    "--content",
    "retryDelayMs",
  );
  expect([edited.warnings, await shop.marks()]).toEqual([undefined, {}]);
});

test("new content that still names what is gone gets a warning", async () => {
  const shop = project();
  const id = await shop.note("Note", "retryDelay dubbles.");
  shop.replace(FILE, "retryDelay", "backoff");
  const { warnings } = await shop.json("remember", "Note", "retryDelay doubles.", "--entry-id", id);
  expect(warnings.join()).toContain('"retryDelay" is gone');
});

test("the brief points out code that only another branch has", async () => {
  const shop = project();
  shop.git("switch", "-qc", "jitter");
  shop.write({ "src/jitter.ts": "export function addJitter() {}\n" });
  shop.commit();
  await shop.note("Note", "addJitter is off in tests.");
  shop.git("switch", "-q", "main");
  expect((await shop.json("brief")).text).toContain('"addJitter" is not in this checkout');
});

test("a name that went to another file is said to have moved", async () => {
  const shop = project();
  await shop.note("Note", "retryDelay in retry.ts doubles.");
  moveFunction(shop);
  expect((await shop.json("brief")).text).toContain('"retryDelay" has moved to "src/net/delay.ts"');
});

test("a confirm that cannot renew the record says so", async () => {
  const shop = project();
  const id = await shop.note("Note", "retryDelay doubles.");
  for (const folder of [tempFolder(), project({}, "https://example.com/acme/other.git").root])
    expect((await shop.at(folder).json("review", id, "confirm")).warnings.join()).toContain(
      "in the checkout",
    );
  expect(await shop.json("review", id, "confirm")).not.toHaveProperty("warnings");
});

test("reformatting, line ends, shifted lines, comments and edits elsewhere mark nothing", async () => {
  const shop = project();
  await shop.note("Note", "retryDelay (src/net/retry.ts:8) stops at 30000, after MAX_ATTEMPTS.");
  const reformatted = RETRY.replace("(attempt: number)", "(\n\tattempt: number,\n)")
    .replace("(base * 2 ** attempt, 30000)", "(\n    base*2**attempt, // Up to the cap.\n    30000,\n  )")
    .replace("= 5", "=\n  5")
    .replaceAll(";", "")
    .replace("429", "503");
  shop.write({ [FILE]: `\ufeffconst other = 1\n\n${reformatted}`.replaceAll("\n", "\r\n") });
  expect(await shop.marks()).toEqual({});
});

test("what was never in the repository is never flagged, and is not recorded", async () => {
  const outside = tempFolder();
  writeFiles(outside, { "real.ts": "export const linkedName = 1;\n" });
  const shop = project({ "big.js": `const hugeName = 1;${" ".repeat(2 << 20)}`, "a.bin": "\0binaryName" });
  shop.write({ "out/app.js": "const builtName = 1;" });
  symlinkSync(join(outside, "real.ts"), join(shop.root, "link.ts"));
  await shop.note(
    "Note",
    "~/.pgpass, /etc/hosts, ../retry.ts, https://example.com/src/net/retry.ts, useEffect, out/app.js, builtName, hugeName, binaryName, linkedName",
  );
  expect(Object.values(shop.stored())[0]).toMatch(/\nanchors:\n {2}"@repository": \S+\n---/);
  for (const path of ["src", "out", "big.js", "a.bin", "link.ts"]) remove(path)(shop);
  expect(await shop.marks()).toEqual({});
});

test("the record holds the note's words, paths, commits and hashes, and is the same in every clone", async () => {
  const shop = project();
  const records = [];
  for (const checkout of [shop, shop.clone("--config", "core.autocrlf=true")]) {
    const { path } = await checkout.json("recall", await checkout.note("Note", "retryDelay is in retry.ts."));
    records.push(/anchors:\n(.*?)\n---/s.exec(shop.stored()[path])[1].replaceAll('"', ""));
  }
  const commit = shop.git("rev-parse", "--short=12", "HEAD").trim();
  expect(records[0].split("\n")).toEqual([
    expect.stringMatching(/^ {2}@repository: [0-9a-f]{12}$/),
    `  retry.ts: ${FILE}@${commit}`,
    expect.stringMatching(`^  retryDelay: ${FILE}@${commit} 02[0-9a-f]{8}$`),
  ]);
  expect(records[1]).toBe(records[0]);
});

test("a server shows both marks everywhere, with the lines and the commit, and drops them when the code is back", async () => {
  const shop = project();
  const agent = await shop.agent({ command: [BINARY] });
  const gone = await agent.note("Rate limits", "checkStatus throws on a limit.");
  const changed = await agent.note("Backoff", "retryDelay doubles on a limit.");
  await agent.note("Pacing", `It follows from [this](kb://${gone.id}#derived).`);
  expect(marksIn(await agent.settled("list"))).toEqual({});
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.replace(FILE, "2 **", "3 **");
  shop.commit("Back off harder");
  shop.replace(FILE, "= 5", "= 6");
  shop.commit("Try once more");

  const marks = { "Rate limits": "gone checkStatus → assertOk", Backoff: "changed retryDelay" };
  expect(marksIn(await agent.settled("search", { query: "limit" }))).toEqual(marks);
  expect(marksIn(await agent.settled("list", { code_changed: true }))).toEqual({ Backoff: marks.Backoff });
  expect(marksIn(await agent.settled("list", { stale: true }))).toEqual({
    "Rate limits": marks["Rate limits"],
    Pacing: "stale Rate limits",
  });
  expect((await agent.settled("search", { query: "limit", code_changed: true })).count).toBe(1);
  const { text } = await agent.settled("brief");
  expect(text).toContain('"checkStatus" is now "assertOk"');
  expect(text).toContain('the code of "retryDelay" has changed');
  expect((await agent.settled("doctor")).checks).toMatchObject({
    stale: { count: 2 },
    code_changed: { ids: [changed.id] },
  });

  const commit = `${shop.git("rev-parse", "--short=7", "HEAD~").trim()} Back off harder`;
  expect((await agent.settled("recall", { entry_id: gone.id })).stale.because).toMatchObject([
    { id: "checkStatus", title: "checkStatus", reason: "code", ref: "checkStatus", now: "assertOk", commit },
  ]);
  const diff =
    "- return Math.min(base * 2 ** attempt, 30000);\n+ return Math.min(base * 3 ** attempt, 30000);";
  expect((await agent.settled("recall", { entry_id: changed.id })).code_changes).toEqual([
    { ref: "retryDelay", path: FILE, line: 8, diff, commit },
  ]);

  shop.replace(FILE, "3 **", "2 **");
  expect((await agent.settled("list", { code_changed: true })).total).toBe(0);
  shop.write({ "src/status.ts": /export function checkStatus.*/s.exec(RETRY)[0] });
  await eventually(async () => expect(marksIn(await agent.settled("list"))).toEqual({}));
});

test("confirm and new content renew the record; an edit or a new tag does not", async () => {
  const shop = project();
  const id = await shop.note("Note", "checkStatus and retryDelay go together.");
  const stored = shop.stored();
  shop.write({ "other.ts": "1" });
  shop.commit();
  await shop.json("review", id, "confirm");
  expect(shop.stored()).toEqual(stored);

  shop.replace(FILE, "checkStatus", "assertOk");
  shop.replace(FILE, "2 **", "3 **");
  await shop.json("remember", "--entry-id", id, "--tags", "net");
  const { warnings } = await shop.json("edit", id, "append", "So does MAX_ATTEMPTS.");
  expect(warnings.join()).toContain('still stale, as "checkStatus" is gone');
  shop.replace(FILE, "= 5", "= 6");
  expect((await shop.marks()).Note).toBe(
    "gone checkStatus → assertOk, changed retryDelay, changed MAX_ATTEMPTS",
  );
  await shop.json("review", id, "confirm", "--reason", "It is history");
  expect(await shop.marks()).toEqual({});

  shop.replace(FILE, "3 **", "4 **");
  expect((await shop.marks()).Note).toBe("changed retryDelay");
  await shop.json("remember", "--entry-id", id, "--supersede", "--content", "retryDelay quadruples.");
  expect(await shop.marks()).toEqual({});
});

test("the resource filter finds the notes that mention a file", async () => {
  const shop = project({ "web/retry.ts": "export const onlyWeb = 1;\n" });
  await shop.note("By path", "See src/net/retry.ts:3.");
  await shop.note("By name", "retryDelay is in retry.ts.");
  await shop.note("By its code", "Raise MAX_ATTEMPTS with care.");
  await shop.note("Namesake", "onlyWeb is in retry.ts.");
  await shop
    .at(project({}, "https://example.com/acme/other.git").root)
    .note("Elsewhere", "See src/net/retry.ts.");
  const { entries } = await shop.json("list", "--resource", join(shop.root, FILE));
  expect(entries.map(({ title }) => title)).toEqual(["By its code", "By name", "By path"]);
});

test("another tool's anchors key is left alone, and a record cannot lead outside the checkout", async () => {
  const shop = project();
  const id = await shop.note("Note", "retryDelay is in retry.ts.");
  const [[name, text]] = Object.entries(shop.stored());
  const own = "---\ntitle: Boats\nanchors:\n  bow: heavy\n---\nSee retry.ts.\n";
  writeFiles(join(shop.data, "entries"), {
    [name]: text.replaceAll(FILE, "../../etc/none"),
    "boats.md": own,
  });
  await shop.json("edit", "Boats", "append", "And retryDelay.");
  expect(shop.stored()["boats.md"]).toContain("anchors:\n  bow: heavy\n");
  expect(await shop.json("recall", id)).not.toHaveProperty("stale");
});

test("it works under Deno", async () => {
  const shop = project();
  await shop.command(["remember", "Note", "retryDelay doubles.", "--entry-type", "note"], { command: DENO });
  remove(FILE)(shop);
  const { stdout } = await shop.command(["list", "--json"], { command: DENO });
  expect(marksIn(JSON.parse(stdout))).toEqual({ Note: "gone retryDelay" });
});

test("a server records code that was saved a moment ago", async () => {
  const shop = project();
  const agent = await shop.agent();
  await agent.note("First", "retryDelay doubles.");
  shop.write({ "src/new.ts": "export const freshName = 1;\n" });
  await agent.note("New file", "freshName and retryDelay.");
  shop.replace(FILE, "2 **", "3 **");
  await agent.note("Changed file", "retryDelay triples.");
  rmSync(join(shop.root, "src/new.ts"));
  expect(marksIn(await agent.settled("list"))).toEqual({
    First: "changed retryDelay",
    "New file": "gone freshName, changed retryDelay",
  });
});

test("a server answers while git is slow, and says that checks are pending", async () => {
  const shop = project();
  await shop.note("Note", "retryDelay doubles.");
  remove(FILE)(shop);
  const git = stalledGit();
  git.on();
  const agent = await checkoutAt(shop.root, shop.args, shop.data, git.env).agent();
  const pending = { unchecked: "pending" };
  expect(await agent.call("search", { query: "doubles" })).toMatchObject({
    pending_checks: 1,
    results: [pending],
  });
  expect((await agent.call("list", { entry_type: "note" })).entries).toMatchObject([pending]);
  expect(await agent.call("recall", { entry_id: "Note" })).toMatchObject(pending);
  expect((await agent.call("brief")).text).toMatch(
    /Not checked, so may be stale:\n- Note .*not finished yet$/,
  );
  git.off();
  expect(marksIn(await agent.settled("search", { query: "doubles" }))).toEqual({ Note: "gone retryDelay" });
});

test("an absolute path inside the checkout counts", async () => {
  const shop = project();
  await shop.note("Note", `See ${join(shop.root, FILE)}.`);
  remove(FILE)(shop);
  expect(await shop.marks()).toEqual({ Note: `gone ${join(shop.root, FILE)}` });
});
