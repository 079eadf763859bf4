import { describe, expect, test } from "bun:test";
import { readdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BINARY, DENO, eventually, openStore, readFiles, run, writeFiles } from "../support/inkwell.js";
import { entryText, git, hasGit, makeRemote, member } from "../support/team.js";

const ID = "3f6c1a52-9d0e-4b7a-8c21-5e4f7a9b0c13";
const ports = (body = "api 80\ndb 5432\ncache 6379") => ({
  "entries/ports.md": entryText(ID, "Ports", body),
});
const pair = (remote) => [member("Ann", remote.clone()), member("Bob", remote.clone())];
const syncAll = async (...members) => {
  for (const one of members) await one.cli("sync");
};

describe.skipIf(!hasGit)("sharing", () => {
  test("a server clones a URL, batches its commits, and pushes and pulls on the timer", async () => {
    const remote = makeRemote(undefined, "trunk");
    const [ann, bob] = ["Ann", "Bob"].map((name) => member(name, `file://${remote.path}`));
    const first = await ann.serve();
    await Promise.all([first.note("Pool size", "Twenty."), first.note("Deploy day", "Tuesday.")]);
    expect(await first.call("sync")).toEqual({ pulled: 0, pushed: 2, conflicts: 0 });
    expect(git(remote.path, "log", "--format=%an: %B", "trunk")).toMatch(/^Ann: Add .*"Pool size"/ms);

    const second = await bob.serve("--sync-interval", "1");
    await eventually(async () => expect((await second.call("search", { query: "tuesday" })).count).toBe(1));
    await second.note("Rollback", "One command.");
    await eventually(() => expect(remote.names()).toHaveLength(3));
    expect(await first.call("sync", { direction: "pull" })).toEqual({ pulled: 1, pushed: 0, conflicts: 0 });
    expect(readFiles(join(ann.data, "entries"))).toEqual({});
  });

  test("an empty brief says that a sync may bring entries, or that its flag is missing", async () => {
    const ann = member("Ann", `file://${makeRemote(ports()).path}`);
    expect((await ann.cli("brief")).text).toContain("sync may bring some");
    await ann.cli("sync");
    expect((await ann.cli("brief")).text).not.toContain("sync may bring some");
    expect((await run(["brief", "--data-path", ann.data])).stdout).toContain("only with --sync-repo");
  });

  test("writes and hand edits are committed unasked, in words that a person can read", async () => {
    const ann = member("Ann", makeRemote(ports()).clone());
    writeFiles(ann.clone, {
      "entries/a.md": "# Alpha\n",
      "entries/b c/é.md": "# Beta\n",
      ...ports("api 81"),
    });
    const server = await ann.serve();
    const message = () => git(ann.clone, "log", "-1", "--format=%B");
    await eventually(() => expect(message()).toStartWith("Add 2 entries, update 1 entry\n\n- "));
    await server.call("forget", { entry_id: "Beta" });
    await eventually(() => expect(message()).toBe('Delete "Beta"'));
    expect(ann.status()).toBe("");
  });

  test("the tool is listed only where sync is set up, and is short", async () => {
    const toolsOf = async ({ client }) => (await client.listTools()).tools;
    const tools = await toolsOf(await member("Ann", makeRemote().clone()).serve());
    const tool = tools.find(({ name }) => name === "sync");
    expect(tool.annotations.openWorldHint).toBe(true);
    expect(JSON.stringify(tool).length).toBeLessThan(480);
    expect(JSON.stringify(tools).length).toBeLessThan(11_000);
    expect((await toolsOf(await openStore({ command: [BINARY] }))).map(({ name }) => name)).not.toContain(
      "sync",
    );
  });

  test("different lines merge; a clash leaves a stale copy until it is resolved", async () => {
    const [ann, bob] = pair(makeRemote(ports()));
    await ann.replace(ID, "db 5432", "db 5433");
    await bob.replace(ID, "api 80\ndb 5432", "api 81\ndb 6000");
    await ann.cli("sync");
    expect(await bob.cli("sync")).toEqual({ pulled: 1, pushed: 2, conflicts: 1 });
    expect((await bob.cli("recall", ID)).content).toBe("api 81\ndb 5433\ncache 6379");
    const copy = await bob.cli("recall", "[Sync Conflict] Ports");
    expect(copy.content).toEndWith("api 81\ndb 6000\ncache 6379");
    expect(copy.relations.out).toMatchObject([{ type: "conflicts_with", id: ID }]);
    expect(copy.stale.because).toMatchObject([{ id: ID, reason: "conflict" }]);

    await ann.cli("sync");
    expect((await ann.cli("doctor")).checks.sync_conflict.ids).toEqual([copy.id]);
    await ann.cli("forget", copy.id);
    await syncAll(ann, bob);
    expect((await bob.cli("doctor")).checks.sync_conflict.count).toBe(0);
    expect(bob.files()).toEqual(ann.files());
    expect(ann.status() + bob.status()).toBe("");
  });

  test("two edits that each beat one deletion still merge", async () => {
    const remote = makeRemote(ports());
    const [ann, bob] = pair(remote);
    await ann.replace(ID, "api 80", "api 81");
    await bob.replace(ID, "cache 6379", "cache 7000");
    remote.publish((clone) => void rmSync(join(clone, "entries/ports.md")));
    await bob.cli("sync", "pull");
    await ann.cli("sync");
    expect((await bob.cli("sync")).conflicts).toBe(0);
    expect((await bob.cli("recall", ID)).content).toBe("api 81\ndb 5432\ncache 7000");
  });

  test("two successors of one entry both stay, and doctor names them", async () => {
    const [ann, bob] = pair(makeRemote(ports()));
    const supersede = (one, content) =>
      one.cli("remember", "--entry-id", ID, "--content", content, "--supersede");
    const successors = [await supersede(ann, "api 81"), await supersede(bob, "api 82")];
    await syncAll(ann, bob);
    expect((await bob.cli("doctor")).checks.sync_conflict.ids.sort()).toEqual(
      successors.map(({ id }) => id).sort(),
    );
  });

  test("a pulled change makes dependents stale, names its author, and can be undone", async () => {
    const [ann, bob] = pair(makeRemote(ports()));
    const dependent = await bob.note("Firewall", `Open what [Ports](kb://${ID}#derived-from) lists.`);
    await ann.replace(ID, "api 80", "api 8080");
    await syncAll(ann, bob);
    expect((await bob.cli("recall", dependent.id)).stale.because[0].diff).toContain("+api 8080");
    expect((await bob.cli("history")).versions[0]).toMatchObject({ id: ID, action: "pulled", source: "Ann" });
    await bob.cli("history", ID, "--restore");
    expect((await bob.cli("recall", ID)).content).toStartWith("api 80\n");
  });

  test("history reads an entry as of any commit, through renames and after its deletion", async () => {
    const remote = makeRemote(ports("first"));
    const tip = () => git(remote.path, "rev-parse", "main");
    const first = tip();
    remote.publish({ "README.md": "Our notes\n" });
    const unrelated = tip();
    remote.publish(
      (clone) => void renameSync(join(clone, "entries/ports.md"), join(clone, "entries/ports-3f6c1a52.md")),
    );
    remote.publish({ "entries/ports-3f6c1a52.md": entryText(ID, "Ports", "second") });
    const ann = member("Ann", remote.clone());
    const commits = (await ann.cli("history", ID)).versions.filter(({ action }) => action === "committed");
    expect(commits).toHaveLength(3);
    expect(commits[2]).toMatchObject({
      version: first.slice(0, 12),
      source: "Shell",
      reason: "Change by hand",
    });
    for (const commit of [first, unrelated.slice(0, 7)])
      expect((await ann.cli("history", ID, commit)).content).toBe("first");
    await ann.cli("history", ID, "--restore");
    expect((await ann.cli("recall", ID)).content).toBe("first");

    remote.publish((clone) => void rmSync(join(clone, "entries/ports-3f6c1a52.md")));
    const bob = member("Bob", remote.clone());
    expect((await bob.cli("history")).versions[0]).toMatchObject({
      id: ID,
      action: "deleted",
      source: "Shell",
    });
    expect((await bob.cli("history", ID, first)).content).toBe("first");
    await bob.cli("history", ID, first, "--restore");
    expect(Object.values(bob.files())).toEqual([entryText(ID, "Ports", "first")]);
    expect((await bob.cli("forget", ID, "--purge")).warning).toContain("git");
  });

  test("first writes to one project, at the same time, end with one hub", async () => {
    const remote = makeRemote();
    const ann = member("Ann", remote.clone());
    const clone = remote.clone();
    const bob = member("Bob", clone, { flags: ["--sync-repo", clone, "--file-names", "uuid"] });
    await Promise.all([
      ann.note("Refunds", "Take a day.", "--project", "Payments"),
      bob.note("Fees", "Two percent.", "--project", "payments"),
    ]);
    await bob.replace("payments", "**Stack:** not recorded yet", "**Stack:** Go");
    await Promise.all([ann.cli("sync"), bob.cli("sync")]);
    await syncAll(ann, bob);
    expect(ann.files()).toEqual(bob.files());
    expect(readdirSync(join(ann.clone, "entries"))).toHaveLength(3);
    expect((await ann.cli("list", "--entry-type", "hub")).entries).toMatchObject([{ members: 2 }]);
    expect((await ann.cli("recall", "payments")).content).toContain("**Stack:** Go");
  });

  test("several processes on one clone take turns", async () => {
    const remote = makeRemote(ports());
    const clone = remote.clone();
    const [ann, bob] = [member("Ann", clone), member("Bob", clone)];
    remote.publish(ports("api 81"));
    const servers = await Promise.all([ann.serve(), ann.serve(), bob.serve()]);
    const work = async (server, i) => {
      for (const round of [1, 2]) {
        await server.note(`Note ${i} ${round}`, `Text ${i}${round}`, { force: true });
        await server.call("sync");
      }
    };
    await Promise.all(servers.map(work));
    expect(remote.names()).toHaveLength(7);
    expect(ann.files()["ports.md"]).toContain("api 81");
    expect(ann.status()).toBe("");
  });

  test("it runs under Deno", async () => {
    const remote = makeRemote(ports());
    const ann = member("Ann", remote.path, { command: DENO });
    await ann.note("Pool size", "Twenty.");
    expect(await ann.cli("sync")).toEqual({ pulled: 1, pushed: 1, conflicts: 0 });
  });
});
