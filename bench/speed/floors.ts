import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { OnnxEmbedder } from "../../src/embed/onnx-embedder.ts";
import { medianTime, scratchFolder, timed } from "../support/measure.ts";

/** A compiled Bun program that does nothing but answer the first line. */
export async function emptyProgram(): Promise<string> {
  const folder = scratchFolder();
  const [source, outfile] = [join(folder, "empty.ts"), join(folder, "empty")];
  writeFileSync(source, `console.log('{"id":0,"result":{}}');`);
  await Bun.build({ entrypoints: [source], minify: true, bytecode: true, compile: { outfile } });
  return outfile;
}

/** The same worker and model as the server's, with nothing else to do. */
export async function embeddingTime(queries: string[]): Promise<number> {
  const embedder = new OnnxEmbedder();
  const embed = (query: string) => embedder.embed([query], { role: "query", urgent: true });
  await embed("warm up");
  return medianTime(queries, embed);
}

export function readingTime(folder: string): Promise<number> {
  return timed(() => {
    for (const name of readdirSync(folder)) readFileSync(join(folder, name), "utf8");
  });
}
