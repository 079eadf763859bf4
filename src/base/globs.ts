import { braceExpand, Minimatch } from "minimatch";

const MOST_CHARACTERS = 1000;
const MOST_FORMS = 256;
/** Nested `!(…)` groups are the one thing that the library cannot match in linear time. */
const MOST_NEGATIONS = 4;

/** A glob that is too large, or has used up its time. */
export class SlowGlob extends Error {}

/** Whether the glob is small enough to try. The library would silently drop the forms past its limit. */
export function isUsableGlob(glob: string): boolean {
  return (
    glob.length <= MOST_CHARACTERS &&
    glob.split("!(").length - 1 <= MOST_NEGATIONS &&
    braceExpand(glob, { braceExpandMax: MOST_FORMS + 1 }).length <= MOST_FORMS
  );
}

/**
 * Matches globs that may be a stranger's. The library never backtracks, so each match is short, but thousands of
 * globs against thousands of paths add up. So all that one matcher does shares a time limit.
 */
export class GlobMatcher {
  #remainingMs: number;
  readonly #isRule: boolean;

  /** In a rule, a wildcard also matches a name that starts with a dot, and a leading `!` negates. */
  constructor({ milliseconds, isRule }: { milliseconds: number; isRule: boolean }) {
    this.#remainingMs = milliseconds;
    this.#isRule = isRule;
  }

  get isSpent(): boolean {
    return this.#remainingMs <= 0;
  }

  /** The test says whether a path matches or, for a folder, whether one below it could. Both throw `SlowGlob`. */
  compile(glob: string): (path: string, isFolder?: boolean) => boolean {
    // One glob leaves half of the time to those after it.
    const reserveMs = this.#remainingMs / 2;
    const matcher = this.#timed(0, () => {
      if (!isUsableGlob(glob)) throw new SlowGlob();
      return new Minimatch(glob, {
        dot: this.#isRule,
        nocomment: true,
        nonegate: !this.#isRule,
        normalize: true,
        platform: "linux",
      });
    });
    return (path, isFolder = false) => this.#timed(reserveMs, () => matcher.match(path, isFolder));
  }

  #timed<T>(reserveMs: number, work: () => T): T {
    if (this.#remainingMs <= reserveMs) throw new SlowGlob();
    const start = performance.now();
    try {
      return work();
    } catch (error) {
      // The library gives up on a match that takes too many steps.
      throw error instanceof RangeError ? new SlowGlob() : error;
    } finally {
      this.#remainingMs -= performance.now() - start;
    }
  }
}
