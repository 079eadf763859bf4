import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { ABSENT, attempt, DENIED } from "../base/errors.ts";
import { GlobMatcher, SlowGlob } from "../base/globs.ts";
import { isTooDeep } from "./deep-paths.ts";
import { INKWELL_FOLDER } from "./root.ts";

/** Only prose is read, so that a glob in a stranger's repository cannot show an agent your `.env`. */
const IS_PROSE = /\.(?:md|mdc|markdown)$|^\.(?:cursor|windsurf|cline)rules$/i;
const NEVER_ENTERED = new Set([".git", "node_modules", INKWELL_FOLDER]);
const MATCHING_MS = 3000;

export const GLOB_SIGNS = /[*?[\]{}()!\\]/g;

/** An accent can be typed in one Unicode form and stored in the other. */
const plain = (name: string) => name.normalize("NFC");

/** Finds the files that globs name in a checkout. It lists each folder once, and follows no link. */
export class SourceFinder {
  /** The globs that were too slow to match. */
  readonly leftOut: string[] = [];
  readonly #checkout: string;
  readonly #matcher = new GlobMatcher({ milliseconds: MATCHING_MS, isRule: false });
  readonly #listings = new Map<string, Map<string, Dirent[]>>();

  constructor(checkout: string) {
    this.#checkout = checkout;
  }

  /** As paths from the top of the checkout, sorted. */
  filesOf(globs: string[]): string[] {
    return [...new Set(globs.flatMap((glob) => this.#filesOf(glob)))].sort();
  }

  #filesOf(glob: string): string[] {
    const steps = glob.split("/").filter((step) => step && step !== ".");
    const firstWild = steps.findIndex((step) => step.search(GLOB_SIGNS) >= 0);
    // Most globs start with plain folders, and many are a plain path.
    let paths = [""];
    for (const step of firstWild < 0 ? steps : steps.slice(0, firstWild))
      paths = paths.flatMap((folder) =>
        (this.#listing(folder).get(plain(step)) ?? []).map((child) => pathIn(folder, child)),
      );
    if (firstWild < 0) return paths.filter((path) => !isFolder(path));
    const files = attempt(() => this.#matchesBelow(paths, this.#matcher.compile(steps.join("/"))), SlowGlob);
    if (!files) this.leftOut.push(glob);
    return files ?? [];
  }

  #matchesBelow(starts: string[], matches: (path: string, isFolder: boolean) => boolean): string[] {
    const [folders, files] = [[...starts], [] as string[]];
    for (const folder of folders) {
      for (const child of [...this.#listing(folder).values()].flat()) {
        if (!matches(folder + child.name, child.isDirectory())) continue;
        (child.isDirectory() ? folders : files).push(pathIn(folder, child));
      }
    }
    return files;
  }

  /** The prose files and the folders to enter, by plain name. */
  #listing(folder: string): Map<string, Dirent[]> {
    const known = this.#listings.get(folder);
    if (known) return known;
    const children = isFolder(folder) && !isTooDeep(folder) ? childrenOf(join(this.#checkout, folder)) : [];
    const listing = Map.groupBy(children.filter(isWanted), ({ name }) => plain(name));
    this.#listings.set(folder, listing);
    return listing;
  }
}

/** A folder's path ends in a slash, but for the top, which is empty. */
const pathIn = (folder: string, child: Dirent) => folder + child.name + (child.isDirectory() ? "/" : "");
const isFolder = (path: string) => path === "" || path.endsWith("/");
const isWanted = (child: Dirent) =>
  child.isDirectory() ? !NEVER_ENTERED.has(child.name) : child.isFile() && IS_PROSE.test(child.name);

function childrenOf(path: string): Dirent[] {
  return attempt(() => readdirSync(path, { withFileTypes: true }), [ABSENT, DENIED]) ?? [];
}
