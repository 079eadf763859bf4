import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, initialised, inRepository, project, teammateOf, titles } from "../support/checkouts.js";
import { readFiles, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryFile, repository } from "../support/repositories.js";

const EVERYWHERE = { scope: "no project: visible everywhere" };
const refusal = (call) => call.then(JSON.stringify, (error) => error);
const blogBeside = (shop) => shop.at(repository("blog", "https://example.com/acme/blog.git"));
const placeOf = ({ stored }) => (stored.startsWith("in the repository") ? "repository" : "own");

test("a note written in a checkout belongs to its project, whatever its type, unless it is for everywhere", async () => {
  const shop = project();
  const { note, brief, list } = await shop.memory();
  for (const entry_type of ["note", "preference", "pattern", "decision"]) {
    const more = { entry_type, force: true };
    expect(await note(`Here ${entry_type}`, "At two.", more)).toMatchObject({ project: "shop" });
    expect(await note(`Also ${entry_type}`, "At one.", { ...more, part_of: [] })).toMatchObject({
      project: "shop",
    });
    expect(await note(`All ${entry_type}`, "At six.", { ...more, project: "" })).toMatchObject(EVERYWHERE);
  }
  expect(await note("File", "Waits.", { resource: "src/net/retry.ts", project: "" })).toMatchObject(
    EVERYWHERE,
  );
  const scoped = "**Preference:** Never raise MAX_ATTEMPTS.\n**Scope:** Only in payment code.";
  await note("Attempts", scoped, { entry_type: "preference" });
  expect((await list({ part_of: ["."] })).total).toBe(9);
  expect((await brief()).text).toContain("Never raise MAX_ATTEMPTS. (scope: Only in payment code.)");
  const { text } = await blogBeside(shop).json("brief");
  expect(text.match(/(?<=^- )(?:\w+ preference|Attempts)/gm)).toEqual(["All preference"]);
  const outside = await shop.at(tempFolder()).command(["list", "--project", "."]);
  expect(outside.stderr).toContain("There is no current project");
});

test("a type that takes no project gets none", async () => {
  const shop = project();
  const types = { hub: { membership_target: true }, law: { membership: "none" } };
  writeFiles(shop.data, { "schema.json": JSON.stringify({ version: 1, types }) });
  expect(await (await shop.memory()).note("Tabs", "Never.", { entry_type: "law" })).toMatchObject(EVERYWHERE);
});

test("a title changes only the one entry that it fits here", async () => {
  const shop = await initialised();
  const [here, blog, nowhere] = await Promise.all(
    [shop, blogBeside(shop), shop.at(tempFolder())].map((place) => place.memory()),
  );
  const blogs = await blog.note("Deploys", "Copy the pages.", { entry_type: "procedure" });
  const other = await here.note("Lunch", "The canteen closes at two.");
  const changes = (entry_id) => [
    here.edit({ entry_id, action: "append", content: "More." }),
    here.remember({ entry_id, content: "New." }),
    here.review({ entry_id, verdict: "deprecate" }),
    here.review({ entry_id: other.id, verdict: "replace", other_id: entry_id }),
    here.note("Shipping", "By helm.", { replaces: [entry_id] }),
    here.forget({ entry_id }),
    here.forget({ entry_id, purge: true }),
    here.history({ entry_id, restore: true }),
    here.share({ entry_id }),
  ];
  const expectRefused = async (name, count) => {
    for (const error of await Promise.all(changes(name).map(refusal)))
      expect([error.code, error.details?.candidates.length]).toEqual(["ambiguous", count]);
  };
  await expectRefused("Deploys", 1);
  expect((await refusal(nowhere.note("Deploys", "Any.", { entry_type: "procedure" }))).code).toBe("invalid");
  expect((await here.note("Deploys", "Ship with helm.", { entry_type: "procedure" })).action).toBe("created");
  expect((await blog.recall({ entry_id: blogs.id })).content).toBe("Copy the pages.");

  await here.note("Tunnel", "Run make tunnel.");
  const own = await here.note("Tunnel", "Mine is on port 9.", { private: true });
  await expectRefused("Tunnel", 2);
  expect((await refusal(here.note("Tunnel", "Which?"))).code).toBe("ambiguous");
  expect(await here.note("Tunnel", "Mine is on port 8.", { private: true })).toMatchObject({ id: own.id });
  expect(await here.note("Lunch", "It closes at three.")).toMatchObject({ id: other.id, action: "updated" });
});

test("the only entry of a title, if it has no project, is updated and keeps none", async () => {
  const shop = await initialised();
  const { note } = await shop.memory();
  const { id } = await note("Backoff", "retryDelay stops growing at half a minute.", { project: "" });
  expect((await refusal(note("The cap", "retryDelay stops growing at half a minute."))).code).toBe(
    "duplicate",
  );
  const updated = await note("Backoff", "It doubles.", { resource: "src/net/retry.ts" });
  expect(updated).toMatchObject({ id, stored: "private", ...EVERYWHERE });
  await (await blogBeside(shop).memory()).note("Backoff", "None here.", { project: "." });
  expect(await note("Backoff", "It triples.")).toMatchObject({ action: "created", project: "shop" });
  expect((await refusal(note("Backoff", "Which?"))).code).toBe("ambiguous");
});

test("personal notes stay in the user's own store, and only private or project moves a file", async () => {
  const shop = await initialised();
  const { note, remember, recall } = await shop.memory();
  const cases = [
    [{}, "repository", { tags: ["a"], entry_type: "preference" }, "repository"],
    [{}, "repository", { project: "." }, "repository"],
    [{}, "repository", { private: true }, "own"],
    [{}, "repository", { project: "" }, "own"],
    [{}, "repository", { project: "billing" }, "own"],
    [{ entry_type: "preference" }, "own", { entry_type: "note", project: "." }, "own"],
    [{ entry_type: "preference", project: "." }, "own", { private: false }, "repository"],
    [{ entry_type: "preference", project: "" }, "own", { project: "." }, "own"],
    [{ entry_type: "preference", private: false }, "repository", {}, "repository"],
    [{ private: true }, "own", {}, "own"],
    [{ private: true }, "own", { private: false }, "repository"],
    [{ private: true, project: "" }, "own", { project: "." }, "own"],
    [{ project: "" }, "own", { project: "." }, "repository"],
    [{ project: "" }, "own", { private: false }, "own"],
    [{ project: "billing" }, "own", { project: "." }, "own"],
  ];
  for (const [i, [first, before, change, after]] of cases.entries()) {
    const created = await note(`Case ${i}`, `First ${i}.`, { ...first, force: true });
    const updated = await remember({ entry_id: created.id, content: `Second ${i}.`, ...change });
    expect([first, change, placeOf(created), placeOf(updated)]).toEqual([first, change, before, after]);
    expect((await recall({ entry_id: created.id })).content).toBe(`Second ${i}.`);
    expect(inRepository(shop).includes(`Case ${i}\n`)).toBe(after === "repository");
  }
  expect(inRepository(shop)).not.toContain("private:");
  expect((await shop.json("doctor")).checks.duplicate_id?.count ?? 0).toBe(0);
});

test("share gives the team the entry as it is now, and nothing of its private past", async () => {
  const shop = await initialised();
  const { note, remember, list } = await shop.memory();
  const first = await note("Bob breaks builds", "Watch Bob.", { private: true });
  const { id } = await remember({ entry_id: first.id, content: "Review twice.", supersede: true });
  await remember({ entry_id: id, title: "Reviews" });
  expect(await shop.json("share", "Reviews")).toMatchObject({ id, action: "updated", project: "shop" });
  expect(inRepository(shop) + readdirSync(join(shop.root, ".inkwell/entries"))).not.toMatch(
    /bob|supersedes/i,
  );
  expect((await list({ part_of: ["."] })).entries.map(({ title }) => title)).toEqual(["Reviews"]);
  expect((await shop.json("share", id)).action).toBe("unchanged");

  const general = await note("Lunch", "At noon.", { project: "" });
  expect(placeOf(await shop.json("share", general.id))).toBe("repository");
  await shop.json("forget", general.id, "--purge");
  expect(JSON.stringify(readFiles(join(shop.data, "history")))).not.toContain("At noon");
  const billing = await note("Dunning", "Twice.", { project: "billing" });
  await expect(shop.json("share", billing.id)).rejects.toThrow("not of this project alone");
  const blog = blogBeside(shop);
  await expect(blog.json("share", await blog.note("Pages", "Static."))).rejects.toThrow("inkwell init");
  shop.commit();
  expect(await titles(teammateOf(shop))).toContain("Reviews");
});

test("what replaces a private note is private", async () => {
  const { note } = await (await initialised()).memory();
  const { id } = await note("Salary", "Ask in March.", { private: true });
  expect(placeOf(await note("Raise", "Ask in May.", { replaces: [id] }))).toBe("own");
  const preference = await note("Go", "Explain each idiom.", { entry_type: "preference" });
  expect(placeOf(await note("New to Go", "Spell things out.", { replaces: [preference.id] }))).toBe("own");
});

test("check fails on a private file in .inkwell that is no entry", async () => {
  const shop = await initialised();
  const text = entryFile({ private: true }, "Mine.");
  const paths = [".inkwell/entries/.trash/a.md", ".inkwell/entries/b.md", ".inkwell/c.md"];
  shop.write({
    ".inkwell/entries/.inkwellignore": "b.md",
    ...Object.fromEntries(paths.map((path) => [path, text])),
  });
  const { stdout, status } = await shop.command(["check", "--json"]);
  expect([
    status,
    JSON.parse(stdout)
      .private.map(({ path }) => path)
      .sort(),
  ]).toEqual([1, paths.sort()]);
});

test("init --adopt leaves preferences, a personal memory, and what links to them by name", async () => {
  const shop = project();
  const folder = join(tempFolder(), ".claude/projects", shop.root.replace(/[^A-Za-z0-9]/g, "-"), "memory");
  const memory = (name, type) => entryFile({ name, description: name, type }, `${name}, said once.`);
  writeFiles(folder, {
    "user.md": memory("Background", "user"),
    "feedback.md": memory("Tone", "feedback"),
    "project.md": memory("Freeze", "project"),
    "loose.md": "# Moods\n\nTired on Mondays.\n",
  });
  await shop.json("import", folder);
  const { note } = await shop.memory();
  await note("Backoff", "retryDelay doubles; see [[Freeze]].");
  await note("Summaries", "Keep them short, as [[Tone]] says.");
  await note("Release notes", "As in [[Summaries]].");
  const { adopted } = await shop.json("init", "--adopt");
  expect(adopted.map(({ title }) => title).sort()).toEqual(["Backoff", "Freeze"]);
  expect(inRepository(shop)).not.toMatch(/Background|Tone|Moods|Summaries/);
});

test("no link takes a private entry's title into a shared file", async () => {
  const shop = await initialised();
  const { note, remember, edit, review, share } = await shop.memory();
  const { id } = await note("Salary review", "Ask in March.", { private: true });
  await remember({ entry_id: id, title: "Pay talk" });
  const shared = await note("Calendar", "Little happens.");
  for (const link of [
    "[[Pay talk]]",
    "[[salary review|this]]",
    `[the pay\nTalk](kb://${id.slice(0, 8)})`,
    `Pay talk (kb://${id})`,
    "[[Pay talk.md]]",
    `[[${id}|this]]`,
    `[why](salary-review-${id.slice(0, 8)}.md)`,
  ]) {
    const content = `See ${link}.`;
    const own = await note("Mine", content, { private: true, force: true });
    const writes = [
      note("Plans", content, { force: true }),
      edit({ entry_id: shared.id, action: "append", content }),
      remember({ entry_id: shared.id, content, supersede: true }),
      share({ entry_id: own.id }),
      review({ entry_id: shared.id, verdict: "deprecate", reason: content }),
    ];
    for (const error of await Promise.all(writes.map(refusal)))
      expect(error.message).toContain("drop the link");
  }
  expect((await note("Plans", `As [said](kb://${id}).`)).warnings.join()).toContain("teammates lack");
  expect(inRepository(shop)).not.toMatch(/salary|talk/i);
  const linking = await note("Dates", "In the [[Calendar]].");
  expect((await remember({ entry_id: shared.id, private: true })).warnings.join()).toContain(linking.id);
});

test("a defaulted project matches no sync route, and a route counts as asking to share", async () => {
  const { root, args, data } = project();
  const [clone, folder] = [repository("team"), tempFolder()];
  writeFiles(folder, {
    "sync.json": JSON.stringify({ repos: [{ name: "team", path: clone, project: "shop" }] }),
    "notes/secret.md": entryFile({ title: "Secret", private: true }, "Mine."),
    "notes/pointer.md": entryFile({ title: "Pointer" }, "See [[Secret]]."),
  });
  const shop = checkoutAt(root, [...args, "--sync-config", `${folder}/sync.json`], data);
  const shared = () => Object.keys(readFiles(`${clone}/entries`)).map((name) => name.split("-")[0]);
  const backoff = await shop.note("Backoff", "retryDelay doubles.");
  await shop.note("Queue", "In Postgres.", "--entry-type", "decision", "--resource", "src/cli.py");
  await shop.json("import", join(folder, "notes"), "--project", "shop");
  expect(shared()).toEqual([]);
  await shop.note("Holidays", "Ask first.", "--project", ".", "--entry-type", "preference");
  expect((await shop.json("share", backoff)).stored).toBe("shared through team");
  await shop.command(["sync"]);
  expect(shared()).toEqual(["backoff", "holidays", "shop"]);
  await shop.json("remember", "--entry-id", backoff, "--private");
  await shop.note("Tone", "Be brief.", "--entry-type", "preference");
  await shop.command(["sync", "--adopt"]);
  expect(shared()).toEqual(["holidays", "queue", "shop"]);
});
