import { describe, expect, test } from "bun:test";
import { join } from "node:path";
import { execute, NO_MODEL, readFiles, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryText, git, hasGit, makeRemote, member, TOKEN } from "../support/team.js";

function configured(config) {
  const folder = tempFolder();
  writeFiles(folder, {
    "sync.json": typeof config === "string" ? config : JSON.stringify({ repos: config }),
  });
  return member("Ann", folder, { flags: ["--sync-config", join(folder, "sync.json")] });
}

const slugs = (paths) => paths.map((path) => path.replace(/^entries\/|-[0-9a-f]{8}\.md$/g, "")).sort();
const localSlugs = ({ data }) => slugs(Object.keys(readFiles(join(data, "entries"))));
const withoutSync = ({ data }, ...words) => execute([...words, "--data-path", data, ...NO_MODEL]);
const rememberLocally = (one) =>
  withoutSync(one, "remember", "--title=Old", "--content=Before.", "--entry-type=note", "--project=Acme");

describe.skipIf(!hasGit)("routing", () => {
  test("a new entry goes to the first route that matches, with its hub, or stays local", async () => {
    const [work, ideas] = [makeRemote(), makeRemote()];
    const ann = configured([
      { name: "work", path: "clones/work", remote: work.path, project: "Acme" },
      { name: "ideas", path: "clones/ideas", remote: ideas.path, type: "idea" },
    ]);
    const server = await ann.serve();
    await server.note("Holidays", "Ask first.", { project: "acme" });
    await server.note("Billing", "Sends bills.", {
      entry_type: "hub",
      resource: "git.example/billing",
      project: "Acme",
    });
    await server.note("Dunning", "Remind twice.", { entry_type: "idea", project: "Billing" });
    await server.note("Greenhouse", "Build one.", { entry_type: "idea", project: "Garden" });
    await server.note("Diary", "Private.", { project: "Home" });
    await server.call("remember", { entry_id: "Diary", project: "Acme" });
    await server.call("sync");
    expect(slugs(work.names())).toEqual(["acme", "billing", "dunning", "holidays"]);
    expect(slugs(ideas.names())).toEqual(["garden", "greenhouse"]);
    expect(localSlugs(ann)).toEqual(["diary", "home"]);
    expect((await server.call("list")).total).toBe(8);
  });

  test("a private entry never retires a shared one, and a shared file never names it", async () => {
    const remote = makeRemote();
    const server = await configured([
      { name: "work", path: "work", remote: remote.path, project: "Acme" },
    ]).serve();
    const shared = await server.note("Holidays", "Ask first.", { project: "Acme" });
    const own = await server.note("My holidays", "I just go.");
    const pair = { entry_id: shared.id, other_id: own.id };
    const fresh = { title: "Leave", content: "Just go.", entry_type: "note", replaces: [shared.id] };
    for (const [tool, args] of [
      ["review", { ...pair, verdict: "replace" }],
      ["remember", fresh],
    ])
      expect((await server.refusal(tool, args)).error).toContain("is shared through work");
    expect((await server.call("review", { ...pair, verdict: "distinct" })).version).toBe(shared.version);
    await server.call("remember", { ...fresh, project: "Acme", replaces: [own.id, shared.id] });
    await server.call("sync");
    expect(slugs(remote.names())).toEqual(["acme", "holidays", "leave"]);
    expect(git(remote.path, "log", "-p", "--all")).not.toContain(own.id);
  });

  test("--adopt does not take an ordinary entry in part_of for a hub to share", async () => {
    const remote = makeRemote();
    const ann = configured([{ name: "work", path: "work", remote: remote.path, project: "Acme" }]);
    await rememberLocally(ann);
    const diary = await ann.note("Diary", "My own words.");
    const hub = await ann.cli("recall", "Acme");
    await withoutSync(ann, "remember", "--entry-id=Old", `--part-of=${hub.id},${diary.id}`);
    expect((await ann.cli("recall", "Old")).part_of).toContain(diary.id);
    await ann.attempt("sync", "--adopt");
    expect([slugs(remote.names()), localSlugs(ann)]).toEqual([["acme", "old"], ["diary"]]);
  });

  test("local entries stay local until --adopt lists and moves them", async () => {
    const remote = makeRemote();
    const ann = configured([{ name: "work", path: "work", remote: remote.path, project: "Acme" }]);
    await rememberLocally(ann);
    await withoutSync(ann, "edit", "Acme", "--action", "append", "--content", "My own words.");
    const hub = `part_of: [${(await ann.cli("recall", "Acme")).id}]\n`;
    writeFiles(join(ann.data, "entries"), {
      "diary.md": "# Diary\n",
      "deep/bare.md": `---\n${hub}---\n# Bare\n`,
      "key.md": entryText("key", "Key", TOKEN, hub),
    });
    const before = (await ann.cli("list")).entries.map(({ id }) => id);
    await ann.note("New", "From now.", "--project", "Acme");
    await ann.cli("sync");
    expect(slugs(remote.names())).toEqual(["new"]);
    expect(await ann.problems()).toContain('"Acme" is local');

    const { stderr, value } = await ann.attempt("sync", "--adopt");
    expect(stderr).toMatch(/to work +deep\/bare.md +Bare/);
    expect(value).toMatchObject({ pushed: 3, kept: [{ title: "Key" }] });
    expect(slugs(remote.names())).toEqual(["acme", "deep/bare.md", "new", "old"]);
    expect(localSlugs(ann)).toEqual(["diary.md", "key.md"]);
    expect((await ann.cli("list")).entries.map(({ id }) => id)).toEqual(expect.arrayContaining(before));
    expect((await ann.cli("history", "Old")).versions.map(({ action }) => action)).toContain("created");
  });

  test("a blank local hub makes way for a teammate's", async () => {
    const remote = makeRemote();
    const [ann, bob] = [member("Ann", remote.clone()), member("Bob", remote.clone())];
    await rememberLocally(ann);
    await bob.note("Fees", "Two percent.", "--project", "Acme");
    await bob.cli("sync");
    await ann.cli("sync");
    expect(localSlugs(ann)).toEqual(["old"]);
    expect((await ann.cli("list", "--entry-type", "hub")).entries).toMatchObject([{ members: 2 }]);
  });

  test.each([
    ['{"repos": [{"name": "a", "path": "a", "projet": "x"}]}', "repos.0.projet is not a known key"],
    ['{"repos": [{"name": "a/b", "path": "a"}]}', "repos.0.name must have no slash"],
    ['{"repos": [{"name": "a", "path": "a", "project": ""}]}', "repos.0.project must not be empty"],
    ['{"repos": [{"name": "a", "path": "a"}]}', "does not exist"],
    ['{"repos": [{"name": "a", "path": ".", "remote": "r.git"}]}', "is not the top folder of a git clone"],
    ['{"repos": [{"name": "a", "path": "a", "remote": "--upload-pack=x"}]}', 'cannot start with "-"'],
    [
      '{"repos": [{"name": "a", "path": "a", "remote": "r"}, {"name": "b", "path": "a", "remote": "r"}]}',
      "read twice",
    ],
    ['{"repos": [', "it is not JSON"],
  ])("%s is refused", async (config, message) => {
    const { value } = await configured(config).attempt("list");
    expect(value).toEqual({ code: "invalid", error: expect.stringContaining(message) });
  });
});
