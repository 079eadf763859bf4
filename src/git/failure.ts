import { InkwellError } from "../base/errors.ts";
import { clip, collapse } from "../base/text.ts";

/** The first pattern that matches git's stderr wins. */
const EXPLANATIONS: [stderr: RegExp, cause: string, remedy: string][] = [
  [
    /\.lock'?: File exists|could not lock config/,
    "Another git command has locked the clone",
    "let it finish or, if none is running, delete the .lock file",
  ],
  [
    /would be overwritten|would be removed|would lose untracked|not uptodate/,
    "An uncommitted file of your own is in the way of the remote's changes",
    "commit, stash or move it, then sync again",
  ],
  [/invalid path/, "The remote holds a path that is not safe to write", "remove it there, then sync again"],
  [
    /Authentication failed|could not read (?:Username|Password)|Permission denied \(|Host key verification|returned error: 40[13]|Access denied/i,
    "The remote refused the credentials",
    'renew them until "git fetch" and "git push" work in the clone without a prompt, then sync again',
  ],
  [
    /\[(?:remote )?rejected\]|failed to push/,
    "The remote refused the push",
    "get permission to push to this branch, or check out one that you may push to; the commits wait in the clone",
  ],
  [
    /timed out|unable to (?:access|connect|look up)|Could not (?:resolve|read from remote)|not found|does not (?:appear|exist)|hung up|early EOF|Connection re/i,
    "The remote cannot be reached",
    "if you are not just offline, check its address; your changes are kept and go out with the next sync",
  ],
];

/** A failed git command. Its message names a remedy and contains no credentials. */
export class GitFailure extends InkwellError {
  readonly command: string | undefined;
  readonly status: number | null;
  readonly stderr: string;
  /** The line or two of `stderr` that say what went wrong. */
  readonly summary: string;

  constructor(args: string[], status: number | null, stderr: string) {
    const output = withoutCredentials(stderr);
    const [
      ,
      cause = `git ${args[0]} failed`,
      remedy = 'run "git status" in the clone and mend what it reports',
    ] = EXPLANATIONS.find(([pattern]) => pattern.test(output)) ?? [];
    const summary = summaryOf(output) || "git was stopped";
    super("io", `${cause} (${summary}); ${remedy}.`);
    this.summary = summary;
    this.command = args[0];
    this.status = status;
    this.stderr = output;
  }
}

/** Tests for a failure by git's own message, since its exit status seldom tells them apart. */
export const gitSaid = (pattern: RegExp) => (error: unknown) =>
  error instanceof GitFailure && pattern.test(error.stderr);

function summaryOf(output: string): string {
  const lines = output.split(/[\r\n]+/).map(collapse);
  const important = lines.filter((line) => /^(?:fatal:|error:|ssh:|remote: .|! )|denied/.test(line));
  const gist = (important.length ? important : lines).filter(
    (line) => !/objects:|deltas:|: Total \d/.test(line),
  );
  return clip(
    gist
      .slice(0, 2)
      .join(" ")
      .replace(/\b(?:fatal|error): /g, ""),
    300,
  ).trim();
}

/** Removes the user, password and query from every URL, since any of them can hold a token. */
export function withoutCredentials(text: string): string {
  return text
    .replace(/(:\/\/)\S*@/g, "$1")
    .replace(/[^\s/':@]+:[^\s/'@]+@/g, "")
    .replace(/(:\/\/[^\s?]*)\?[^\s']*/g, "$1");
}
