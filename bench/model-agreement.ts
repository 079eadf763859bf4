// Compares Inkwell's vectors with those of each model's own Python library; see models/reference.py.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { dot, normalise } from "../src/embed/embedder.ts";
import { embedFromFolder } from "../src/embed/folder-model.ts";
import { printTable } from "./support/measure.ts";

const [folder, ...only] = process.argv.slice(2);
if (!folder) throw new Error("Usage: bun bench/model-agreement.ts <output of reference.py> [model...]");

const made = readdirSync(folder).flatMap((file) => (file.endsWith(".json") ? [file.slice(0, -5)] : []));
const rows: string[][] = [];
for (const name of only.length ? only : made.sort()) {
  const reference = JSON.parse(readFileSync(join(folder, `${name}.json`), "utf8"));
  const embed = embedFromFolder(name, join(folder, name));
  const cosines: number[] = [];
  for (const role of ["document", "query"] as const) {
    for (const [i, vector] of (await embed(reference.texts, { role, urgent: false })).entries()) {
      const expected = normalise(Float32Array.from(reference[role][i]));
      // A text of unknown tokens alone is all zeros on both sides.
      const cosine = vector.some(Boolean) || expected.some(Boolean) ? dot(vector, expected) : 1;
      if (cosine < 0.999) console.error(`${name}, ${role} ${i}: ${cosine}`);
      cosines.push(cosine);
    }
  }
  const close = cosines.filter((cosine) => cosine >= 0.999).length;
  rows.push([name, `${close} of ${cosines.length}`, Math.min(...cosines).toFixed(6)]);
}
printTable(["model", "vectors within 0.999", "lowest cosine"], rows);
process.exit(0);
