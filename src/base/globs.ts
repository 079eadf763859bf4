import { expand } from "brace-expansion";
import ignore, { type Ignore } from "ignore";

const MOST_CHARACTERS = 1000;
const MOST_FORMS = 256;
/** A shell's groups, such as `@(a|b)`. `.gitignore` would take them for a file's name, and so quietly match nothing. */
const SHELL_GROUP = /[@+?*!]\([^()]*\||[@+!]\(/;

/** A glob that cannot be used, or has used up its time. */
export class SlowGlob extends Error {}

/** Lines in the syntax of `.gitignore`. */
export function ignoreRules(lines: string[], { ignoreCase = true } = {}): Ignore {
  return ignore({ allowRelativePaths: true, ignoreCase }).add(lines);
}

/** The library takes linear time over `*`, but each `**` between folders multiplies its work. */
export function isQuickLine(line: string): boolean {
  return (line.match(/\/\*{2,}(?=\/)/g)?.length ?? 0) <= 2;
}

/** The glob without a leading `!`, once for each choice in its braces; none if it is too complex. */
export function formsOf(glob: string): string[] | undefined {
  if (glob.length > MOST_CHARACTERS || SHELL_GROUP.test(glob)) return undefined;
  const forms = expand(glob.replace(/^!/, "").normalize("NFC"), { max: MOST_FORMS + 1 });
  return forms.length <= MOST_FORMS && forms.every(isQuickLine) ? forms : undefined;
}

export const isUsableGlob = (glob: string) => formsOf(glob) !== undefined;

/** A glob that takes files out of those that the globs before it name. */
export const isExclusion = (glob: string) => glob.startsWith("!");

/** Whether a file, or a folder whose path ends in a slash, is named or lies in a folder that is. */
export type GlobTest = (path: string) => boolean;

/**
 * Matches globs that may be a stranger's. Each match is short, but thousands of globs against thousands of paths add
 * up. So all that one matcher does shares a time limit, past which it throws `SlowGlob`.
 */
export class GlobMatcher {
  #remainingMs: number;

  constructor(milliseconds: number) {
    this.#remainingMs = milliseconds;
  }

  get isSpent(): boolean {
    return this.#remainingMs <= 0;
  }

  formsOf(glob: string): string[] {
    const forms = this.#timed(0, () => formsOf(glob));
    if (!forms) throw new SlowGlob();
    return forms;
  }

  /** Takes the forms of one glob. */
  compile(forms: string[]): GlobTest {
    // One glob leaves half of the time to those after it.
    const reserveMs = this.#remainingMs / 2;
    const lines = forms.map((form) => form.replace(/^\.\//, "/").replace(/^[#!]/, "\\$&"));
    const rules = this.#timed(0, () => ignoreRules(lines, { ignoreCase: false }));
    return (path) => this.#timed(reserveMs, () => rules.ignores(path.normalize("NFC")));
  }

  #timed<T>(reserveMs: number, work: () => T): T {
    if (this.#remainingMs <= reserveMs) throw new SlowGlob();
    const start = performance.now();
    try {
      return work();
    } finally {
      this.#remainingMs -= performance.now() - start;
    }
  }
}

/** The last glob that names the path decides. Unlike in git, a `!` also works inside a folder that is named whole. */
export function isListed(globs: readonly string[], names: (glob: string) => boolean): boolean {
  const last = globs.findLast(names);
  return last !== undefined && !isExclusion(last);
}
