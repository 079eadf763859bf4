import { describe, expect, test } from "bun:test";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { open } from "../../src/index.ts";
import { serve } from "../support/http.js";
import { afterTest, eventually, IS_WINDOWS, tempFolder, writeFiles } from "../support/inkwell.js";
import { git, hasGit, makeRemote, member } from "../support/team.js";

const NOTE = { title: "Pool size", content: "Twenty.", entry_type: "note" };

/** A server that has synced, on a remote that has moved on since. */
async function behind() {
  const remote = makeRemote({ "entries/a.md": "A." });
  const ann = member("Ann", remote.clone());
  const server = await ann.serve();
  await server.call("sync");
  remote.publish({ "entries/b.md": "B." });
  return { remote, ann, server };
}
const isLevel = ({ clone }) =>
  expect(git(clone, "rev-parse", "HEAD")).toBe(git(clone, "rev-parse", "refs/inkwell/synced/origin/main"));

describe.skipIf(!hasGit)("a server's last write is pushed", () => {
  test("before it exits at the end of its input", async () => {
    const { remote, server } = await behind();
    await server.call("remember", NOTE);
    await server.close();
    await eventually(() => expect(remote.everything()).toContain("Twenty."));
  });

  test.skipIf(IS_WINDOWS).each(["SIGTERM", "SIGKILL"])("after %s", async (signal) => {
    const { remote, ann, server } = await behind();
    await server.call("remember", NOTE);
    process.kill(server.pid, signal);
    await eventually(() => expect(remote.everything()).toContain("Twenty."));
    await eventually(() => isLevel(ann));
  });

  test.skipIf(IS_WINDOWS)("when an HTTP server stops", async () => {
    const remote = makeRemote({ "entries/a.md": "A." });
    const server = await serve({ flags: ["--sync-repo", remote.clone()] });
    await server.ok("POST", "/api/sync", {});
    await server.ok("POST", "/api/remember", NOTE);
    await server.stop();
    expect(remote.everything()).toContain("Twenty.");
  });

  test("when the library is closed", async () => {
    const remote = makeRemote({ "entries/a.md": "A." });
    const cwd = tempFolder();
    const memory = await open({
      cwd,
      dataPath: tempFolder(),
      syncRepo: remote.clone(),
      embeddingProvider: "none",
    });
    await memory.sync();
    await memory.remember(NOTE);
    await memory.close();
    expect(remote.everything()).toContain("Twenty.");
  });

  test.skipIf(IS_WINDOWS)("after it has exited, if the remote is silent until then", async () => {
    const { remote, ann, server } = await behind();
    const awake = join(remote.path, "awake");
    afterTest(() => writeFiles(awake, { ".": "" }));
    writeFiles(remote.path, {
      "hooks/pre-receive": "#!/bin/sh\nwhile [ -e HEAD ] && [ ! -e awake ]; do sleep 0.1; done\n",
    });
    chmodSync(join(remote.path, "hooks/pre-receive"), 0o755);
    await server.call("remember", NOTE);
    process.kill(server.pid, "SIGTERM");
    await eventually(() => expect(() => process.kill(server.pid, 0)).toThrow());
    expect(remote.everything()).not.toContain("Twenty.");
    writeFiles(awake, { ".": "" });
    await eventually(() => expect(remote.everything()).toContain("Twenty."));
    await eventually(() => isLevel(ann));
  });
});
