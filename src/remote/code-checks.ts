import { isObject } from "../base/json.ts";
import { sparse } from "../base/sparse.ts";
import type { Checks, CodeChecker, Finding, Note, Verdict } from "../code/checker.ts";
import { brokenQuotes } from "../code/evidence-findings.ts";
import type { Answer, Question } from "../operations/relay.ts";

type Known = { note: Note; verdict?: Verdict };

/**
 * Answers the server's question from the checkout. `complete` adds to the result what the server was not told and, with
 * `isThorough`, to each entry that comes with its content all that `recall` tells of its code.
 */
export async function answerQuestion(
  question: Question,
  checker: CodeChecker,
  isWrite: boolean,
): Promise<{ answer: Answer; complete(result: unknown, isThorough: boolean): Promise<void> }> {
  // `file` would be a path of the server's choosing.
  if ("record" in question) {
    const recording = isWrite
      ? await (await checker.recorder())({ ...question.record, file: undefined }, question.isRenewed)
      : undefined;
    return { answer: { recording }, async complete() {} };
  }
  const { options } = question;
  const notes = question.check.map((note) => ({ ...note, file: undefined }));
  const checks = await checker.check(notes, options);
  const complete = async (result: unknown, isThorough: boolean) => {
    const whole = new Map((isThorough ? entriesWithContent(result) : []).map((entry) => [entry.id, entry]));
    const read = notes.filter(({ id }) => whole.has(id));
    const detailed =
      read.length > 0 && !options.isDetailed
        ? await checker.check(read, { ...options, isDetailed: true })
        : undefined;
    const verdicts = { ...checks.verdicts, ...detailed?.verdicts };
    addFindings(result, new Map(notes.map((note) => [note.id, { note, verdict: verdicts[note.id] }])));
    const commits =
      read.length > 0 && !checks.pending ? await checker.commitsSince?.(read, options) : new Map();
    if (!commits) Object.assign(result as object, { pending_checks: read.length });
    for (const [id, entry] of whole) Object.assign(entry, sparse({ commits_since: commits?.get(id) }));
  };
  return { answer: { checks: withRefsOnly(checks) }, complete };
}

function entriesWithContent(result: unknown): Record<string, unknown>[] {
  const all = isObject(result) ? [result, result.entries].flat() : [];
  return all.filter(isObject).filter((entry) => "content" in entry);
}

function withRefsOnly({ verdicts, pending }: Checks): Checks {
  const refsOf = (findings: Finding[]) => findings.map(({ ref }) => ({ ref }));
  const pairs = Object.entries(verdicts).map(([id, { gone, changed, awaited, evidence, unchecked }]) => [
    id,
    {
      gone: refsOf(gone),
      changed: refsOf(changed),
      awaited,
      evidence: evidence?.map(({ state }) => ({ state })),
      unchecked: unchecked && { reason: unchecked.reason, refs: unchecked.refs },
    },
  ]);
  return { verdicts: Object.fromEntries(pairs), pending };
}

/** Finds each cause, change and quote in a result, below the entry that it belongs to. */
function addFindings(value: unknown, all: Map<string, Known>, known?: Known): void {
  if (Array.isArray(value)) for (const item of value) addFindings(item, all, known);
  if (!isObject(value)) return;
  const { note, verdict } = known ?? {};
  const findingFor = (ref: unknown) =>
    [verdict?.gone ?? [], verdict?.changed ?? [], brokenQuotes(note?.evidence, verdict?.evidence)]
      .flat()
      .find((finding) => finding.ref === ref);
  const unchecked = all.get(String(value.id))?.verdict?.unchecked;
  if ("ref" in value) Object.assign(value, findingFor(value.ref));
  else if (value.state === "moved") {
    const at = note?.evidence?.findIndex(({ file, quote }) => file === value.file && quote === value.quote);
    Object.assign(value, sparse({ moved_to: verdict?.evidence?.[at ?? -1]?.path }));
  } else if (typeof value.reason === "string" && value.reason === unchecked?.reason)
    Object.assign(value, unchecked);
  else if (value.reason === "missing")
    Object.assign(value, sparse({ now: findingFor(value.id)?.now, commit: findingFor(value.id)?.commit }));
  else for (const child of Object.values(value)) addFindings(child, all, all.get(String(value.id)) ?? known);
}
