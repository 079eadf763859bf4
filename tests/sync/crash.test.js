import { describe, expect, test } from "bun:test";
import { chmodSync, existsSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { simulate } from "../harness/sync-simulation.ts";
import { execute, IS_WINDOWS, NO_MODEL, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryText, gitEnv, hasGit, makeRemote, member } from "../support/team.js";

const note = (name, body) => ({ [`entries/${name}.md`]: entryText(name, name, body) });

/** Syncs with a git that kills Inkwell in place of running `command`, after doing `first`. */
async function syncKilledAt({ data, clone }, command, first = ":") {
  const folder = tempFolder();
  const script = `case "$*" in *"${command}"*) ${first}; kill -9 $PPID; exit 1;; esac\nexec "${Bun.which("git")}" "$@"`;
  writeFiles(folder, { git: `#!/bin/sh\n${script}\n` });
  chmodSync(join(folder, "git"), 0o755);
  const env = { ...gitEnv("Ann"), PATH: `${folder}:${process.env.PATH}` };
  const { status } = await run(["sync", "--data-path", data, "--sync-repo", clone, ...NO_MODEL], { env });
  expect(status).toBeNull();
}

describe.skipIf(!hasGit || IS_WINDOWS)("kill -9", () => {
  test.each(["commit-tree", "read-tree -m", "update-index --add", "inkwell: pull", "push"])(
    "at %s, edits made afterwards merge, and nothing is reversed",
    async (command) => {
      const remote = makeRemote({ ...note("a", "one\ntwo\nthree"), ...note("gone", "old") });
      const ann = member("Ann", remote.clone());
      await ann.replace("a", "one", "ann 1");
      remote.publish((clone) => {
        rmSync(join(clone, "entries/gone.md"));
        return { ...note("a", "one\ntwo\nbob 1"), ...note("b", "new"), "README.md": "Ours\n" };
      });
      await syncKilledAt(ann, command);

      // If the teammate's line has arrived, changing it is no clash.
      const hasArrived = ann.files()["a.md"].includes("bob 1");
      await execute(
        [
          "edit",
          "a",
          "--action",
          "replace_text",
          "--find",
          hasArrived ? "bob 1" : "two",
          "--content",
          "ann 2",
          "--data-path",
          ann.data,
          "--sync-repo",
          ann.clone,
          ...NO_MODEL,
        ],
        { env: { PATH: "" } },
      );
      remote.publish(note("b", "newer"));
      expect((await ann.cli("sync")).conflicts).toBe(0);
      expect(remote.names()).toEqual(["README.md", "entries/a.md", "entries/b.md"]);
      expect(ann.files()["a.md"]).toEndWith(hasArrived ? "ann 1\ntwo\nann 2\n" : "ann 1\nann 2\nbob 1\n");
      expect(ann.files()["b.md"]).toEndWith("newer\n");
      expect(ann.status()).toBe("");
    },
  );

  test("a lock that Inkwell's own git left is removed, and anyone else's is not", async () => {
    const remote = makeRemote(note("a", "one"));
    const ann = member("Ann", remote.clone());
    const lock = join(ann.clone, ".git/index.lock");
    remote.publish(note("a", "two"));
    await syncKilledAt(ann, "update-index --add", `touch "${lock}"`);
    await ann.cli("sync");
    expect(ann.status()).toBe("");

    writeFiles(ann.clone, { ".git/index.lock": "", ...note("a", "three") });
    utimesSync(lock, 1, 1);
    expect(await ann.problems()).toContain("index.lock exists");
    expect((await ann.attempt("sync")).value.error).toMatch(/index.lock.*delete the .lock file/);
    expect(existsSync(lock)).toBe(true);
  });

  test("a small simulation ends with the same files everywhere, and no text lost", async () => {
    const { faults, kills, texts } = await simulate(tempFolder(), { seed: 1, clones: 3, steps: 80 });
    expect(faults).toEqual([]);
    expect(Math.min(kills, texts)).toBeGreaterThan(0);
  }, 300_000);
});
