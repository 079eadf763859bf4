import { expect, test } from "bun:test";
import { mkdirSync, readFileSync } from "node:fs";
import { createServer } from "node:net";
import { join } from "node:path";
import { isTooOld, VERSION } from "../../src/base/version.ts";
import { serve } from "../support/http.js";
import {
  afterTest,
  IS_WINDOWS,
  NO_MODEL,
  ROOT,
  readFiles,
  run,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

const env = { INKWELL_API_KEY: "the-key-of-this-test" };

test.each([
  ["0.1.0", true],
  ["0.1.12", true],
  [VERSION, false],
  ["0.10.0", false],
  ["1.0.0-beta.1", false],
])("version %s is too old: %p", (version, wanted) => expect(isTooOld(version)).toBe(wanted));

test.each([
  "package-lock.json",
  "server.json",
  "plugins/inkwell-hooks/.claude-plugin/plugin.json",
  "plugins/inkwell-hooks/.codex-plugin/plugin.json",
])("%s has the package's version", (path) =>
  expect(JSON.parse(readFileSync(join(ROOT, path), "utf8")).version).toBe(VERSION),
);

test("a server refuses an old Inkwell with the remedy, and no other program", async () => {
  const server = await serve({ env });
  const remember = (agent) =>
    fetch(`${server.url}/api/remember`, {
      method: "POST",
      headers: {
        "user-agent": agent,
        authorization: `Bearer ${env.INKWELL_API_KEY}`,
        "content-type": "application/json",
      },
      body: JSON.stringify({ title: "Port", content: "5433.", entry_type: "note" }),
    });
  expect(await (await remember("inkwell/0.1.0")).json()).toMatchObject({
    code: "invalid",
    error: `This Inkwell is version 0.1.0, too old for the server's ${VERSION}; upgrade it, and restart your agent.`,
  });
  expect(readFiles(server.entries)).toEqual({});
  for (const agent of ["curl/0.1.0", "inkwell-exporter/0.1.0", "inkwell/9.0.0"])
    expect((await remember(agent)).status).toBe(200);
});

test("a client says that a server is too old, before it sends a write", async () => {
  const paths = [];
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch({ url }) {
      paths.push(new URL(url).pathname);
      return Response.json(url.endsWith("/health") ? { status: "ok", version: "0.1.0" } : { text: "Old." });
    },
  });
  afterTest(() => server.stop(true));
  const inkwell = (...args) =>
    run([...args, "--url", server.url.origin], {
      env: { ...env, XDG_CACHE_HOME: tempFolder() },
      input: "{}",
    });
  const stderr = expect.stringContaining(`Inkwell 0.1.0, too old for this ${VERSION}; upgrade the server`);
  expect(await inkwell("forget", "Port")).toMatchObject({ status: 1, stderr });
  expect(paths).toEqual(["/health"]);
  expect(await inkwell("brief")).toMatchObject({ status: 1, stdout: "", stderr });
  expect(await inkwell("hook", "SessionStart")).toMatchObject({ status: 0, stderr });
});

test.skipIf(IS_WINDOWS)("a hook beside a server of another version says so, and still answers", async () => {
  const [data, cache] = [tempFolder(), tempFolder()];
  writeFiles(data, { "entries/a.md": "---\ntitle: Answer briefly\ntype: preference\n---\nNo preamble.\n" });
  mkdirSync(join(cache, "inkwell/servers"), { recursive: true });
  const server = createServer((socket) =>
    socket.on("error", () => {}).write(`${JSON.stringify(["0.1.0", data])}\n`),
  );
  await new Promise((resolve) => server.listen(join(cache, "inkwell/servers/1"), resolve));
  afterTest(() => server.close());
  const args = ["hook", "SessionStart", "--data-path", data, ...NO_MODEL];
  const { stdout, stderr } = await run(args, { env: { XDG_CACHE_HOME: cache }, input: "{}" });
  expect(stdout).toContain("Answer briefly");
  expect(stderr).toContain("A running server is Inkwell 0.1.0");
});
