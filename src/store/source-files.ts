import { existsSync, lstatSync, readFileSync } from "node:fs";
import { basename, join, posix } from "node:path";
import { type ParseError, parse } from "jsonc-parser";
import { attempt } from "../base/errors.ts";
import { lstatOf } from "../base/files.ts";
import { isExclusion } from "../base/globs.ts";
import { isObject } from "../base/json.ts";
import { foldersOf } from "../base/paths.ts";
import { clip } from "../base/text.ts";
import type { CheckoutFolder } from "./checkout-folder.ts";
import { isTooDeep } from "./deep-paths.ts";
import type { FileContent, Sources } from "./entry-files.ts";
import { realPath } from "./real-path.ts";
import { INKWELL_FOLDER, type Root } from "./root.ts";
import { SourceFinder } from "./source-finder.ts";

const LEADS_OUTSIDE = /(?:^|[{,])(?:~|\w:)|\.\.|\0/;
const MOST_BYTES = 1024 * 1024;
const MOST_FILES = 5000;

/** The files that `.inkwell/config.json` lists as `sources`. Nothing else in that file is read. */
export class SourceFiles implements Sources {
  readonly root: Root;
  readonly folder: string;
  readonly virtual = new Map<string, FileContent>();
  /** What was wrong with the configuration when it was last read. */
  problem: string | undefined;
  readonly #config: string;
  #files = new Set<string>();

  constructor({ sourcesRoot, checkout, config }: CheckoutFolder) {
    this.root = sourcesRoot;
    this.folder = checkout;
    this.#config = config;
  }

  has(path: string): boolean {
    return this.#files.has(path);
  }

  readonly list = () => {
    const { globs, problem } = readSourceGlobs(this.#config);
    const finder = new SourceFinder(this.folder);
    const files = finder.filesOf(globs);
    const problems = [
      problem,
      problemWith(
        finder.leftOut,
        "is too complex to match",
        "write it with fewer braces and wildcards, and no @(…) groups",
      ),
      files.length > MOST_FILES && `its sources are over ${MOST_FILES} files; narrow them`,
    ];
    this.problem = problems.filter(Boolean).join(", and ") || undefined;
    this.#files = new Set(files.slice(0, MOST_FILES));
    // Watch every existing folder on each glob's path, to notice files and folders that are created later.
    const starts = globs
      .filter((glob) => !isExclusion(glob))
      .map((glob) => posix.join(".", glob.replace(/[*?[{].*/s, "x"), "x"))
      .filter((path) => !isTooDeep(posix.dirname(path)));
    const paths = [`${INKWELL_FOLDER}/x`, ...starts, ...this.#files];
    const folders = ["", ...paths.flatMap((path) => foldersOf(path).reverse())];
    return {
      files: [...this.#files],
      folders: [...new Set(folders)].filter((path) => isPlain(this.folder, path, "isDirectory")),
    };
  };
}

export function readSourceGlobs(config: string): { globs: string[]; problem?: string } {
  if (!isPlain(join(config, ".."), basename(config), "isFile")) return { globs: [] };
  if (lstatSync(config).size > MOST_BYTES)
    return { globs: [], problem: "it is over the limit of 1 MB; list fewer sources" };
  const value = parsed(new TextDecoder().decode(readFileSync(config)));
  const listed = isObject(value) ? [value.sources ?? []].flat() : [undefined];
  if (!listed.every((glob) => typeof glob === "string"))
    return {
      globs: [],
      problem: 'it is not JSON in UTF-8 of the form {"sources": ["docs/adr/*.md"]}; mend it',
    };
  const globs = listed.map((glob) => glob.replaceAll("\\", "/"));
  const { outside = [], inside = [] } = Object.groupBy(globs, (glob) =>
    leadsOutside(glob, join(config, "../..")) ? "outside" : "inside",
  );
  return {
    globs: inside.slice(0, MOST_FILES),
    problem:
      problemWith(outside, "leads outside the checkout", "remove it") ??
      problemWith(inside.slice(MOST_FILES), `comes after the first ${MOST_FILES}`, "list fewer"),
  };
}

/** A leading `/` means the top of the checkout. A path such as `/home/…` was plainly not meant so. */
function leadsOutside(glob: string, checkout: string): boolean {
  const top = /^\/[\w-]+\//.exec(glob)?.[0];
  return LEADS_OUTSIDE.test(glob) || (top !== undefined && existsSync(top) && !existsSync(checkout + top));
}

/** None if it is not JSON. */
function parsed(text: string): unknown {
  const errors: ParseError[] = [];
  const options = { allowTrailingComma: true, allowEmptyContent: true };
  // A RangeError means that it is nested too deeply for the parser.
  const value: unknown = attempt(() => parse(text, errors, options) ?? {}, RangeError);
  return errors.length === 0 ? value : undefined;
}

function problemWith([first, ...others]: string[], fault: string, remedy: string): string | undefined {
  if (first === undefined) return undefined;
  const more = others.length ? ` with ${others.length} more` : "";
  return `the source ${JSON.stringify(clip(first, 80))} ${fault}, and is left out${more}; ${remedy}`;
}

function isPlain(folder: string, path: string, test: "isFile" | "isDirectory"): boolean {
  const whole = join(folder, path, ".");
  return realPath(whole) === whole && lstatOf(whole)?.[test]() === true;
}
