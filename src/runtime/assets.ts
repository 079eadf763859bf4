import { existsSync, mkdirSync, mkdtempSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, extname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { attempt, isSystemError } from "../base/errors.ts";
import { writeAtomically } from "../base/held-files.ts";
import { embedded } from "./embedded.ts";

export const isCompiled = embedded !== undefined;

/** An asset's path in a checkout or in the npm package. The build fills that folder. */
export function sourcePathOf(name: string): string {
  return fileURLToPath(new URL(`../../.assets/${name}`, import.meta.url));
}

export function findAsset(name: string): Buffer | undefined {
  const path = embedded ? embedded[name] : sourcePathOf(name);
  return path && (embedded || existsSync(path)) ? readFileSync(path) : undefined;
}

export function readAsset(name: string): Buffer {
  const bytes = findAsset(name);
  if (bytes) return bytes;
  throw new Error(`${name} is missing; run "npm run build" in the checkout to make it`);
}

export function userCacheFolder(): string {
  return join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "inkwell");
}

/** A real folder that holds these assets under their own names, as the dynamic linker needs. */
export function folderWithAssets(names: string[], cacheName: string): string {
  if (!embedded) return dirname(sourcePathOf(names[0] ?? ""));
  const cached = attempt(() => unpack(names, join(userCacheFolder(), cacheName)), isSystemError);
  return cached ?? unpack(names, mkdtempSync(join(tmpdir(), "inkwell-")));
}

function unpack(names: string[], folder: string): string {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  for (const name of names) {
    const path = join(folder, name.slice(name.lastIndexOf("/") + 1));
    if (statSync(path, { throwIfNoEntry: false })?.size === statSync(embedded?.[name] ?? "").size) continue;
    writeAtomically(path, (temporary) => writeFileSync(temporary, readAsset(name), { flush: true }));
  }
  return folder;
}

/** The entry point of a worker, given by its path under `src/`. */
export function workerUrl(path: string): URL | string {
  // The library is the same tree, compiled to JavaScript.
  return isCompiled
    ? `./${path}`
    : new URL(`../${path.replace(/\.ts$/, extname(import.meta.url))}`, import.meta.url);
}
