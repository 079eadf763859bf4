import { isObject } from "../base/json.ts";
import { sparse } from "../base/sparse.ts";
import type { Checks, CodeChecker, Finding, Verdict } from "../code/checker.ts";
import type { Answer, Question } from "../operations/relay.ts";

/** Answers the server's question from the checkout. `complete` adds to the result what the server was not told. */
export async function answerQuestion(
  question: Question,
  checker: CodeChecker,
  isWrite: boolean,
): Promise<{ answer: Answer; complete(result: unknown): void }> {
  // `file` would be a path of the server's choosing.
  if ("record" in question) {
    const recording = isWrite
      ? await (await checker.recorder())({ ...question.record, file: undefined }, question.isRenewed)
      : undefined;
    return { answer: { recording }, complete() {} };
  }
  const checks = await checker.check(
    question.check.map((note) => ({ ...note, file: undefined })),
    question.options,
  );
  return {
    answer: { checks: withRefsOnly(checks) },
    complete: (result) => addFindings(result, new Map(Object.entries(checks.verdicts))),
  };
}

function withRefsOnly({ verdicts, pending }: Checks): Checks {
  const refsOf = (findings: Finding[]) => findings.map(({ ref }) => ({ ref }));
  const pairs = Object.entries(verdicts).map(([id, { gone, changed, awaited, unchecked }]) => [
    id,
    {
      gone: refsOf(gone),
      changed: refsOf(changed),
      awaited,
      unchecked: unchecked && { reason: unchecked.reason, refs: unchecked.refs },
    },
  ]);
  return { verdicts: Object.fromEntries(pairs), pending };
}

/** Finds each cause and change in a result, below the entry that it belongs to. */
function addFindings(value: unknown, verdicts: Map<string, Verdict>, verdict?: Verdict): void {
  if (Array.isArray(value)) for (const item of value) addFindings(item, verdicts, verdict);
  if (!isObject(value)) return;
  const findingFor = (ref: unknown) =>
    [verdict?.gone ?? [], verdict?.changed ?? []].flat().find((finding) => finding.ref === ref);
  const unchecked = verdicts.get(String(value.id))?.unchecked;
  if ("ref" in value) Object.assign(value, findingFor(value.ref));
  else if (typeof value.reason === "string" && value.reason === unchecked?.reason)
    Object.assign(value, unchecked);
  else if (value.reason === "missing")
    Object.assign(value, sparse({ now: findingFor(value.id)?.now, commit: findingFor(value.id)?.commit }));
  else
    for (const child of Object.values(value))
      addFindings(child, verdicts, verdicts.get(String(value.id)) ?? verdict);
}
