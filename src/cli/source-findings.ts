import type { Finding } from "../code/checker.ts";

export type SourceFinding = Partial<Finding> & { source_line?: number };

/** Such as "AGENTS.md:41 names `scripts/lint.sh`, removed in 3f6c1a5". */
export function sourceFindingText(
  source: string,
  { ref, now, diff, commit, source_line }: SourceFinding,
  isGone: boolean,
): string {
  const loss = commit ? "removed" : "which does not exist";
  // What an ADR has lost is listed as a change, but has no changed lines.
  const what = now ? `which became \`${now}\`` : isGone || !diff ? loss : "which changed";
  return `${source}${source_line ? `:${source_line}` : ""} names \`${ref}\`, ${what}${commit ? ` in ${commit.split(" ")[0]}` : ""}`;
}
