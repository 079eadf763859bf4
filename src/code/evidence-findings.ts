import { sparse } from "../base/sparse.ts";
import { clip } from "../base/text.ts";
import { type Evidence, refOf } from "../entry/evidence.ts";
import type { EvidenceVerdict, Finding } from "./checker.ts";

const QUOTE_CHARACTERS = 600;

/** For each quote that no longer holds, a finding that shows it beside what stands there now. */
export function brokenQuotes(all: Evidence[] = [], verdicts: EvidenceVerdict[] = []): Finding[] {
  return all.flatMap((evidence, i) => {
    const verdict = verdicts[i];
    if (verdict?.state !== "changed") return [];
    const { path = evidence.file, line, now, isFileGone, commit } = verdict;
    const quote = signed("-", dedented(clip(evidence.quote, QUOTE_CHARACTERS)));
    const diff = [
      evidence.absent ? quote.replace("- ", "- (absent) ") : quote,
      isFileGone && `(${evidence.file} is gone)`,
      now ? signed("+", now) : !isFileGone && "(nothing like it is left in the file)",
    ];
    return {
      ref: refOf(evidence, i),
      path,
      diff: diff.filter(Boolean).join("\n"),
      ...sparse({ line, commit }),
    };
  });
}

const signed = (sign: string, text: string) => text.replace(/^/gm, `${sign} `);

/** The first line may have lost its indentation already. */
function dedented(text: string): string {
  const indents = text.match(/^[ \t]*(?=\S)/gm)?.map(({ length }) => length) ?? [];
  return text.replace(new RegExp(`^[ \\t]{${Math.min(...indents)}}`, "gm"), "");
}
