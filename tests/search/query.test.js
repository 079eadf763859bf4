import { expect, test } from "bun:test";
import fc from "fast-check";
import { storeOf } from "./support.js";

const ENTRIES = {
  pool: "The connection pool of Postgres holds twenty.",
  swim: "The pool has a connection to the garden hose.",
  redis: "Redis keeps sessions; its connection is lazy.",
  kube: "Kubernetes restarts the configuration service.",
  clean: "Run rm -rf node_modules to start afresh.",
  remove: "Use rm to delete one file.",
  column: "The email column is NOT NULL since March.",
  arrow: "Write x => x for the identity.",
};

test.each([
  ["without a model", false],
  ["with the model", true],
])("operators hold %s", async (_, model) => {
  const { titles } = await storeOf(ENTRIES, { model });
  const cases = {
    '"connection pool"': ["pool"],
    '"pool connection"': [],
    "pool AND hose": ["swim"],
    "redis OR kubernetes": ["kube", "redis"],
    "pool AND hose OR redis": ["redis", "swim"],
    "(hose OR redis) AND connections AND NOT lazy": ["swim"],
    "kube*": ["kube"],
    "configurat*": ["kube"],
    "node_mod*": ["clean"],
    "NOT NULL": ["column"],
  };
  for (const mode of ["hybrid", "keyword", "semantic"]) {
    const found = {};
    for (const query of Object.keys(cases)) found[query] = (await titles(query, { mode })).sort();
    expect(found).toEqual(cases);
    for (const query of [
      "connection -postgres",
      "connection NOT postgres",
      'connection -"connection pool"',
    ]) {
      const hits = await titles(query, { mode });
      expect(hits).toContain("swim");
      expect(hits).not.toContain("pool");
    }
    expect((await titles("rm -rf", { mode }))[0]).toBe("clean");
  }
});

test("literal mode finds punctuation and parts of words, and nothing else", async () => {
  const { titles, search } = await storeOf(ENTRIES);
  expect(await titles("ERNETES res", { mode: "literal" })).toEqual(["kube"]);
  expect(await titles("=>")).toEqual(["arrow"]);
  expect(await search("pools", { mode: "literal" })).toMatchObject({ count: 0, match: "none" });
});

test("no query is a syntax error", async () => {
  const { search } = await storeOf(ENTRIES);
  const token = fc.constantFrom(
    '"',
    "(",
    ")",
    "AND",
    "OR",
    "NOT",
    "-",
    "*",
    " ",
    " ",
    "pool",
    "kube",
    "\\",
    "[",
    "漢",
    "\0",
  );
  const queries = fc.sample(fc.string({ unit: token, minLength: 1, maxLength: 14 }), {
    seed: 1,
    numRuns: 300,
  });
  const long = [
    `${"(".repeat(4000)}a AND b${")".repeat(4000)}`,
    "NOT ".repeat(4000),
    "-a".repeat(8000),
    "po* ".repeat(4000),
  ];
  for (const query of [...queries.filter((text) => text.trim()), ...long])
    expect((await search(query)).match).toMatch(/^(strong|weak|none)$/);
});

test("a typo is retried and shown, and a real word is left alone", async () => {
  const { search } = await storeOf({
    ...ENTRIES,
    lunch: "Take a break at noon with grandma, in the northeastern room.",
  });
  for (const [typed, meant] of [
    ["kuberntes", "kubernetes"],
    ["ukbernetes restarts", "kubernetes restarts"],
    ["configuraton", "configuration"],
    ["konfiguration service", "configuration service"],
    ["kuberentis", "kubernetes"],
  ]) {
    const { corrected_query, results, unmatched_terms } = await search(typed);
    expect([corrected_query, results[0]?.title, unmatched_terms]).toEqual([meant, "kube", undefined]);
  }
  for (const real of ["grandpa", "northwestern"])
    expect((await search(real)).corrected_query).toBeUndefined();
  expect(await search("bread")).toEqual({ count: 0, results: [], match: "none", unmatched_terms: ["bread"] });
});

test("filters apply before the cut to limit", async () => {
  const many = Object.fromEntries(Array.from({ length: 150 }, (_, i) => [`deploy ${i}`, "deploy deploy"]));
  const { titles } = await storeOf({
    ...many,
    rare: `---\ntitle: Rare\ntags: [rare]\n---\n${"Some filler. ".repeat(40)} deploy`,
  });
  expect(await titles("deploy", { tags: ["rare"], limit: 1 })).toEqual(["Rare"]);
  expect(await titles("deploy", { limit: 100 })).toHaveLength(100);
});
