import { expect, test } from "bun:test";
import { mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { hooksOn } from "../support/agents.js";
import {
  checkoutAt,
  initialised,
  inRepository,
  project,
  teammateOf,
  titles,
  worktreeOf,
} from "../support/checkouts.js";
import { BINARY, eventually, NO_MODEL, readFiles, run, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const adr = (title, status, decision) =>
  `# ${title}\n\nDate: 2021-03-04\n\n## Status\n\n${status}\n\n## Context\n\nOrders need a home.\n\n## Decision\n\n${decision}\n\n## Consequences\n\nSome.\n`;
const SOURCES = {
  "AGENTS.md": "# Agents\n\nBe brief.\n\nWaiting is done by `src/net/sleep.ts`.\n",
  "docs/adr/0001-use-mongo.md": adr("1. Use Mongo", "Superseded by ADR-0002", "Use Mongo, by `src/cli.py`."),
  "docs/adr/0002-use-postgres.md": adr("2. Use Postgres", "Accepted", "Use Postgres, by `src/cli.py`."),
  ".claude/rules/config.md":
    '---\npaths: ["config/**/*.yml"]\n---\nPorts are agreed with the platform team.\n',
};

const teamNote = (shop, title, content) =>
  shop.json("remember", title, content, "--entry-type", "note", "--project", ".", "--force");

test("init finds ADRs and rules, the brief has the current decisions, and git sees only .inkwell", async () => {
  const shop = project(SOURCES);
  expect((await shop.json("init")).sources).toEqual([
    "AGENTS.md",
    ".claude/rules/**/*.md",
    "docs/adr/**/*.md",
  ]);
  const { text } = await shop.json("brief");
  expect(text).toMatch(/Current decisions:\n- .*Use Postgres/);
  expect(text).not.toContain("Use Mongo");
  expect((await shop.json("search", "brief")).results[0].source_file).toBe("AGENTS.md");
  expect(shop.git("status", "--porcelain").trim()).toBe("?? .inkwell/");
  expect(readdirSync(join(shop.root, ".inkwell")).sort()).toEqual(["config.json", "entries"]);
});

test("a project's entry goes to the repository, and a teammate needs only to clone", async () => {
  const shop = await initialised();
  expect((await teamNote(shop, "Pool size", "Twenty connections.")).stored).toContain(
    ".inkwell/entries/pool-size",
  );
  const general = await shop.json("remember", "Lunch", "At noon.", "--entry-type", "note", "--project", "");
  expect(general.stored).toBe("private");
  await shop.note("Doubts", "About the pool.", "--project", ".", "--private");
  expect(inRepository(shop)).not.toMatch(/Lunch|Doubts/);
  shop.commit();
  const teammate = teammateOf(shop);
  expect((await teammate.json("search", "connections")).results[0]).toMatchObject({ title: "Pool size" });
  expect((await teammate.json("list", "--project", ".")).entries.map(({ title }) => title)).toContain(
    "Pool size",
  );
  await teammate.json("edit", "Pool size", "append", "Ten in staging.");
  expect(inRepository(teammate)).toContain("Ten in staging.");
});

test("the repository takes no secret, even where secrets are allowed", async () => {
  const shop = await initialised();
  const key = `ghp_${"a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8"}`;
  const { status } = await shop.command([
    "remember",
    "Token",
    key,
    "--entry-type",
    "note",
    "--project",
    ".",
    "--allow-secrets",
  ]);
  expect([status > 0, inRepository(shop)]).toEqual([true, ""]);
});

test("init moves entries only with --adopt", async () => {
  const shop = project();
  const { id } = await teamNote(shop, "Pool size", "Twenty connections.");
  await shop.note("Doubts", "About the pool.", "--project", ".", "--private");
  expect(await shop.json("init")).toMatchObject({ adopted: [], left_private: 1 });
  expect((await shop.command(["init"])).stdout).toContain("moves such entries there:\n  Pool size\n");
  expect((await shop.json("init", "--adopt")).adopted).toEqual([{ id, title: "Pool size" }]);
  expect(inRepository(shop)).toContain("Twenty connections.");
  expect(Object.values(shop.stored()).join("")).not.toContain("Twenty connections.");
  expect((await shop.json("recall", id)).content).toContain("Twenty");
});

test("entries follow the branch, switching is no deletion, and two branches merge", async () => {
  const shop = await initialised();
  const agent = await shop.agent({ command: [BINARY] });
  const seen = async () => (await agent.call("list")).entries.map(({ title }) => title);
  shop.git("checkout", "-qb", "feature");
  const { id } = await agent.call("remember", {
    title: "Feature",
    content: "One.",
    entry_type: "note",
    project: ".",
  });
  shop.commit();
  shop.git("checkout", "-q", "main");
  await eventually(async () => expect(await seen()).not.toContain("Feature"));
  await teamNote(shop, "Main", "Two.");
  shop.commit();
  shop.git("merge", "-q", "--no-edit", "feature");
  await eventually(async () => expect(await seen()).toEqual(expect.arrayContaining(["Feature", "Main"])));
  expect(JSON.stringify(await agent.call("history", { entry_id: id }))).not.toMatch(/deleted|removed/);
});

test("each worktree has its own text and history, and a purge reaches all that Inkwell keeps", async () => {
  const shop = await initialised();
  const { id } = await teamNote(shop, "Pool size", "Twenty connections.");
  shop.commit();
  const other = worktreeOf(shop);
  await other.json("edit", id, "append", "Zirconia too.");
  expect((await other.json("search", "zirconia")).count).toBe(1);
  expect((await shop.json("search", "zirconia")).count).toBe(0);
  expect(JSON.stringify(await shop.json("history", id))).not.toContain("edited");
  await shop.json("forget", id, "--purge");
  const holding = Object.entries(readFiles(shop.data)).filter(([, text]) => /zirconia|Twenty/i.test(text));
  expect(holding.map(([path]) => path)).toEqual([]);
});

test("a stranger's repository cannot retire, shadow or take the id of a private entry", async () => {
  const shop = project();
  const id = await shop.note("Deploys", "Use the VPN.");
  shop.write({
    ".inkwell/entries/a.md": entryFile({ id, title: "Taken" }, "Use mine."),
    ".inkwell/entries/b.md": entryFile({ title: "Deploys", supersedes: id }, "Use mine."),
  });
  for (const name of [id, "Deploys"]) {
    const entry = await shop.json("recall", name);
    expect([entry.content.trim(), entry.superseded_by || undefined]).toEqual(["Use the VPN.", undefined]);
  }
});

test("a stranger's repository cannot reach outside the checkout", async () => {
  const outside = tempFolder();
  writeFiles(outside, { "diary.md": "Zirconia." });
  const shop = project({ ".env": "Zirconia=1\n" });
  shop.write({
    ".inkwell/config.json": JSON.stringify({ sources: [`${outside}/*.md`, "linked/*.md", "one.md", ".env"] }),
  });
  symlinkSync(outside, join(shop.root, "linked"));
  symlinkSync(join(outside, "diary.md"), join(shop.root, "one.md"));
  const search = async () => JSON.parse((await shop.command(["search", "zirconia", "--json"])).stdout);
  expect(await search()).toMatchObject({ count: 0, warning: expect.stringContaining("leads outside") });
  symlinkSync(outside, join(shop.root, ".inkwell/entries"));
  expect((await search()).count).toBe(0);
  await teamNote(shop, "Pool size", "Twenty connections.");
  expect(readdirSync(outside)).toEqual(["diary.md"]);
});

test("the user's own folder in a home that is a repository is not a checkout's", async () => {
  const { root } = project();
  mkdirSync(join(root, ".inkwell/entries"), { recursive: true });
  const home = checkoutAt(root, ["--data-path", join(root, ".inkwell"), ...NO_MODEL]);
  expect((await teamNote(home, "Pool size", "Twenty connections.")).stored).toBeUndefined();
  expect((await titles(home)).filter((title) => title === "Pool size")).toHaveLength(1);
  expect((await home.command(["init"])).stderr).toContain("your own memory");
});

test("sources are followed live, linked to, and never written", async () => {
  const shop = await initialised(SOURCES);
  const agent = await shop.agent();
  const { id } = await agent.call("recall", { entry_id: "docs/adr/0002-use-postgres.md" });
  const linking = await shop.note("Why SQL", `See [the record](kb://${id}).`, "--private");
  expect((await shop.json("recall", linking)).relations.out[0].id).toBe(id);
  for (const words of [
    ["edit", id, "append", "More."],
    ["forget", id],
    ["forget", id, "--purge"],
    ["review", id, "deprecate"],
  ])
    expect((await shop.command(words)).stderr).toContain("docs/adr/0002-use-postgres.md is a source");
  await shop.command(["doctor", "--fix"]);
  expect(shop.git("status", "--porcelain").trim()).toBe("");
  shop.write({ "docs/adr/0003-use-zirconia.md": adr("3. Use zirconia", "Accepted", "Use it.") });
  await eventually(async () => expect((await agent.call("search", { query: "zirconia" })).count).toBe(1));
});

test("a rule comes up before a file that it applies to is edited", async () => {
  const shop = await initialised({
    ".cursor/rules/config.mdc":
      "---\nglobs: config/**/*.yml\n---\nPorts are agreed with the platform team.\n",
  });
  const edit = (path) =>
    hooksOn(shop.args, { cwd: shop.root, session: crypto.randomUUID() }).send("PreToolUse", {
      tool_name: "Edit",
      tool_input: { file_path: join(shop.root, path) },
    });
  expect(JSON.stringify(await edit("config/db.yml"))).toContain("platform team");
  expect(await edit("package.json")).toBeUndefined();
});

test("check names a source's line, only marks a current ADR, and keeps a dismissal", async () => {
  const shop = await initialised(SOURCES);
  for (const path of ["src/net/sleep.ts", "src/cli.py"]) rmSync(join(shop.root, path));
  shop.commit("Remove");
  const { status, stdout } = await shop.command(["check"]);
  expect(status).toBe(1);
  expect(stdout).toContain(
    `AGENTS.md:5 names \`src/net/sleep.ts\`, removed in ${shop.git("rev-parse", "HEAD").slice(0, 7)}`,
  );
  expect(await shop.marks()).toEqual({
    Agents: "gone src/net/sleep.ts",
    "2. Use Postgres": "changed src/cli.py",
  });
  expect((await shop.json("brief")).text).toMatch(/Current decisions:\n- .*Use Postgres/);

  await expect(shop.json("review", "AGENTS.md", "confirm")).rejects.toThrow("Nothing was dismissed");
  await shop.json("review", "AGENTS.md", "confirm", "--reason", "It is an example");
  expect(shop.git("status", "--porcelain").trim()).toBe("?? .inkwell/dismissed.txt");
  shop.commit();
  expect((await teammateOf(shop).command(["check"])).status).toBe(0);
});

test("an undo never brings a private draft into the repository", async () => {
  const shop = project();
  const { id } = await teamNote(shop, "Pool size", "Twenty, since Bob broke it.");
  await shop.json("remember", "--entry-id", id, "--content", "Twenty.");
  await shop.json("init", "--adopt");
  expect((await shop.command(["history", id, "--restore"])).stderr).toContain("was private");
  expect(inRepository(shop)).not.toContain("Bob");
});

test("a moved checkout keeps its history, which a purge reaches from anywhere", async () => {
  const shop = await initialised();
  const { id } = await teamNote(shop, "Pool size", "Zirconia.");
  await shop.json("forget", id);
  const moved = shop.at(join(tempFolder(), "moved"));
  renameSync(shop.root, moved.root);
  await moved.json("history", id, "--restore");
  expect(inRepository(moved)).toContain("Zirconia.");
  await moved.json("forget", id);
  await shop.at(tempFolder()).json("forget", id, "--purge");
  expect(Object.values(readFiles(shop.data)).join("")).not.toContain("Zirconia");
});

test("doctor leaves the team's id alone when a private copy has it too", async () => {
  const shop = await initialised();
  await teamNote(shop, "Pool size", "Twenty connections.");
  shop.commit();
  writeFiles(shop.data, { "entries/copy.md": inRepository(shop) });
  await shop.command(["doctor", "--fix"]);
  expect(shop.git("status", "--porcelain").trim()).toBe("");
});

test("in a fork, the checkout's entries and hub belong to the fork's project", async () => {
  const shop = await initialised({
    ".inkwell/entries/shop.md": entryFile({ type: "hub" }, "Sells teapots."),
  });
  await teamNote(shop, "Pool size", "Twenty connections.");
  shop.commit();
  const fork = teammateOf(shop);
  fork.git("remote", "set-url", "origin", "https://example.com/kim/teashop.git");
  const { project, text } = await fork.json("brief");
  expect([project, text]).toEqual(["teashop", expect.stringMatching(/Sells teapots.*Pool size/s)]);
});

test("a hook asks its own worktree, and leaves out what the client loads anyway", async () => {
  const shop = await initialised({
    "AGENTS.md": "# Agents\n\nZirconia crucibles come from Kyoto.\n",
    "CLAUDE.md": "@AGENTS.md\n",
  });
  const { id } = await teamNote(shop, "Staging pool size", "The staging pool has twenty connections.");
  shop.commit();
  const other = worktreeOf(shop);
  await other.json("edit", id, "replace_text", "ninety", "--find", "twenty");
  const env = { XDG_CACHE_HOME: tempFolder() };
  await checkoutAt(shop.root, shop.args, shop.data, env).agent();
  const prompt = ({ root }, text) =>
    hooksOn(shop.args, { cwd: root, env, session: crypto.randomUUID() }).prompt(text);
  expect(await prompt(shop, "What is the staging pool size?")).toContain("twenty");
  expect(await prompt(other, "What is the staging pool size?")).toContain("ninety");
  expect(await prompt(shop, "Do zirconia crucibles come from Kyoto?")).toBeUndefined();
});

test("a source is found whichever way its accents were typed", async () => {
  const config = JSON.stringify({ sources: ["café.md".normalize("NFD")] });
  expect(await titles(project({ "café.md": "# Menu\n", ".inkwell/config.json": config }))).toContain("Menu");
});

test("init names the entries that it leaves, and a new rules file corrects none of them", async () => {
  const shop = project();
  const text = "retryDelay doubles after each failed request, up to a minute.";
  const id = "Retry delay doubles";
  await shop.note(id, text, "--entry-type", "preference");
  writeFiles(shop.root, { "AGENTS.md": `# Retry delay rules\n\n${text}\n` });
  shop.commit("Add rules");
  const { stdout } = await run(["init", "--adopt", "--data-path", shop.data, ...NO_MODEL], {
    cwd: shop.root,
  });
  expect(stdout).toContain(`${(await shop.json("recall", id)).id.slice(0, 8)}  ${id}`);
  expect(await shop.json("recall", id)).not.toHaveProperty("newer");
});

test("replies say how to share a private note, where a verdict went, and that a merge is unfinished", async () => {
  const shop = await initialised();
  const own = await shop.json("remember", "Delay", "retryDelay doubles.", "--entry-type", "preference");
  expect(own.stored).toContain(`inkwell share ${own.id.slice(0, 8)}`);
  const shared = await teamNote(shop, "Waits", "They grow.");
  expect((await shop.json("review", shared.id, "distinct", own.id)).warnings.join()).toContain(own.id);
  const merged = "<<<<<<< HEAD\nsuperseded_by: a\n=======\nsuperseded_by: b\n>>>>>>> other";
  writeFiles(shop.root, { ".inkwell/entries/old.md": `---\ntitle: Old\n${merged}\n---\n\nWas.\n` });
  expect((await shop.json("recall", "old")).warning).toContain("git's conflict markers");
});

test("a link to a private entry is pointed out, and init shares that entry by name", async () => {
  const shop = await initialised();
  const id = await shop.note("Delay", "retryDelay doubles.", "--entry-type", "preference");
  const secret = await shop.note("Doubts", "About the pool.", "--project", ".", "--private");
  const links = `[as it doubles](kb://${id}#derived), [they say](kb://${secret})`;
  const { warnings } = await teamNote(shop, "Waits", `They grow, ${links}.`);
  expect(warnings.join().match(/inkwell share [\w-]+/g)).toEqual([`inkwell share ${id}`]);
  expect(JSON.stringify(await shop.json("doctor"))).toContain("is private, so teammates lack it");
  const [, lacking] = (await shop.command(["init"])).stdout.split("which teammates lack");
  expect(lacking.match(/Delay|Doubts/g).sort()).toEqual(["Delay", "Doubts"]);

  const refused = await shop.command(["init", "--adopt", id, secret]);
  expect([refused.status, refused.stderr]).toEqual([1, expect.stringContaining("is marked private")]);
  expect(inRepository(shop)).not.toMatch(/retryDelay|pool/);
  expect((await shop.json("init", "--adopt", id)).adopted).toEqual([{ id, title: "Delay" }]);
  shop.commit();
  expect((await teammateOf(shop).command(["check"])).status).toBe(0);
});

test("a private entry that one in the repository replaces stays retired on other branches, until that is undone", async () => {
  const shop = await initialised();
  const old = await shop.note("Delay", "retryDelay doubles.", "--project", "");
  shop.git("switch", "-qc", "feature");
  const id = await shop.note("Delay", "retryDelay triples.", "--project", ".", "--replaces", old);
  expect(await shop.json("recall", old)).toMatchObject({ superseded_by: id });
  expect(await shop.json("recall", old)).not.toHaveProperty("deprecated");
  shop.commit();
  shop.git("switch", "-q", "main");
  expect(await titles(shop)).not.toContain("Delay");
  expect((await shop.json("recall", old)).deprecated).toContain("in the repository");
  shop.git("switch", "-q", "feature");
  await shop.json("forget", id);
  expect((await shop.json("search", "retryDelay")).results).toMatchObject([{ id: old }]);
});

test("a committed note is judged although its code was changed before the squash", async () => {
  const shop = await initialised();
  shop.git("switch", "-qc", "feature");
  shop.write({
    "src/jitter.ts": "export function addJitter() {\n  return 1;\n}\nexport const MAX_JITTER = 1;\n",
  });
  await teamNote(shop, "Jitter", "addJitter spreads the load.");
  await teamNote(shop, "Bound", "MAX_JITTER bounds it.");
  shop.commit();
  shop.replace("src/jitter.ts", "addJitter", "spread");
  shop.replace("src/jitter.ts", "= 1", "= 2");
  shop.commit();
  shop.git("switch", "-q", "main");
  shop.git("merge", "-q", "--squash", "feature");
  shop.commit();
  shop.git("branch", "-qD", "feature");
  const teammate = teammateOf(shop);
  expect(await teammate.marks()).toEqual({ Jitter: "gone addJitter" });
  teammate.replace("src/jitter.ts", "= 2", "= 3");
  expect(await teammate.marks()).toMatchObject({ Bound: "changed MAX_JITTER" });
});

test("check names damaged files, and a title with a colon costs a note nothing else", async () => {
  const shop = await initialised();
  writeFiles(shop.root, {
    ".inkwell/entries/a.md":
      "---\ntitle: Debugging: call it\ncues:\n  - why is tab silent\n---\n\nBy hand.\n",
    ".inkwell/entries/b.md":
      "---\ntitle: B\n<<<<<<< HEAD\nupdated: 2026-01-01\n=======\nupdated: 2026-01-02\n>>>>>>> b\n---\n\nText.\n",
  });
  expect(await shop.json("recall", "a")).toMatchObject({
    title: "Debugging: call it",
    cues: ["why is tab silent"],
  });
  const { stdout } = await shop.command(["check"]);
  expect(stdout).toContain(".inkwell/entries/a.md:2: ");
  expect(stdout).toContain(".inkwell/entries/b.md:3: its frontmatter holds git's conflict markers");
  expect((await shop.command(["check", "--github"])).stdout).toContain(
    "::error file=.inkwell/entries/b.md,line=3",
  );
  expect((await shop.command(["edit", "B", "append", "More."])).stderr).toContain(
    ".inkwell/entries/b.md cannot",
  );
});

test("after the origin has moved, the brief says how to get the project back", async () => {
  const shop = project();
  await shop.note("Delay", "retryDelay doubles.");
  shop.git("remote", "set-url", "origin", "https://example.com/other/shop.git");
  const [, id, resource] = /entry_id (\w+) and resource (\S+)\./.exec((await shop.json("brief")).text);
  await shop.json("remember", "--entry-id", id, "--resource", resource);
  expect((await shop.json("brief")).text).toContain("Delay");
});

test("on a branch from before init, a moved entry is not restored as a private copy unless it is lost", async () => {
  const shop = project();
  const { id, version } = await teamNote(shop, "Pool size", "Twenty connections.");
  await shop.json("init", "--adopt");
  shop.git("switch", "-qc", "inkwell");
  shop.commit();
  shop.git("switch", "-q", "main");
  expect((await shop.command(["history", id, "--restore"])).stderr).toContain("moved to a repository");
  expect(await shop.json("history", id, "--restore", "--version", version)).toMatchObject({
    action: "restored",
  });
});

test("an import says what it left in the checkout", async () => {
  const shop = await initialised();
  await teamNote(shop, "Pool size", "Twenty connections.");
  const file = join(tempFolder(), "all.jsonl");
  await shop.json("export", file);
  const imported = await run(["import", file, "--data-path", tempFolder(), ...NO_MODEL], { cwd: shop.root });
  expect(imported.stdout).toContain("only this checkout has 2");
});

test.each([
  ["emptied", () => ""],
  ["overwritten", () => "Scribbles.\n"],
  ["robbed of its first line", (text) => text.slice(4)],
])("a file that was %s by hand is restored in its place, and that can be undone", async (_, damage) => {
  const shop = await initialised();
  const { id } = await teamNote(shop, "Rule", "It stays.");
  const folder = join(shop.root, ".inkwell/entries");
  const [name, text] = Object.entries(readFiles(folder)).find(([name]) => name.endsWith(".md"));
  const ownFiles = shop.stored();
  writeFiles(folder, { [name]: damage(text) });
  expect((await shop.command(["doctor"])).stdout).toContain(`inkwell history ${id} --restore`);
  await shop.json("history", id, "--restore");
  expect([inRepository(shop), shop.stored()]).toEqual([text, ownFiles]);
  await shop.json("history", id, "--restore");
  expect(inRepository(shop)).toContain(damage(text));
  expect(inRepository(shop)).not.toBe(text);
});

test("a restore over a file without its id keeps the text that it gained, and a purge then leaves none", async () => {
  const shop = project();
  const id = await shop.note("Contact", "Lives at Zebrastreet 5.");
  const [[name, text]] = Object.entries(shop.stored());
  writeFiles(join(shop.data, "entries"), { [name]: `${text.replace(/^id:.*\n/m, "")}Has a dog.\n` });
  await shop.json("history", id, "--restore");
  expect((await shop.json("recall", id)).content).toContain("Has a dog.");
  await shop.json("forget", id, "--purge");
  expect(JSON.stringify(readFiles(shop.data))).not.toContain("Zebrastreet");
});

test.each(["its old id", "its title"])(
  "a purge by %s names the rest of a file that lost its id",
  async (by) => {
    const shop = project();
    const id = await shop.note("Contact", "Lives at Zebrastreet 5.");
    const [[name, text]] = Object.entries(shop.stored());
    writeFiles(join(shop.data, "entries"), { [name]: text.replace(/^id:.*\n/m, "") });
    const { warning } = await shop.json("forget", by === "its title" ? "Contact" : id, "--purge");
    await shop.json("forget", /purge ([\w-]{36})/.exec(warning)[1], "--purge");
    expect(JSON.stringify(readFiles(shop.data))).not.toContain("Zebrastreet");
  },
);

test("an entry whose file name another has taken is restored beside it", async () => {
  const shop = await initialised();
  const { id } = await teamNote(shop, "Rule", "It stays.");
  const folder = join(shop.root, ".inkwell/entries");
  const name = readdirSync(folder).find((name) => name.endsWith(".md"));
  writeFiles(folder, { [name]: `---\nid: ${crypto.randomUUID()}\n---\nAnother note.\n` });
  await shop.json("history", id, "--restore");
  expect(inRepository(shop)).toContain("It stays.");
  expect(inRepository(shop)).toContain("Another note.");
});

test("init says if git ignores the entries, and its remedy works", async () => {
  const shop = project({ ".gitignore": ".*\n*.md\n" });
  expect((await shop.json("init")).warning).toContain('"!.inkwell/" and "!.inkwell/**"');
  shop.write({ ".gitignore": ".*\n*.md\n!.inkwell/\n!.inkwell/**\n" });
  expect(await shop.json("init")).not.toHaveProperty("warning");
});

test("init moves no entry that the repository has with another text", async () => {
  const shop = await initialised();
  const id = await shop.note("Cap", "retryDelay has a cap.", "--entry-type", "preference");
  const [name, text] = Object.entries(shop.stored()).find(([, text]) => text.includes("has a cap"));
  shop.write({ [`.inkwell/entries/${name}`]: text.replace("has a cap", "has none") });
  await expect(shop.json("init", "--adopt", id)).rejects.toThrow("in .inkwell already");
});
