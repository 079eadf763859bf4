import { expect, test } from "bun:test";
import { spawn } from "node:child_process";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { automaticKey, httpClient } from "../support/http.js";
import {
  afterTest,
  BINARY,
  DENO,
  eventually,
  NO_MODEL,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";
import { repository } from "../support/repositories.js";

function folderWithCommands(command = [BINARY]) {
  const data = tempFolder();
  const inkwell = async (...args) => {
    const { stdout, status } = await run([...args, "--data-path", data, "--json"], { command });
    return { ...JSON.parse(stdout), status };
  };
  afterTest(() => inkwell("stop"));
  return { data, inkwell, start: (...flags) => inkwell("start", "--port", "0", ...NO_MODEL, ...flags) };
}

test.each([
  ["the binary", [BINARY]],
  ["Deno", DENO],
])("%s starts, reports, restarts on the same port and stops", async (_, command) => {
  const { inkwell, start } = folderWithCommands(command);
  expect(await inkwell("status")).toEqual({ running: false, status: 3 });
  const first = await start("--write-limit", "1");
  await httpClient(first.url, automaticKey()).note("Kept", "Across a restart.");
  expect(await inkwell("status")).toEqual(first);
  expect(await start()).toMatchObject({ code: "duplicate", status: 1 });

  const second = await inkwell("restart");
  expect(second.url).toBe(first.url);
  expect(second.pid).not.toBe(first.pid);
  const client = httpClient(second.url, automaticKey());
  await client.call("forget", { entry_id: "Kept" });
  expect((await client.request("POST", "/api/rebuild")).status).toBe(429);

  expect(await inkwell("stop")).toEqual({ running: false, stopped: true, status: 0 });
  expect(await inkwell("stop")).toEqual({ running: false, stopped: false, status: 0 });
});

test("a stale record never leads to a signal", async () => {
  const { data, inkwell, start } = folderWithCommands();
  process.kill((await start()).pid, "SIGKILL");
  const bystander = spawn("sleep", ["60"]);
  afterTest(() => bystander.kill());
  const path = join(data, "state/server.json");
  const pointAtBystander = () =>
    writeFileSync(path, JSON.stringify({ ...JSON.parse(readFileSync(path, "utf8")), pid: bystander.pid }));

  pointAtBystander();
  await eventually(async () => expect((await inkwell("status")).running).toBe(false));
  expect((await inkwell("stop")).stopped).toBe(false);
  expect((await inkwell("restart", "--port", "0")).running).toBe(true);
  pointAtBystander();
  expect((await inkwell("stop")).stopped).toBe(true);
  expect([bystander.exitCode, bystander.signalCode]).toEqual([null, null]);
});

test("a key is not kept on disk, and a restart does not go without it", async () => {
  const { data, inkwell, start } = folderWithCommands();
  const { url, pid } = await start("--api-key", "the-secret-key");
  expect((await httpClient(url).request("GET", "/api/tags")).status).toBe(401);
  // SQLite's journal may go while the files are read.
  await eventually(() => expect(JSON.stringify(readFiles(data))).not.toContain("the-secret-key"));
  expect((await inkwell("restart")).error).toContain("INKWELL_API_KEY");
  expect((await inkwell("status")).pid).toBe(pid);
});

test("start gives the server's reason for not coming up", async () => {
  const { url } = await folderWithCommands().start();
  expect((await folderWithCommands().start("--port", new URL(url).port)).error).toContain("is in use");
});

test("of servers started together one runs, and it can be stopped after state/ is deleted", async () => {
  const { data, inkwell, start } = folderWithCommands();
  const running = (await Promise.all([start(), start(), start()])).filter((result) => result.running);
  expect(running).toHaveLength(1);
  rmSync(join(data, "state"), { recursive: true, maxRetries: 3 });
  await eventually(async () => expect((await inkwell("status")).pid).toBe(running[0].pid));
  expect((await inkwell("stop")).stopped).toBe(true);
});

test("a restart from another folder keeps to the clone that a relative path named", async () => {
  const { data, inkwell } = folderWithCommands();
  const clone = repository("shared");
  const flags = ["--data-path", data, "--port", "0", "--sync-repo", "shared", ...NO_MODEL];
  expect((await run(["start", ...flags], { cwd: dirname(clone) })).status).toBe(0);
  await httpClient((await inkwell("restart")).url, automaticKey()).note("Shared", "After a restart.");
  expect(Object.keys(readFiles(join(clone, "entries")))).toHaveLength(1);
});

test("a restart from another checkout keeps to the notes of the first", async () => {
  const { data, inkwell } = folderWithCommands();
  const [first, second] = ["First", "Second"].map((title) => {
    const root = repository(title);
    writeFiles(root, { ".inkwell/entries/a.md": `# ${title}\n` });
    return root;
  });
  const titlesAfter = async (command, cwd) => {
    await run([command, "--data-path", data, "--port", "0", ...NO_MODEL], { cwd });
    const client = httpClient((await inkwell("status")).url, automaticKey());
    return (await client.call("list", { entry_type: "note" })).entries.map(({ title }) => title);
  };
  expect(await titlesAfter("start", first)).toEqual(["First"]);
  expect(await titlesAfter("restart", second)).toEqual(["First"]);
  rmSync(first, { recursive: true });
  expect(await titlesAfter("restart", second)).toEqual([]);
});

test("a restart with --url is refused before the server is stopped", async () => {
  const { inkwell, start } = folderWithCommands();
  const { url, pid } = await start();
  expect((await inkwell("restart", "--url", url)).error).toContain("INKWELL_URL");
  expect((await inkwell("status")).pid).toBe(pid);
});
