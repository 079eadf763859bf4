// Large hubs, many hubs and the cost of staleness: bun bench/knowledge.ts [entries, default 100000]
import { join } from "node:path";
import { uuidFrom } from "../src/base/hash.ts";
import { countTokens } from "../src/base/tokens.ts";
import { type Entry, fingerprint } from "../src/entry/entry.ts";
import { linksOf } from "../src/entry/links.ts";
import { BUILT_IN_SCHEMA } from "../src/entry/schema.ts";
import { Catalog } from "../src/knowledge/catalog/catalog.ts";
import { DoubtView } from "../src/knowledge/doubts/view.ts";
import { seededRandom } from "../tests/harness/random.ts";
import { StdioServer } from "../tests/harness/server.ts";
import { cacheRandomVectors, makeNotes, makeQueries, type Note, writeNotes } from "./support/corpus.ts";
import { median, medianTime, printMachine, printTable, scratchFolder, timed } from "./support/measure.ts";

const SIZE = Number(process.argv[2] ?? 100_000);
const HUBS = 1000;
const MEMBERS = Math.min(5000, SIZE / 2);

/** Every note relies on two earlier ones, and one in ten of those has changed since. */
function makeStore() {
  const hubs = Array.from({ length: HUBS }, (_, i) => ({
    id: uuidFrom(`hub ${i}`),
    title: `service-${i}`,
    tags: [],
    type: "hub",
    resource: `example.com/acme/service-${i}`,
    part_of: i < 10 ? [] : [uuidFrom(`hub ${i % 10}`)],
    body: "A service.",
  }));
  const random = seededRandom(3);
  const notes: (Note & { checked: Record<string, string> })[] = [];
  for (const [i, note] of makeNotes(SIZE).entries()) {
    const checked: Record<string, string> = {};
    for (const type of i ? ["derived", "depends-on"] : []) {
      const target = notes[Math.floor(random() * i)] as Note;
      note.body += ` [see](kb://${target.id}#${type})`;
      checked[target.id] = fingerprint(random() < 0.1 ? "earlier" : target.body);
    }
    notes.push({ ...note, checked, part_of: [uuidFrom(`hub ${i < MEMBERS ? 0 : 1 + (i % (HUBS - 1))}`)] });
  }
  return { hubs, notes };
}

function catalogOf(notes: Note[]): Catalog {
  const catalog = new Catalog(BUILT_IN_SCHEMA);
  for (const note of notes) {
    const file = {
      key: `${note.id}.md`,
      claim: note.id,
      declaresId: true,
      version: "",
      modified: 0,
      born: 0,
      stamp: "",
    };
    catalog.set({ part_of: [], ...note, ...file, links: linksOf(note.body) });
  }
  return catalog;
}

const { hubs, notes } = makeStore();
const folder = scratchFolder();
writeNotes(join(folder, "entries"), [...hubs, ...notes]);
cacheRandomVectors(folder, [...hubs, ...notes]);
const server = await StdioServer.inkwell(folder, "--project", "service-500");
const catalog = catalogOf([...hubs, ...notes]);
for (const query of makeQueries(notes, 50, 9)) await server.call("search", { query });
printMachine();

// The staleness of each search's hits is worked out again here, on the same entries, to time it alone.
const rows: (string | number)[][] = [];
for (const [seed, mode] of ["hybrid", "keyword"].entries()) {
  const searches: number[] = [];
  const flagging: number[] = [];
  let flagged = 0;
  for (const query of makeQueries(notes, 300, seed)) {
    let hits: { id: string; stale?: object }[] = [];
    searches.push(
      await timed(async () => {
        hits = (await server.call<{ results: typeof hits }>("search", { query, mode })).results;
      }),
    );
    const entries = hits.map(({ id }) => catalog.get(id) as Entry);
    flagging.push(
      await timed(() => {
        const doubts = new DoubtView({ catalog });
        for (const entry of entries) doubts.correctionsOf(entry);
      }),
    );
    flagged += hits.filter(({ stale }) => stale).length;
  }
  const [whole, part] = [median(searches), median(flagging)];
  rows.push([mode, flagged / searches.length, whole, part, (100 * part) / (whole - part)]);
}
printTable([`search, ${SIZE} entries`, "stale hits", "ms", "of which staleness, ms", "adds, %"], rows);

const calls: [string, string, object][] = [
  [`recall of a hub with ${MEMBERS} members`, "recall", { entry_id: "service-0" }],
  ["recall of a note", "recall", { entry_id: notes.at(-1)?.id.slice(0, 8) }],
  [
    `search in one project of ${HUBS}`,
    "search",
    { query: "water system", project: "Service 500", mode: "keyword" },
  ],
  ["the same in all", "search", { query: "water system", mode: "keyword" }],
  ["brief", "brief", {}],
];
const timings: (string | number)[][] = [];
for (const [label, name, args] of calls) {
  const tokens = countTokens(await server.text(name, args));
  timings.push([label, await medianTime(Array.from({ length: 15 }), () => server.text(name, args)), tokens]);
}
printTable(["call", "ms", "tokens"], timings);
await server.close();
