import { expect, test } from "bun:test";
import { join } from "node:path";
import { uuidFrom } from "../../src/base/hash.ts";
import { keyOfResource } from "../../src/git/project-keys.ts";
import { openAgent, openStore, readFiles, tempFolder } from "../support/inkwell.js";
import { agentIn, decision, git, hasGit, repository, titlesOf } from "../support/repositories.js";

const hubs = async ({ call }) => (await call("list", { entry_type: "hub" })).entries;

const gitTest = test.skipIf(!hasGit);

test.each([
  "git@github.com:Acme/Shop.git",
  "ssh://git@github.com:2222/acme/shop.git",
  "https://ci:p%40ss@GitHub.com:8443/Acme/shop.git/",
  "https://github.com/acme/shop?ref=main",
  "git://github.com/acme//shop",
  "GitHub.com/acme/shop.git",
  "github.com:acme/shop",
])("%s has the key github.com/acme/shop", (address) => {
  expect(keyOfResource(address)).toBe("github.com/acme/shop");
});

gitTest("clones and worktrees are one project, whose hub has the same bytes for everyone", async () => {
  const main = repository("shop", "git@example.com:Acme/Shop.git", { "src/a.ts": "" });
  const worktree = join(tempFolder(), "feature");
  git(main, "worktree", "add", "-q", worktree);
  const elsewhere = repository("checkout", "https://ci:word@example.com:8443/acme/shop.git");
  const store = await openStore({ cwd: join(main, "src") });
  await store.call("remember", decision("Queue", "Postgres"));
  await (await agentIn(store, worktree)).call("remember", decision("Cache", "Redis"));
  const third = await agentIn(store, tempFolder(), { env: { CLAUDE_PROJECT_DIR: elsewhere } });
  await third.call("remember", decision("Mail", "SMTP"));
  const id = uuidFrom("example.com/acme/shop");
  expect(await hubs(store)).toMatchObject([{ id, title: "shop", members: 3 }]);

  const teammate = await openStore({ cwd: elsewhere });
  await teammate.call("remember", decision("Logs", "JSON"));
  const file = `shop-${id.slice(0, 8)}.md`;
  expect(readFiles(teammate.entries)[file]).toBe(readFiles(store.entries)[file]);
  expect(readFiles(store.entries)[file]).not.toMatch(/created|source: test|word/);
});

gitTest(
  "with no origin the main checkout is the key, for clones of clones too, and outlasts a new origin",
  async () => {
    const main = repository("tool");
    const [clone, grandchild] = [join(tempFolder(), "a"), join(tempFolder(), "b")];
    git(main, "clone", "-q", main, clone);
    git(main, "clone", "-q", clone, grandchild);
    const store = await openStore({ cwd: grandchild });
    await store.call("remember", decision("Queue", "Postgres"));
    git(main, "remote", "add", "origin", "git@example.com:acme/tool.git");
    await (await agentIn(store, main)).call("remember", decision("Cache", "Redis"));
    expect(await hubs(store)).toMatchObject([{ id: uuidFrom(main), members: 2 }]);
  },
);

test("namesakes are two projects, and in each the name means itself", async () => {
  const store = await openStore({ cwd: repository("api", "git@example.com:acme/api.git") });
  const other = await agentIn(store, repository("api", "git@example.com:globex/api.git"));
  await store.call("remember", decision("Queue", "Postgres"));
  expect((await other.call("list", { project: "api" })).total).toBe(0);
  expect((await other.call("remember", decision("Queue", "Postgres", { project: "api" }))).action).toBe(
    "created",
  );
  expect(await hubs(store)).toMatchObject([{ members: 1 }, { members: 1 }]);

  const outside = await openAgent([...store.args, "--project", "api"]);
  const { code, candidates } = await outside.refusal("remember", decision("Mail", "SMTP"));
  expect([code, ...candidates.map(({ resource }) => resource).sort()]).toEqual([
    "ambiguous",
    "example.com/acme/api",
    "example.com/globex/api",
  ]);
  expect((await outside.call("list", { project: "https://example.com/globex/api.git" })).total).toBe(2);
});

test("a hub made by hand is found by its resource, and a second one for it is refused", async () => {
  const store = await openStore({ cwd: repository("shop", "git@example.com:acme/shop.git") });
  const hub = {
    title: "Web shop",
    content: "Sells.",
    entry_type: "hub",
    resource: "example.com/Acme/shop.git",
  };
  const { id } = await store.call("remember", hub);
  await store.call("remember", decision("Queue", "Postgres"));
  await store.call("remember", decision("Cache", "Redis", { project: "shop" }));
  expect(await hubs(store)).toMatchObject([{ id, members: 2 }]);
  const twin = { ...hub, title: "Store", resource: "https://example.com/acme/shop" };
  expect(await store.refusal("remember", twin)).toMatchObject({ code: "duplicate", duplicate_of: id });
});

test("reads and refused writes create nothing, and without a project a decision is refused", async () => {
  const store = await openStore({ cwd: repository("shop", "git@example.com:acme/shop.git") });
  await store.call("search", { query: "queue", project: "shop" });
  expect((await store.call("brief")).project).toBe("shop");
  await store.refusal("remember", decision("Key", "postgres://app:Zx81kQw9Lm2p@db.acme.io/app"));
  await store.refusal("remember", decision("Queue", "Postgres", { valid_at: "2026-02-30", project: "new" }));
  const nowhere = await agentIn(store, tempFolder());
  expect((await nowhere.refusal("remember", decision("Queue", "Postgres"))).error).toContain("pass project");
  expect(readFiles(store.entries)).toEqual({});
});

test("names are loose, a slip is caught, and renaming is one call", async () => {
  const store = await openStore();
  const { call, refusal, note } = store;
  await note("One", "1", { project: "Billing Service" });
  await note("Two", "2", { project: "billing_service" });
  const id = uuidFrom("name:billing service");
  const slip = { title: "Three", content: "3", entry_type: "note", project: "biling-service" };
  expect(await refusal("remember", slip)).toMatchObject({ code: "ambiguous", candidates: [{ id }] });
  expect(await refusal("list", { project: slip.project })).toMatchObject({ candidates: [{ id }] });
  await call("remember", { entry_id: "Billing Service", title: "Payments" });
  for (const project of ["payments", "Billing service", id, id.slice(0, 8)])
    expect(titlesOf(await call("list", { project }))).toEqual(["One", "Payments", "Two"]);
  for (const project of ["payments-v2", "team-a", "team-b", id.slice(0, 4)])
    await note("Four", "4", { project });
  expect(await hubs(store)).toHaveLength(5);
});

test("a project takes in those above and below it and entries of none, but no sibling", async () => {
  const { call, note, refusal } = await openStore();
  for (const name of ["acme", "shop", "cart", "blog"])
    await note(`In ${name}`, name, { project: name, tags: [name] });
  await note("Global", "Everywhere.");
  for (const [entry_id, project] of [
    ["shop", "acme"],
    ["blog", "acme"],
    ["cart", "shop"],
  ])
    await call("remember", { entry_id, project });
  const notes = async (filters) => titlesOf(await call("list", { entry_type: "note", ...filters }));
  expect(await notes({ project: "shop" })).toEqual(["Global", "In acme", "In cart", "In shop"]);
  expect(await notes({ project: "acme" })).toHaveLength(5);
  expect(await notes({ part_of: ["shop"] })).toEqual(["In shop"]);
  expect((await call("tags", { project: "blog" })).tags.map(({ tag }) => tag)).toEqual(["acme", "blog"]);
  expect((await refusal("remember", { entry_id: "acme", project: "cart" })).error).toContain("itself");

  await call("remember", { entry_id: "In blog", project: "shop" });
  expect(await notes({ part_of: ["shop", "blog"] })).toEqual(["In blog"]);
  await call("remember", { entry_id: "shop", content: "Rewritten.", supersede: true });
  expect(await notes({ project: "cart" })).toEqual(["Global", "In acme", "In blog", "In cart", "In shop"]);
  expect((await call("forget", { entry_id: "cart" })).warning).toContain("1 member");
  expect(await notes({})).toHaveLength(5);
});

test("a search looks everywhere and prefers the current project", async () => {
  const store = await openStore({ flags: ["--project", "shop"] });
  for (const project of ["blog", "shop", "wiki"])
    await store.call("remember", decision("Pool size", "twenty connections", { project }));
  const { results } = await store.call("search", { query: "pool size" });
  expect([results.length, results[0].project]).toEqual([3, "shop"]);
});

test.each(["keyword", "hybrid"])(
  "among 40 projects with the same note, a %s search puts the current one's first",
  async (mode) => {
    const store = await openStore({ flags: ["--project", "zeta"], model: mode === "hybrid" });
    const names = Array.from(
      { length: 39 },
      (_, i) => `${String.fromCharCode(97 + (i % 20)).repeat(3)}-${i}`,
    );
    for (const project of [...names, "zeta"]) {
      const content = project === "zeta" ? "Run make check, with Docker up." : "Run make check.";
      await store.call("remember", decision("How to run the tests", content, { project }));
    }
    for (const limit of [1, 10]) {
      const { results } = await store.call("search", { query: "how to run the tests", mode, limit });
      expect(results[0].project).toBe("zeta");
    }
    await store.call("remember", {
      entry_id: (await store.call("list", { project: "zeta", entry_type: "decision" })).entries[0].id,
      title: "How we run our tests here",
    });
    const { results } = await store.call("search", { query: "how to run the tests", mode });
    expect(results.map(({ project }) => project)).toContain("zeta");
  },
);
