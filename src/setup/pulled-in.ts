import { readdirSync, readFileSync } from "node:fs";
import { join, posix, relative, sep } from "node:path";
import { ABSENT, attempt, DENIED, isSystemError } from "../base/errors.ts";
import { lstatOf } from "../base/files.ts";
import { LIMITS } from "../base/limits.ts";
import { isSecretFile } from "../entry/evidence.ts";
import { blocksOf, proseOf } from "../entry/markdown.ts";
import { parseFile } from "../entry/parse.ts";
import { secretsIn } from "../entry/secrets.ts";
import { isTooDeep } from "../store/deep-paths.ts";
import { realPath } from "../store/real-path.ts";
import { IS_PROSE } from "../store/source-finder.ts";

/** The files in which a client follows `@path`. */
const HAS_IMPORTS = /(?:^|\/)(?:CLAUDE|GEMINI)\.md$|^\.claude\/rules\//;
/** A space in the path has a backslash before it. */
const IMPORT = /(?<=^|[\s(*_])@((?:\\ |[^\s\\#]){1,400})/g;
/** As many as Claude Code follows. */
const MOST_HOPS = 5;
const CREDENTIALS = /(?:^|\/)\.?(?:credentials|secrets?|passwords?)\.\w+$/i;

export interface PulledIn {
  files: string[];
  /** By the path as it was written, why a file is not read. */
  leftOut: Map<string, string>;
}

/**
 * The files that rules lead to, as symlinks or with `@path`. The rules may be a stranger's, so this takes only
 * Markdown inside the checkout that is among `known`, the files that git does not ignore.
 */
export function pulledIn(checkout: string, places: string[], known: ReadonlySet<string>): PulledIn {
  const top = realPath(checkout);
  const [files, leftOut] = [new Set<string>(), new Map<string, string>()];
  const targetOf = (path: string) => relative(top, realPath(join(top, path))).replaceAll(sep, "/");
  const bodies = new Map<string, string>();
  const textOf = (path: string) => {
    if (!bodies.has(path)) bodies.set(path, plainText(join(top, path)));
    return bodies.get(path) ?? "";
  };

  const take = (path: string): string[] => {
    const target = isOutside(path) ? path : targetOf(path);
    if (files.has(target)) return [target];
    if (!isOutside(target) && !lstatOf(join(top, target))?.isFile()) return [];
    const obstacle = obstacleTo(target, known, textOf);
    if (obstacle) leftOut.set(path, obstacle);
    else files.add(target);
    return obstacle ? [] : [target];
  };

  const seen = new Set<string>();
  /** The rules at a place. Of a linked folder, only the files that git knows are looked at. */
  const rulesAt = (path: string): string[] => {
    const target = targetOf(path);
    if (isOutside(target)) return take(path);
    const isFolder = lstatOf(join(top, target))?.isDirectory();
    if (!isFolder) return target === path ? [path] : take(path);
    if (seen.has(target) || isTooDeep(target)) return [];
    seen.add(target);
    if (target !== path)
      return [...known].filter((file) => file.startsWith(`${target}/`) && IS_PROSE.test(file)).flatMap(take);
    const names = attempt(() => readdirSync(join(top, path)), [ABSENT, DENIED]) ?? [];
    return names.flatMap((name) => rulesAt(`${path}/${name}`));
  };

  let importers = places.flatMap((place) => {
    const rules = rulesAt(place).filter((path) => IS_PROSE.test(path));
    return HAS_IMPORTS.test(place) || HAS_IMPORTS.test(`${place}/`) ? rules : [];
  });
  const followed = new Set<string>();
  for (let hop = 0; hop < MOST_HOPS; hop++) {
    const fresh = new Set(importers).difference(followed);
    for (const path of fresh) followed.add(path);
    importers = [...fresh].flatMap((path) => importsIn(textOf(path), path)).flatMap(take);
  }
  return { files: [...files].sort(), leftOut };
}

const isOutside = (path: string) => /^(?:\.\.(?:\/|$)|[/~]|\w:)/.test(path);

function obstacleTo(path: string, known: ReadonlySet<string>, textOf: (path: string) => string) {
  if (isOutside(path)) return "it leads outside the checkout";
  if (!IS_PROSE.test(path)) return "it is not Markdown";
  if (!known.has(path)) return "git ignores it, or does not list it";
  if (isSecretFile(path) || CREDENTIALS.test(path) || secretsIn(textOf(path)).length > 0)
    return "it may hold credentials";
  return undefined;
}

/** Empty for what is no readable file of an entry's size. */
function plainText(path: string): string {
  const stats = lstatOf(path);
  if (!stats?.isFile() || stats.size > LIMITS.entryBytes) return "";
  return attempt(() => parseFile(readFileSync(path)).body, isSystemError) ?? "";
}

/** The Markdown files that a text imports, outside code and comments. A path starts at the file's own folder. */
function importsIn(body: string, from: string): string[] {
  const written = blocksOf(body).flatMap((block) => [...proseOf(block).matchAll(IMPORT)]);
  return written
    .map(([, path = ""]) => path.replaceAll("\\ ", " ").replace(/[.,;:!?)*_]+$/, ""))
    .filter((path) => IS_PROSE.test(path) && !path.includes("\0"))
    .map((path) => (/^(?:[/~]|\w:)/.test(path) ? path : posix.join(posix.dirname(from), path)));
}
