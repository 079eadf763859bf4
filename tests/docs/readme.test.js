import { expect, test } from "bun:test";
import { spawn, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json";
import { afterTest, cleanEnv, ROOT, run, tempFolder } from "../support/inkwell.js";

const blocks = readFileSync(join(ROOT, "README.md"), "utf8").matchAll(/^```sh\n(.*?)^```/gms);
const commands = [...blocks].flatMap((block) => block[1].trim().split(/\n| && /));

// These are what has built the executable and is running this test.
test("the README's npm commands exist", () => {
  const scripts = commands
    .filter((line) => /^npm (?!install$)/.test(line))
    .map((line) => line.split(" ").at(-1));
  expect(scripts).toEqual(["build", "test"]);
  expect(Object.keys(manifest.scripts)).toEqual(expect.arrayContaining(scripts));
});

test("the README's other commands work, in their order, for a new user", async () => {
  const home = tempFolder();
  mkdirSync(join(home, ".cursor"));
  const env = {
    HOME: home,
    XDG_CONFIG_HOME: "",
    CODEX_HOME: "",
    GEMINI_CLI_HOME: "",
    APPDATA: "",
    PATH: "/usr/bin:/bin",
    INKWELL_DASHBOARD_PORT: "0",
  };
  const own = commands.filter((line) => !line.startsWith("npm "));
  const outputs = [];
  for (const line of own.slice(0, -1)) {
    const { status, stdout, stderr } = await run(["-c", line], { command: ["/bin/sh"], cwd: ROOT, env });
    expect([line, status, status ? stderr : ""]).toEqual([line, 0, ""]);
    outputs.push(stdout);
  }
  // A download or a shallow clone lacks that commit.
  if (spawnSync("git", ["merge-base", "--is-ancestor", "f2a329c381", "HEAD"], { cwd: ROOT }).status === 0)
    expect(outputs[0]).toMatch(/From the past commit:f2a329c381.*opens pages far more cheaply/s);
  expect(outputs.at(-1)).toStartWith("Deploys need the VPN");
  expect(existsSync(join(home, ".cursor/mcp.json"))).toBe(true);

  const dashboard = spawn("/bin/sh", ["-c", `exec ${own.at(-1)}`], { cwd: ROOT, env: cleanEnv(env) });
  afterTest(() => new Promise((resolve) => dashboard.once("exit", resolve).kill()));
  const printed = await new Promise((resolve) => dashboard.stdout.once("data", resolve));
  expect(await (await fetch(/http:\S+/.exec(printed)[0])).text()).toContain("<title>Inkwell");
});
