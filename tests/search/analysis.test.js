import { expect, test } from "bun:test";
import fc from "fast-check";
import { Analyser } from "../../src/search/analysis/analyser.ts";
import { LANGUAGES } from "../../src/search/analysis/languages.ts";
import { PrefixFilter } from "../../src/search/analysis/prefix-filter.ts";
import { wordSource } from "../harness/random.ts";
import { execute, NO_MODEL, run, tempFolder } from "../support/inkwell.js";
import { storeOf } from "./support.js";

async function expectFirst(store, cases) {
  const found = {};
  for (const query of Object.keys(cases)) found[query] = (await store.titles(query))[0];
  expect(found).toEqual(cases);
}

test("names are found whole and by their parts", async () => {
  const store = await storeOf({
    snake: "Raise max_pool_size when workers wait.",
    words: "The size of the pool has no max.",
    camel: "Call getHTTPResponseCode first.",
    path: "It lives in src/billing/invoice.ts today.",
    scope: "We pin @acme/widgets here.",
    newer: "Fixed in v2.4.1.",
    older: "Broken in v2.1.4 and 24.1.",
    ticket: "Tracked as OPS-0417.",
    other: "Tracked as OPS-0418, after 0417 tries.",
    plus: "Written in C++, sadly.",
    sharp: "Written in C#.",
    brand: "PostgreSQL needs sha256 passwords.",
  });
  await expectFirst(store, {
    max_pool_size: "snake",
    maxPoolSize: "snake",
    "http response": "camel",
    gethttpresponsecode: "camel",
    "src/billing/invoice.ts": "path",
    "invoice.ts": "path",
    billing: "path",
    "@acme/widgets": "scope",
    widget: "scope",
    "v2.4.1": "newer",
    "2.4.1": "newer",
    2.4: "newer",
    "v2.1.4": "older",
    "OPS-0417": "ticket",
    "ops-0418": "other",
    "c++": "plus",
    "C#": "sharp",
    postgresql: "brand",
    sha: "brand",
  });
});

test("each entry is stemmed in its own language, with or without accents", async () => {
  const store = await storeOf({
    en: "The migrations were running slowly.",
    de: "Die Verbindungen zu den Häusern werden von der Straße getrennt.",
    fr: "Le café est développé dans les bureaux de la société.",
    es: "La configuración de los servidores está en el archivo.",
    ru: "Резервные копии хранятся на сервере ещё неделю.",
    zh: "数据库连接池的大小是二十。",
    ja: "デプロイは金曜日に行いません。",
    ko: "데이터베이스를 매일 백업합니다.",
    th: "ฐานข้อมูลสำรองทุกวัน",
    wide: "Ｆｕｌｌｗｉｄｔｈ letters and a re\u0301sume\u0301.",
  });
  await expectFirst(store, {
    "migration runs": "en",
    Verbindung: "de",
    Haus: "de",
    strasse: "de",
    cafe: "fr",
    bureau: "fr",
    configuracion: "es",
    configuraciones: "es",
    "резервная копия": "ru",
    еще: "ru",
    连接池: "zh",
    池: "zh",
    金曜日: "ja",
    데이터베이스: "ko",
    สำรอง: "th",
    fullwidth: "wide",
    résumé: "wide",
  });
});

test("--language fixes the stemmer, and a change of it builds the index again", async () => {
  const { args, close, titles } = await storeOf({ a: "Verbindungen", b: "running" });
  expect(await titles("Verbindung", { mode: "keyword" })).not.toContain("b");
  await close();
  const search = async (query, language) =>
    JSON.parse((await execute(["search", query, "--json", "--language", language, ...args])).stdout);
  const german = await search("Verbindung", "de");
  expect(german.results.map(({ title }) => title)).toEqual(["a"]);
  expect(german.corrected_query).toBeUndefined();
  expect((await search("run", "English")).count).toBe(1);
  expect((await search("run", "none")).count).toBe(0);
});

test("an unknown --language is refused with the known ones", async () => {
  const { status, stderr } = await run([
    "search",
    "x",
    "--language",
    "klingon",
    "--data-path",
    tempFolder(),
    ...NO_MODEL,
  ]);
  expect(status).not.toBe(0);
  expect(stderr).toMatch(/--language cannot be "klingon".*german/);
});

test("a rare name in a title or a tag counts for more than in a body", async () => {
  const { titles } = await storeOf({
    Mention: "We once used zephyr for this.",
    "Zephyr limits": "It takes forty requests a second and queues the rest.",
    tagged: "---\ntitle: Tagged\ntags: [zephyr]\n---\nIt restarts every night at three and warms its cache.",
  });
  expect((await titles("zephyr")).at(-1)).toBe("Mention");
});

test("any text gives terms of the shape that backends are promised", () => {
  const bits = fc.constantFrom(
    "İ",
    "ß",
    "ﬁ",
    "😀",
    "\ud800",
    "é",
    "я",
    "α",
    "漢",
    "ก",
    "ั",
    "ع",
    "क",
    "_",
    "-",
    ".",
    "/",
    "+",
    "#",
    "v1",
    "C",
    "ing",
    " ",
    "x".repeat(70),
  );
  const text = fc.oneof(fc.string({ unit: "binary" }), fc.string({ unit: bits, maxLength: 40 }));
  for (const language of [undefined, ...LANGUAGES]) {
    const analyser = new Analyser(language);
    const property = fc.property(text, (body) => {
      for (const term of analyser.indexTerms({ title: "", tags: [], body })) {
        expect(term).toMatch(/^[a-z0-9_\u0080-\uffff]{1,64}$/);
        expect(term.isWellFormed()).toBe(true);
      }
    });
    fc.assert(property, { seed: 1, numRuns: language ? 60 : 2000 });
  }
});

test("the prefix filter lets through every word that has one of its stems", () => {
  const analyser = new Analyser("english");
  const text = `Dying lying ties skies A I x aed eing oed Yes ${wordSource(1)(20_000)} getPool v2.4.1 café`;
  for (const word of new Set(text.split(" "))) {
    for (const term of analyser.indexTerms({ title: "", tags: [], body: word })) {
      const passed = [];
      analyser.scanTerms(`${word}.`, "english", new PrefixFilter([term]), (one) => passed.push(one));
      expect(passed).toContain(term);
    }
  }
});
