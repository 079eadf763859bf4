import { expect, test } from "bun:test";
import { existsSync, readFileSync, renameSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { Checkout } from "../../src/code/checkout/index.ts";
import { fingerprint } from "../../src/entry/entry.ts";
import { currentProjectAt, headStampOf, repositoryIdAt } from "../../src/git/repository.ts";
import { Checkouts, Doubts } from "../../src/knowledge/doubts/index.ts";
import { localService } from "../../src/operations/service.ts";
import { settingsFrom } from "../../src/settings/settings.ts";
import { openStore } from "../../src/wiring/store.ts";
import { seededRandom } from "../harness/random.ts";
import { project } from "../support/checkouts.js";
import { afterTest, writeFiles } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const rethrow = (error) => {
  throw error;
};
const everything = () => true;

/** A store that is open in this process, in a new checkout. */
async function opened(files) {
  const shop = project(files);
  const settings = settingsFrom({ dataPath: shop.data, embeddingProvider: "none" });
  const store = await openStore(settings, { longLived: false, folder: shop.root });
  afterTest(() => store.close());
  const caller = { project: currentProjectAt(shop.root) };
  const call = (name, args = {}) => localService(store).call(name, args, caller);
  const note = async (title, content, more) =>
    (await call("remember", { title, content, entry_type: "note", force: true, project: ".", ...more })).id;
  return { shop, knowledge: store.knowledge, caller, call, note };
}

/** By key. */
const doubtsIn = (view) =>
  Object.fromEntries(
    view.inDoubt.map((entry) => [entry.key, view.of(entry).map(({ head, ...doubt }) => doubt)]),
  );

const NAMES = ["loadCart", "saveCart", "priceOf", "taxRate", "sendMail", "retryLater"];
const PATHS = ["src/a.js", "src/b.js", "src/c.js", "lib/a.js", "lib/d.js"];
const IDS = Array.from({ length: 10 }, (_, i) => `n${i}`);
const functionOf = (name, value) => `export function ${name}() {\n  return ${name.length}0 * ${value};\n}\n`;

test.each([1, 2])("after any edits, the kept-up index equals one built afresh (seed %i)", async (seed) => {
  const random = seededRandom(seed);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const maybe = (share, value) => (random() < share ? value : {});
  const start = PATHS.slice(0, 3).map((path, i) => [
    path,
    functionOf(NAMES[i], 1) + functionOf(NAMES[i + 3], 1),
  ]);
  const { shop, knowledge, caller, note } = await opened(Object.fromEntries(start));
  const entries = join(shop.data, "entries");
  const hub = knowledge.catalog.get(await note("First", "loadCart is in src/a.js.")).part_of;
  const textOf = (path) =>
    existsSync(join(shop.root, path)) ? readFileSync(join(shop.root, path), "utf8") : "";
  const aboutCode = () =>
    pick([`${pick(NAMES)} is in ${pick(PATHS)}.`, `${pick(NAMES)} returns 80.`, "See a.js.", "No code."]);
  const byHand = () => {
    const [id, target] = [pick(IDS), pick([...IDS, ...knowledge.catalog.all().map(({ id }) => id)])];
    const link = pick([
      `[x](kb://${target}#derived)`,
      `[x](kb://${target}#depends-on)`,
      `[x](kb://${target}#conflicts_with)`,
      "",
    ]);
    const fields = {
      id,
      title: `Title ${pick(IDS)}`,
      updated: pick(["2020-01-01", "2090-01-01"]),
      ...maybe(0.7, { part_of: hub }),
      ...maybe(0.6, { checked: { [target]: fingerprint(knowledge.catalog.get(target)?.body ?? "") } }),
      ...maybe(0.15, { [pick(["supersedes", "superseded_by"])]: pick(IDS) }),
      ...maybe(0.1, { deprecated: "Old" }),
      ...maybe(0.2, { "derived-from": `[[Title ${pick(IDS)}]]` }),
    };
    // Now and then two files claim one id.
    writeFiles(entries, {
      [`${random() < 0.9 ? id : pick(IDS)}.md`]: entryFile(fields, `${aboutCode()} ${link}`),
    });
  };
  const edits = [
    byHand,
    byHand,
    byHand,
    () => note(`Note ${random()}`, aboutCode(), maybe(0.3, { resource: pick([...PATHS, "out/built.js"]) })),
    () => rmSync(join(entries, `${pick(IDS)}.md`), { force: true }),
    (path = join(entries, `${pick(IDS)}.md`), time = new Date(pick(["2001", "2095"]))) =>
      existsSync(path) && utimesSync(path, time, time),
    (path = pick(PATHS)) => shop.write({ [path]: textOf(path) + functionOf(pick(NAMES), pick([1, 2])) }),
    (path = pick(PATHS)) => shop.write({ [path]: textOf(path).replace(/export[^}]*}\n/, "") }),
    (path = pick(PATHS)) => shop.write({ [path]: textOf(path).replace(/\* \d/, `* ${pick([1, 2])}`) }),
    () => rmSync(join(shop.root, pick([...PATHS, "out/built.js"])), { force: true }),
    () => shop.write({ "out/built.js": "built" }),
    (from = pick(PATHS), to = pick(PATHS)) => {
      shop.write({ [to]: textOf(to) });
      if (textOf(from)) renameSync(join(shop.root, from), join(shop.root, to));
    },
    () => {
      shop.write({ "log.txt": String(random()) });
      shop.commit();
    },
    () => shop.git("checkout", "-qf", "-B", pick(["main", "topic"]), pick(["HEAD", "main", "main^{/Start}"])),
  ];

  const seen = new Set();
  for (let step = 0; step < 70; step++) {
    for (let count = 1 + Math.floor(random() * 2); count > 0; count--) await pick(edits)();
    await knowledge.rescan();
    // A query for some entries leaves the others dirty.
    const some = new Set(knowledge.catalog.all().filter(() => random() < 0.5));
    const atOnce = (await knowledge.doubts.among((entry) => some.has(entry), caller)).inDoubt;
    // What is gone may come back in any file, which shows only once git is asked. Details make it so.
    const first = [...knowledge.catalog.all().filter(({ title }) => title === "First")];
    await knowledge.doubts.about(first, caller, { isDetailed: true });
    const checkouts = new Checkouts(false, rethrow);
    const afresh = await new Doubts({ ...knowledge, checkouts }).about([...knowledge.catalog.all()], caller);
    const kept = await knowledge.doubts.among(everything, caller);
    expect({ step, doubts: doubtsIn(kept), ...kept.counts }).toEqual({
      step,
      doubts: doubtsIn(afresh),
      ...afresh.counts,
    });
    expect(afresh.inDoubt.filter((entry) => some.has(entry) && !atOnce.includes(entry))).toEqual([]);
    for (const { kind } of Object.values(doubtsIn(kept)).flat()) seen.add(kind);
  }
  expect([...seen]).toEqual(expect.arrayContaining(["link", "gone"]));
});

test("a change drops only the verdicts that rest on it", async () => {
  const { shop, knowledge, note } = await opened();
  const ids = {
    retry: await note("Delay", "retryDelay doubles."),
    plan: await note("Plan", "plan_only plans."),
  };
  const notes = Object.entries(ids).map(([name, id]) => {
    const { title, body, anchors } = knowledge.catalog.get(id);
    return { id: name, version: "1", text: `${title}\n${body}`, anchors, date: 0, isOwn: true };
  });
  const { root } = shop;
  const checkout = new Checkout(
    { root, id: repositoryIdAt(root), headStamp: () => headStampOf(root) },
    rethrow,
  );
  afterTest(() => checkout.close());
  const dropped = new Set();
  const onDropped = (id) => dropped.add(id);
  const droppedBy = async (change) => {
    // A verdict on a file that was saved this very moment is not kept.
    await Bun.sleep(30);
    await checkout.check(notes, {});
    await checkout.follow(onDropped, {});
    dropped.clear();
    change();
    await checkout.follow(onDropped, {});
    return [...dropped];
  };
  const committing = (files) => () => {
    shop.write(files);
    shop.commit();
  };
  expect(await droppedBy(committing({ "src/other.ts": "export const other = 1;\n" }))).toEqual([]);
  expect(await droppedBy(() => shop.replace("src/net/retry.ts", "retryDelay", "backOff"))).toEqual(["retry"]);
  expect(await droppedBy(committing({}))).toEqual(["retry"]);
  expect(await droppedBy(committing({ "src/other.ts": "export const other = 2;\n" }))).toEqual([]);
  expect(await droppedBy(committing({ "src/other.ts": "export function retryDelay() {}\n" }))).toEqual([
    "retry",
  ]);
});

test("marked gives what was marked since its cursor, and everything for a cursor that it does not know", async () => {
  const { shop, call, note } = await opened();
  const [status, delay] = [
    await note("Status", "checkStatus throws."),
    await note("Delay", "retryDelay doubles."),
  ];
  shop.replace("src/net/retry.ts", "checkStatus", "assertOk");
  await Bun.sleep(30);
  const first = await call("marked");
  expect(first).toMatchObject({ stale: [status], code_changed: [] });
  shop.replace("src/net/retry.ts", "30000", "60000");
  expect(await call("marked", { cursor: first.cursor })).toMatchObject({ stale: [], code_changed: [delay] });
  expect(await call("marked", { cursor: "other.1" })).toMatchObject({
    stale: [status],
    code_changed: [delay],
  });
  expect(await call("check", { entry_ids: [delay] })).toMatchObject({
    checked: 1,
    stale: [],
    code_changed: [{ id: delay }],
  });
  await expect(call("check", { entry_ids: ["no such entry"] })).rejects.toThrow();
});

test("list has every mark that search has", async () => {
  const { call, note } = await opened();
  const old = await note("Staging database port", "The staging database listens on port 5432.", {
    valid_at: "2025-01-01",
  });
  const newer = await note("Staging database port changed", "The staging database listens on port 5433.");
  const { entries } = await call("list");
  expect(entries.find(({ id }) => id === old).newer.id).toBe(newer);
});
