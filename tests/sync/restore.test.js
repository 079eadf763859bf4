import { describe, expect, test } from "bun:test";
import { cpSync, readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { execute, NO_MODEL, ROOT, readFiles, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryText, git, gitEnv, hasGit, makeRemote, member } from "../support/team.js";

const id = (n) => `3f6c1a5${n}-9d0e-4b7a-8c21-5e4f7a9b0c13`;
const ports = (body) => ({ "entries/ports.md": entryText(id(1), "Ports", body) });
const FILES = {
  ...ports("api 80\ndb 5432"),
  "entries/mine.md": entryText(id(2), "Deleted here", "Text."),
  "entries/theirs.md": entryText(id(3), "Deleted there", "Text."),
};

/** A backup with an unpushed entry, edit and deletion, and an uncommitted private entry. */
async function backedUp(remote, repo) {
  const ann = member("Ann", repo);
  await ann.cli("sync");
  await ann.note("Unpushed", "Twenty.");
  await ann.replace(id(1), "api 80", "api 81");
  await ann.cli("forget", id(2));
  const [{ path }] = Object.values((await ann.cli("doctor")).sync);
  writeFiles(path, { "entries/own.md": entryText(id(4), "Own", "Zqx.", "private: true\n") });
  const { dest } = await ann.cli("backup", "--dest", join(tempFolder(), "backup"));
  remote.publish((clone) => {
    rmSync(join(clone, "entries/theirs.md"));
    return ports("api 80\ndb 6000");
  });
  const cli = async (...words) =>
    JSON.parse(
      (await execute([...words, "--data-path", dest, "--json", ...NO_MODEL], { env: gitEnv("Ann") })).stdout,
    );
  const titles = async (...flags) => (await cli("list", ...flags)).entries.map(({ title }) => title).sort();
  return { dest, cli, titles };
}
const IN_STORE = ["Deleted there", "Own", "Ports", "Unpushed"];

describe.skipIf(!hasGit)("a restored backup", () => {
  test.each(["a URL", "the same clone", "a new clone"])(
    "with %s shows all, and pushes what was unpushed",
    async (way) => {
      const remote = makeRemote(FILES);
      const repo = way === "a URL" ? `file://${remote.path}` : remote.clone();
      const { cli, titles } = await backedUp(remote, repo);
      const flags = ["--sync-repo", way === "a new clone" ? remote.clone() : repo];
      expect(await titles()).toEqual(IN_STORE);
      renameSync(remote.path, `${remote.path}-offline`);
      expect(await titles(...flags)).toEqual(IN_STORE.slice(way === "a new clone" ? 1 : 0));
      renameSync(`${remote.path}-offline`, remote.path);
      expect(await cli("sync", ...flags)).toMatchObject({ pushed: 3, conflicts: 0 });
      expect(remote.names()).toEqual(["entries/ports.md", expect.stringContaining("unpushed")]);
      expect(git(remote.path, "show", "main:entries/ports.md")).toEndWith("api 81\ndb 6000");
      expect(remote.everything()).not.toContain("Zqx");
      for (const given of [flags, []]) expect(await titles(...given)).toEqual(IN_STORE.slice(1));
    },
  );

  test("is read but not pushed with another remote of the same name", async () => {
    const [remote, other] = [makeRemote(FILES), makeRemote()];
    const { cli, titles } = await backedUp(remote, remote.path);
    const flags = ["--sync-repo", other.path];
    expect((await cli("sync", ...flags)).pushed).toBe(0);
    expect(await titles(...flags)).toEqual(IN_STORE);
    expect((await cli("doctor", ...flags)).sync.memory.problems.join()).toContain("read but not synced");
  });

  test("does not push back what a force-push erased", async () => {
    const remote = makeRemote(FILES);
    const { cli } = await backedUp(remote, remote.path);
    const clone = remote.clone();
    git(clone, "checkout", "--orphan", "fresh");
    git(clone, "commit", "--message", "Start again");
    git(clone, "push", "--force", "origin", "fresh:main");
    expect((await cli("sync", "--sync-repo", remote.path)).error).toContain("rewritten");
  });

  // Every later version must open this folder as it is: never write it again.
  test("opens with its commits", async () => {
    const ann = member("Ann", "https://example.com/acme/memory.git");
    cpSync(join(ROOT, "tests/fixtures/backup-v4"), ann.data, { recursive: true });
    expect((await ann.cli("list")).entries.map(({ title }) => title).sort()).toEqual(["Pushed", "Unpushed"]);
    const [{ path }] = Object.values((await ann.cli("doctor")).sync);
    expect(git(path, "log", "--format=%s")).toBe('Add "Unpushed"\nAdd "Pushed"');
  });

  test("of the first release, which has only the files, pushes them too", async () => {
    const remote = makeRemote(FILES);
    const { dest, cli, titles } = await backedUp(remote, remote.path);
    const copy = join(dest, "shared/memory");
    for (const name of readdirSync(copy)) if (name !== "entries") rmSync(join(copy, name));
    expect(await titles("--sync-repo", remote.path)).toEqual(IN_STORE);
    await cli("sync", "--sync-repo", remote.path);
    const pushed = Object.values(readFiles(join(remote.clone(), "entries"))).join();
    for (const text of ["Twenty.", "api 81", "db 6000"]) expect(pushed).toContain(text);
    expect(pushed).not.toContain("Zqx");
  });
});
