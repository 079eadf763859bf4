import { expect, test } from "bun:test";
import { ADMIN_KEY, serveTeams } from "../support/http.js";
import {
  connect,
  NO_MODEL,
  openAgent,
  openStore,
  readFiles,
  tempFolder,
  writeFiles,
} from "../support/inkwell.js";

// Calls that users of the earlier Python server make.

const LATER_HUB = "0b5c7d52-3f0e-4c58-9a41-6d2e8f7a1c90";
const warning = (pattern) => expect.arrayContaining([expect.stringMatching(pattern)]);
const fact = (title, content, entry_type, more) => ({ title, content, entry_type, ...more });

test("a hub or an integration without resource is stored, with a warning", async () => {
  const { call } = await openStore();
  const hub = await call("remember", fact("Shop", "It sells.", "hub"));
  const cards = await call("remember", fact("Cards", "Stripe.", "integration", { part_of: [hub.id] }));
  expect(cards.project).toBe("Shop");
  expect((await call("remember", { entry_id: hub.id, resource: "/srv/shop" })).warnings).toBeUndefined();
  const cleared = await call("remember", { entry_id: hub.id, resource: "" });
  for (const { warnings } of [hub, cards, cleared]) expect(warnings).toEqual(warning(/needs resource/));
  expect((await call("doctor")).checks.missing_required_field.count).toBe(2);
});

test("part_of takes the id of a hub that is yet to come, or of no hub, with a warning", async () => {
  const { call, note, refusal, entries } = await openStore();
  const part_of = [LATER_HUB.toUpperCase()];
  const early = await call("remember", fact("Queue", "In Postgres.", "decision", { part_of }));
  expect(early.warnings).toEqual(warning(new RegExp(`${LATER_HUB}, which is not here`)));
  expect((await call("list", { part_of: [LATER_HUB] })).total).toBe(1);
  writeFiles(entries, { "shop.md": `---\nid: ${LATER_HUB}\ntitle: Shop\ntype: hub\n---\n` });
  await call("rebuild");
  expect((await call("list", { entry_type: "hub" })).entries).toMatchObject([{ title: "Shop", members: 1 }]);

  const plain = await note("Lunch", "At noon.");
  const misfiled = await call("remember", fact("Cache", "In Redis.", "feature", { part_of: [plain.id] }));
  expect([misfiled.project, misfiled.warnings]).toEqual([undefined, warning(/type note and not a hub/)]);
  for (const name of ["Lunch", "no-such-project"])
    await refusal("remember", fact("Mail", "By SMTP.", "feature", { part_of: [name] }));
  await refusal("remember", { entry_id: plain.id, part_of: [plain.id] });
});

test("only a new entry is refused for having no project", async () => {
  const { call, note, refusal } = await openStore();
  const { id } = await call("remember", fact("Queue", "In Postgres.", "decision", { project: "shop" }));
  const cleared = await call("remember", { entry_id: id, part_of: [] });
  const retyped = await call("remember", {
    entry_id: (await note("Cache", "In Redis.")).id,
    entry_type: "decision",
    supersede: true,
  });
  expect([cleared.action, retyped.action]).toEqual(["updated", "superseded"]);
  for (const { warnings } of [cleared, retyped]) expect(warnings).toEqual(warning(/has none; pass project/));
  for (const more of [{}, { force: true }, { supersede: true }])
    expect((await refusal("remember", fact("Mail", "SMTP.", "decision", more))).error).toContain("part_of");
});

test("a type that takes no project keeps a part_of, with a warning", async () => {
  const data = tempFolder();
  const types = { hub: { membership_target: true }, law: { membership: "none" } };
  writeFiles(data, { "schema.json": JSON.stringify({ version: 1, types }) });
  const { call } = await connect(["--data-path", data, ...NO_MODEL]);
  const { id } = await call("remember", fact("Shop", "It sells.", "hub"));
  const law = await call("remember", fact("Tabs", "Never.", "law", { part_of: [id] }));
  expect(law.warnings).toEqual(warning(/takes no project/));
});

test("with no current project, a title finds its entry in any project and, to supersede, of any type", async () => {
  const { call, refusal, args } = await openStore();
  let old = await call("remember", fact("Queue", "In Postgres.", "decision", { project: "shop" }));
  for (const type of ["decision", "feature", "snippet", "decision"]) {
    const next = await call("remember", fact("queue", `After ${old.id}.`, type, { supersede: true }));
    expect(next).toMatchObject({ action: "superseded", previous_id: old.id, project: "shop" });
    old = next;
  }
  expect(await call("remember", fact("Queue", "In SQS.", "decision"))).toMatchObject({
    id: old.id,
    project: "shop",
    warnings: warning(/No project was named/),
  });
  await refusal("remember", fact("Queue", "Not this type.", "feature"));
  expect((await call("remember", fact("shop", "No hub.", "note", { supersede: true }))).action).toBe(
    "created",
  );

  const inBlog = await openAgent([...args, "--project", "blog"]);
  const own = await inBlog.call("remember", fact("Queue", "None needed.", "decision", { supersede: true }));
  expect(own).toMatchObject({ action: "created", project: "blog" });
  const unsure = await refusal("remember", fact("Queue", "Kafka.", "decision", { supersede: true }));
  expect([unsure.code, unsure.candidates.length]).toEqual(["ambiguous", 2]);
  expect(await call("remember", fact("Queue", "Kafka.", "note", { supersede: true }))).toMatchObject({
    action: "created",
    warnings: warning(/No entry was superseded/),
  });
});

test("a new entry and a successor are valid from when they were written, and an update keeps that", async () => {
  const { call, note, entries } = await openStore();
  const first = await call("recall", { entry_id: (await note("Port", "5432")).id });
  expect(first.valid_at).toBe(first.created);
  expect(readFiles(entries)[first.path]).toMatch(/^valid_at: \S/m);

  const { id } = await note("Host", "alpha", { valid_at: "2020-01-01" });
  await note("Host", "beta");
  expect((await call("recall", { entry_id: id })).valid_at).toBe("2020-01-01");
  const next = await call("recall", { entry_id: (await note("Host", "gamma", { supersede: true })).id });
  expect(next.valid_at).toBe(next.created);
});

test("an untyped entry of the Python server is reported until it gets a type, and a person's note is not", async () => {
  const [bare, empty] = [crypto.randomUUID(), crypto.randomUUID()];
  const { call } = await openStore({
    files: {
      [`${bare}.md`]: `---\nid: ${bare}\ntitle: Bare\ntags: []\n---\n\nOne.\n`,
      [`${empty}.md`]: `---\nid: ${empty}\ntitle: Empty\ntags: []\ntype: ''\n---\n\nTwo.\n`,
      "diary.md": `---\nid: ${crypto.randomUUID()}\ntitle: Diary\n---\nThree.\n`,
    },
  });
  const untyped = async () => (await call("doctor")).checks.type_outside_schema.ids.sort();
  await call("remember", { entry_id: bare, tags: ["old"] });
  expect(await untyped()).toEqual([bare, empty].sort());
  expect((await call("rebuild")).schema_warnings).toEqual({ type_outside_schema: 2 });
  for (const entry_id of [bare, empty]) await call("remember", { entry_id, entry_type: "note" });
  expect(await untyped()).toEqual([]);
});

test("the admin's session adds and revokes a team with a form, and no other site can", async () => {
  const server = await serveTeams();
  const form = { "content-type": "application/x-www-form-urlencoded" };
  const logIn = async (key) => {
    const { headers } = await server.as().request("POST", "/login", `key=${key}`, form);
    return { cookie: headers.get("set-cookie").split(";")[0] };
  };
  const session = await logIn(ADMIN_KEY);
  const post = (path, body, headers) =>
    server.as().request("POST", path, body, { ...(body && form), ...session, ...headers });

  const added = await post("/admin/teams", "name=acme", {
    origin: server.url,
    "sec-fetch-site": "same-origin",
  });
  const team = server.as(added.json.api_key);
  expect((await post("/admin/teams", "name=acme")).status).toBe(409);
  expect((await post("/admin/teams", "name=Not+valid")).status).toBe(400);
  expect((await post("/admin/teams", "x", { "content-type": "multipart/form-data" })).status).toBe(400);
  expect((await post("/admin/api/teams", "name=other")).status).toBe(400);
  const body = new FormData();
  body.set("name", "beta");
  expect((await fetch(`${server.url}/admin/teams`, { method: "POST", body, headers: session })).status).toBe(
    200,
  );

  for (const [headers, status] of [
    [{ origin: "https://elsewhere.example" }, 403],
    [{ origin: "null" }, 403],
    [{ "sec-fetch-site": "cross-site" }, 403],
    [{ "sec-fetch-site": "same-site" }, 403],
    [{ cookie: "" }, 401],
    [await logIn(team.key), 401],
  ]) {
    expect((await post("/admin/teams", "name=other", headers)).status).toBe(status);
    expect((await post("/admin/teams/acme/revoke", undefined, headers)).status).toBe(status);
  }
  expect((await server.ok("GET", "/admin/api/teams")).map(({ name }) => name)).toEqual(["acme", "beta"]);
  expect((await team.call("list")).total).toBe(0);
  expect((await post("/admin/teams/acme/revoke")).status).toBe(200);
  expect((await team.request("POST", "/api/list", {})).status).toBe(401);
});
