import { closeSync, existsSync, openSync, readSync, statSync } from "node:fs";
import { totalmem } from "node:os";
import { basename, dirname, join } from "node:path";
import { attempt, isSystemError } from "../base/errors.ts";
import { listFolder, statOf } from "../base/files.ts";
import { sha256 } from "../base/hash.ts";
import type { Embed } from "./embedder.ts";
import { specOf } from "./layout.ts";
import type { ModelSpec } from "./model-spec.ts";
import { WorkerPool } from "./worker-pool.ts";

const MOST_WORKERS = 8;
const WORKER_OVERHEAD_BYTES = 300e6;
const SAMPLE_BYTES = 4096;

/** Runs the model whose files lie in `folder`. Nothing is read before the first text. */
export function embedFromFolder(name: string, folder: string): Embed {
  let pool: Promise<WorkerPool> | undefined;
  const open = async () => {
    if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
      throw new Error(`${folder} is not a folder; name a model's folder, or a hub name (owner/model)`);
    const spec = await specOf(name, { folder, obtain: async (path) => existsSync(join(folder, path)) });
    return new WorkerPool(workersFor(spec), spec);
  };
  return async (texts, options) => {
    pool ??= open().catch((error) => {
      pool = undefined;
      throw error;
    });
    return (await pool).embed(texts, options);
  };
}

/** A model of the user's, whose files may change. The fingerprint changes with them. */
export function folderModel(folder: string): { fingerprint: string; embed: Embed } {
  const fingerprint = fingerprintOf(folder);
  const embed = embedFromFolder(basename(folder), folder);
  return {
    fingerprint,
    async embed(texts, options) {
      const vectors = await embed(texts, options);
      if (fingerprintOf(folder) === fingerprint) return vectors;
      throw new Error(
        `the files in ${folder} have changed; restart Inkwell, which then makes the vectors anew`,
      );
    },
  };
}

/** As many workers as fit in a quarter of the memory. A static model is fast enough with one. */
function workersFor(spec: ModelSpec): number {
  if (spec.kind === "static") return 1;
  const paths = [spec.weights, ...spec.externalData.map((path) => join(dirname(spec.weights), path))];
  const each = paths.reduce((bytes, path) => bytes + 2 * statSync(path).size, WORKER_OVERHEAD_BYTES);
  const memory = Math.min(totalmem(), process.constrainedMemory?.() || Infinity);
  return Math.max(1, Math.min(MOST_WORKERS, Math.floor(memory / 4 / each)));
}

/** Hashing gigabytes would slow every start, so this hashes each file's size, mtime and middle bytes. */
function fingerprintOf(folder: string, depth = 1): string {
  const names = listFolder(folder).flatMap(({ name }) => (/^\.|\.md$/i.test(name) ? [] : name));
  const marks = names.sort().map((name) => {
    const path = join(folder, name);
    const stats = statOf(path);
    if (stats?.isFile()) return [name, stats.size, Math.floor(stats.mtimeMs), middleOf(path, stats.size)];
    return [name, stats?.isDirectory() && depth > 0 && fingerprintOf(path, depth - 1)];
  });
  return sha256(JSON.stringify(marks));
}

function middleOf(path: string, size: number): string {
  const sample = Buffer.alloc(Math.min(size, SAMPLE_BYTES));
  // If the model needs a file that cannot be read, loading it says what is wrong.
  attempt(() => {
    const file = openSync(path, "r");
    readSync(file, sample, 0, sample.length, Math.floor((size - sample.length) / 2));
    closeSync(file);
  }, isSystemError);
  return sha256(sample);
}
