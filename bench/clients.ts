// bun bench/clients.ts <folder> [conformance] [inspector] [claude] [opencode] [schemathesis]
// Runs other people's programs, installed in <folder> as docs/figures/server.md says, against a new server.
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { stripVTControlCharacters } from "node:util";
import { BINARY } from "../tests/harness/server.ts";
import { makeNotes, writeNotes } from "./support/corpus.ts";
import { HttpServer, PROTOCOLS } from "./support/http-server.ts";
import { printTable, scratchFolder } from "./support/measure.ts";

const [tools = ".", ...chosen] = process.argv.slice(2);
const home = scratchFolder();
const bin = (name: string) => resolve(tools, "node_modules/.bin", name);
const KEY = crypto.randomUUID();
const AUTHORIZATION = `Authorization: Bearer ${KEY}`;
const PLAIN = ["--embedding-provider", "none", "--write-limit", "0", "--login-limit", "0"];

/** The scenarios that need none of the suite's own tools, prompts and resources, and no optional capability. */
const SCENARIOS = {
  "2025-11-25": ["server-initialize", "ping"],
  [PROTOCOLS[0]]: ["server-stateless", "caching", "http-header-validation", "sep-2164-resource-not-found"],
};
const IN_BOTH = [
  "tools-list",
  "resources-list",
  "prompts-list",
  "server-sse-multiple-streams",
  "dns-rebinding-protection",
];

const rows: string[][] = [];

async function run([program = "", ...args]: string[]) {
  const quiet = {
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    OPENCODE_DISABLE_MODELS_FETCH: "1",
    OPENCODE_DISABLE_AUTOUPDATE: "1",
  };
  const env = { PATH: process.env.PATH, HOME: home, ...quiet };
  const child = spawn(program, args, { cwd: home, env, stdio: ["ignore", "pipe", "pipe"] });
  const exited = new Promise((done, fail) => child.once("exit", done).once("error", fail));
  const [status, ...output] = await Promise.all([exited, text(child.stdout), text(child.stderr)]);
  return { isZero: status === 0, output: stripVTControlCharacters(output.join("")) };
}

function note(name: string, passed: boolean, output: string, detail = ""): void {
  rows.push([name, passed ? "passed" : "FAILED", detail]);
  if (passed) return;
  console.error(`${name}\n${output}`);
  process.exitCode = 1;
}

function serve(env: Record<string, string>, ...flags: string[]): Promise<HttpServer> {
  const data = scratchFolder();
  writeNotes(join(data, "entries"), makeNotes(20));
  return HttpServer.inkwell(data, env, ...PLAIN, ...flags);
}

const keyed = await serve({ INKWELL_API_KEY: KEY });
const proxy = [BINARY, "--url", keyed.url, "--api-key", KEY];

const checks = {
  async conformance() {
    const server = await serve({}, "--no-auth");
    for (const [version, own] of Object.entries(SCENARIOS)) {
      for (const scenario of [...own, ...IN_BOTH]) {
        const args = [
          "server",
          "--url",
          `${server.url}/mcp`,
          "--spec-version",
          version,
          "--scenario",
          scenario,
        ];
        const { isZero, output } = await run([process.execPath, bin("conformance"), ...args]);
        // One scenario also has checks that need a tool of the suite's, and counts them as failed.
        const needingTool = output.match(/Error: .*'test_missing_capability'/g)?.length ?? 0;
        const [summary, failed] = /Passed: .* (\d+) failed.*/.exec(output) ?? [];
        const passed = isZero || (needingTool > 0 && Number(failed) === needingTool);
        note(
          `conformance ${version} ${scenario}`,
          passed,
          output,
          `${summary}; ${needingTool} need the suite's tool`,
        );
      }
    }
    await server.close();
  },

  async inspector() {
    for (const [transport, path] of Object.entries({ http: "/mcp", sse: "/sse" })) {
      const args = ["--cli", keyed.url + path, "--transport", transport, "--header", AUTHORIZATION];
      const { isZero, output } = await run([
        process.execPath,
        bin("mcp-inspector"),
        ...args,
        "--method",
        "tools/list",
        "--strict",
      ]);
      note(`Inspector --strict, ${transport}`, isZero && output.includes('"remember"'), output);
    }
  },

  // Both of these exit 0 when they cannot connect, so their text is read.
  async claude() {
    const add = [bin("claude"), "mcp", "add"];
    await run([...add, "--transport", "http", "http", `${keyed.url}/mcp`, "--header", AUTHORIZATION]);
    await run([...add, "--transport", "sse", "sse", `${keyed.url}/sse`, "--header", AUTHORIZATION]);
    await run([...add, "stdio", "--", ...proxy]);
    const { output } = await run([bin("claude"), "mcp", "list"]);
    for (const name of ["http", "sse", "stdio"])
      note(`claude mcp list, ${name}`, new RegExp(`^${name}: .* Connected$`, "m").test(output), output);
  },

  async opencode() {
    const remote = { type: "remote", oauth: false, headers: { Authorization: `Bearer ${KEY}` } };
    const mcp = {
      http: { ...remote, url: `${keyed.url}/mcp` },
      sse: { ...remote, url: `${keyed.url}/sse` },
      stdio: { type: "local", command: proxy },
    };
    writeFileSync(join(home, "opencode.json"), JSON.stringify({ mcp }));
    const { output } = await run([bin("opencode"), "mcp", "list"]);
    for (const name in mcp) note(`opencode mcp list, ${name}`, output.includes(` ${name} connected`), output);
  },

  async schemathesis() {
    const teams = await serve({ INKWELL_ADMIN_API_KEY: KEY }, "--multi-tenant");
    const runs = [
      ["one store", keyed, "--exclude-path=/api/events"],
      ["admin", teams, "--include-path-regex=^/admin"],
    ] as const;
    for (const [name, { url }, filter] of runs) {
      const { isZero, output } = await run([
        resolve(tools, "venv/bin/schemathesis"),
        ...[
          "run",
          `${url}/api/openapi.json`,
          "--header",
          AUTHORIZATION,
          filter,
          "--seed=1",
          "--max-examples=50",
        ],
        "--checks=not_a_server_error,content_type_conformance,response_schema_conformance,ignored_auth",
      ]);
      note(`Schemathesis, ${name}`, isZero, output, /\d+ generated.*/.exec(output)?.[0]);
    }
    await teams.close();
  },
};

for (const [name, check] of Object.entries(checks))
  if (chosen.length === 0 || chosen.includes(name)) await check();
await keyed.close();
printTable(["check", "result", ""], rows);
