// What the duplicate check refuses: bun bench/duplicates.ts <data folder> [facts] [paws] [til]
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { calibrated } from "../src/embed/embedder.ts";
import { OnnxEmbedder } from "../src/embed/onnx-embedder.ts";
import { describeFile } from "../src/entry/entry.ts";
import { parseFile } from "../src/entry/parse.ts";
import { duplicateScore } from "../src/knowledge/similar/duplicates.ts";
import { Profile } from "../src/knowledge/similar/profile.ts";
import { Analyser } from "../src/search/analysis/analyser.ts";
import { StdioServer } from "../tests/harness/server.ts";
import { printTable, scratchFolder } from "./support/measure.ts";

const [data = "", ...chosen] = process.argv.slice(2);
const PROVIDERS = ["local", "none"];

const rowsOf = (path: string) =>
  readFileSync(path, "utf8")
    .trim()
    .split("\n")
    .slice(1)
    .map((line) => line.split("\t"));
const share = (flags: boolean[]) => {
  const count = flags.filter(Boolean).length;
  return `${count} of ${flags.length} (${((100 * count) / flags.length).toFixed(1)}%)`;
};

/** `remember`'s action, or the code of its refusal. */
async function outcome(
  server: StdioServer,
  note: object,
): Promise<{ action?: string; code?: string; candidates?: { title: string }[] }> {
  const { content = [] } = await server.request("tools/call", {
    name: "remember",
    arguments: { entry_type: "note", ...note },
  });
  return JSON.parse(content[0]?.text ?? "");
}

/** Each stored fact has a rewording, and another fact in similar words. */
async function facts(): Promise<void> {
  const rows = rowsOf(join(import.meta.dirname, "data/facts.tsv"));
  const table: string[][] = [];
  for (const provider of PROVIDERS) {
    const server = await StdioServer.inkwell(scratchFolder(), "--embedding-provider", provider);
    for (const split of ["tune", "held"]) {
      const refused: [boolean[], boolean[]] = [[], []];
      for (const [i, [kind, ...texts]] of rows.entries()) {
        for (const [side, flags] of kind === split ? refused.entries() : []) {
          const project = `pair ${i} ${side}`;
          await outcome(server, { title: texts[0], content: texts[1], project });
          const second = { title: texts[2 + 2 * side], content: texts[3 + 2 * side], project };
          flags.push((await outcome(server, second)).code === "duplicate");
        }
      }
      table.push([provider, split, ...refused.map(share)]);
    }
    await server.close();
  }
  printTable(["model", "split", "rewordings refused", "other facts refused"], table);
}

async function paws(): Promise<void> {
  const [embedder, analyser] = [new OnnxEmbedder(), new Analyser()];
  const pairs: { a: string; b: string; same: boolean; meaning: number }[] = [];
  for (const [a = "", b = "", label] of rowsOf(join(data, "pairs/paws.tsv"))) {
    const [first = [], second = []] = await embedder.embed([a, b], { role: "document", urgent: true });
    const cosine = [...first].reduce((sum, value, i) => sum + value * (second[i] ?? 0), 0);
    pairs.push({ a, b, same: label === "1", meaning: calibrated(cosine, embedder.calibration) });
  }
  const row = (provider: string, titled: boolean) => {
    const text = (body: string) => new Profile({ title: titled ? body : "", body }, analyser);
    const refused = ({ a, b, meaning }: (typeof pairs)[0]) =>
      Boolean(duplicateScore(text(a), text(b), provider === "none" ? 0 : meaning));
    const shares = [true, false].map((label) =>
      share(pairs.filter(({ same }) => same === label).map(refused)),
    );
    return [provider, titled ? "the sentence" : "none", ...shares];
  };
  printTable(
    ["model", "title", "same meaning refused", "other meaning refused"],
    PROVIDERS.flatMap((provider) => [row(provider, true), row(provider, false)]),
  );
}

async function til(): Promise<void> {
  const folder = join(data, "vaults/til-jbranchaud");
  const paths = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((path) => path.endsWith(".md"))
    .sort();
  const table: (string | number)[][] = [];
  for (const provider of PROVIDERS) {
    const server = await StdioServer.inkwell(scratchFolder(), "--embedding-provider", provider);
    const refused: boolean[] = [];
    const titles = new Set<string>();
    const overwrites = { sameTitle: 0, otherTitle: 0 };
    for (const path of paths) {
      const { title, body } = describeFile(parseFile(readFileSync(join(folder, path))), path);
      const { action, code, candidates } = await outcome(server, {
        title,
        content: body.replace(/^# .*\n+/, ""),
      });
      refused.push(code !== undefined);
      if (code) console.error(`${provider}, ${code}: ${title} | ${candidates?.[0]?.title}`);
      else if (action !== "created")
        overwrites[titles.has(title.toLowerCase()) ? "sameTitle" : "otherTitle"]++;
      titles.add(title.toLowerCase());
    }
    table.push([provider, share(refused), overwrites.sameTitle, overwrites.otherTitle]);
    await server.close();
  }
  printTable(["model", "refused", "overwrote the same title", "overwrote another title"], table);
}

for (const [name, part] of Object.entries({ facts, paws, til }))
  if (!chosen.length || chosen.includes(name)) await part();
process.exit(0);
