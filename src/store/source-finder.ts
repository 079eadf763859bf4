import { type Dirent, readdirSync } from "node:fs";
import { join } from "node:path";
import { ABSENT, attempt, DENIED } from "../base/errors.ts";
import { GlobMatcher, type GlobTest, isExclusion, SlowGlob } from "../base/globs.ts";
import { isTooDeep } from "./deep-paths.ts";
import { INKWELL_FOLDER } from "./root.ts";

/** Only prose is read, so that a glob in a stranger's repository cannot show an agent your `.env`. */
export const IS_PROSE = /\.(?:md|mdc|markdown)$|(?:^|\/)\.(?:cursor|windsurf|cline)rules$/i;
const NEVER_ENTERED = new Set([".git", "node_modules", INKWELL_FOLDER]);
const MATCHING_MS = 3000;
const WILDCARD = /[*?[]/;

/** An accent can be typed in one Unicode form and stored in the other. */
const plain = (name: string) => name.normalize("NFC");

/**
 * Finds the files that globs name in a checkout. Each glob starts at its top, so that `AGENTS.md` needs no walk through
 * every folder. It lists each folder once, and follows no link.
 */
export class SourceFinder {
  /** The globs that were too slow to match. */
  readonly leftOut: string[] = [];
  readonly #checkout: string;
  readonly #matcher = new GlobMatcher(MATCHING_MS);
  readonly #listings = new Map<string, Map<string, Dirent[]>>();

  constructor(checkout: string) {
    this.#checkout = checkout;
  }

  /** As paths from the top of the checkout, sorted. */
  filesOf(globs: string[]): string[] {
    return this.#select(globs, (glob) => this.#filesOf(glob));
  }

  /** Those of the paths that the globs name, whether or not they are on disk. */
  among(paths: string[], globs: string[]): string[] {
    const prose = paths.filter((path) => IS_PROSE.test(path));
    return prose.length ? this.#select(globs, (glob) => prose.filter(this.#testOf(glob))) : [];
  }

  #select(globs: string[], namedBy: (glob: string) => string[]): string[] {
    const files = new Set<string>();
    for (const glob of globs) {
      const takesOut = isExclusion(glob);
      const named = attempt(
        () => (takesOut ? [...files].filter(this.#testOf(glob)) : namedBy(glob)),
        SlowGlob,
      );
      if (!named) this.leftOut.push(glob);
      for (const path of named ?? []) files[takesOut ? "delete" : "add"](path);
    }
    return [...files].sort();
  }

  #testOf(glob: string): GlobTest {
    return this.#matcher.compile(this.#matcher.formsOf(glob).map(fromTop));
  }

  #filesOf(glob: string): string[] {
    // A plain path takes no time to find, so it is still read when a slow glob has used that up.
    if (!/[*?[{(]/.test(glob)) return this.#candidatesFor(glob, (paths) => paths);
    const matches = this.#testOf(glob);
    const forms = this.#matcher.formsOf(glob);
    return forms.flatMap((form) => this.#candidatesFor(form, (paths) => paths.filter(matches)));
  }

  /** Goes only into folders that can hold a match, and gives `keep` the files of each. */
  #candidatesFor(form: string, keep: (paths: string[]) => string[]): string[] {
    const steps = stepsOf(form);
    // A wildcard passes over dot-folders, which hold caches and other worktrees.
    const firstWild = steps.findIndex((step) => WILDCARD.test(step));
    const wantsDots = firstWild >= 0 && steps.slice(firstWild).some((step) => step.startsWith("."));
    const inside = (folder: string) =>
      [...this.#listing(folder).values()]
        .flat()
        .filter(({ name }) => wantsDots || !name.startsWith("."))
        .map((child) => pathIn(folder, child));
    let paths = [""];
    for (const [i, step] of steps.entries()) {
      if (/^\*{2,}$/.test(step) || paths.length === 0) break;
      paths = WILDCARD.test(step)
        ? paths.flatMap(inside).filter(this.#matcher.compile([`/${steps.slice(0, i + 1).join("/")}`]))
        : paths.flatMap((folder) =>
            (this.#listing(folder).get(plain(step)) ?? []).map((child) => pathIn(folder, child)),
          );
    }
    const [folders, files] = [paths.filter(isFolder), [keep(paths.filter((path) => !isFolder(path)))]];
    for (const folder of folders) {
      const children = inside(folder);
      for (const child of children.filter(isFolder)) folders.push(child);
      files.push(keep(children.filter((path) => !isFolder(path))));
    }
    return files.flat();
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

const stepsOf = (form: string) => form.split("/").filter((step) => step && step !== ".");
const fromTop = (form: string) => `/${stepsOf(form).join("/")}${form.endsWith("/") ? "/" : ""}`;
/** A folder's path ends in a slash, but for the top, which is empty. */
const pathIn = (folder: string, child: Dirent) => folder + child.name + (child.isDirectory() ? "/" : "");
const isFolder = (path: string) => path === "" || path.endsWith("/");
const isWanted = (child: Dirent) =>
  child.isDirectory() ? !NEVER_ENTERED.has(child.name) : child.isFile() && IS_PROSE.test(child.name);

function childrenOf(path: string): Dirent[] {
  return attempt(() => readdirSync(path, { withFileTypes: true }), [ABSENT, DENIED]) ?? [];
}
