// Code checks through `--url`. The server has the entries and the client has the checkout, so a call that needs
// both takes two rounds: the server answers with a question, and the client repeats the call with the answer.

import * as z from "zod/mini";
import { InkwellError, invalid } from "../base/errors.ts";
import {
  type CheckOptions,
  type Checks,
  type CodeChecker,
  EVIDENCE_STATES,
  NO_FINDINGS,
  type Note,
} from "../code/checker.ts";
import { uncheckedReason } from "./outputs.ts";

/** Sent by a client that can answer. */
export const CHECKOUT_HEADER = "inkwell-checkout";

/** Sent to the user's own server, which uses that checkout's `.inkwell/` if it is of the repository that it serves. */
export const WORKTREE_HEADER = "inkwell-worktree";

export type Question = { check: Note[]; options: CheckOptions } | { record: Note; isRenewed: boolean };

/** It holds the notes' own words and their records. What the client saw of the code stays with it. */
const answerSchema = () => {
  const findings = z.array(z.object({ ref: z.string() }));
  const unchecked = z.object({ reason: uncheckedReason(), refs: z.optional(z.array(z.string())) });
  const verdict = z.object({
    gone: findings,
    changed: findings,
    awaited: z.array(z.string()),
    evidence: z.optional(z.array(z.object({ state: z.enum(EVIDENCE_STATES) }))),
    unchecked: z.optional(unchecked),
  });
  return z.partial(
    z.object({
      checks: z.object({
        verdicts: z.record(z.string(), verdict),
        pending: z.number(),
      }),
      recording: z.partial(
        z.object({
          anchors: z.record(z.string(), z.string()),
          gone: z.array(z.string()),
          broken: z.array(z.string()),
          unchecked: uncheckedReason(),
        }),
      ),
    }),
  );
};
export type Answer = z.output<ReturnType<typeof answerSchema>>;

/** Ends the first round, before anything is written. */
export class OpenQuestion extends InkwellError {
  readonly question: Question;

  constructor(question: Question) {
    super("invalid", "The client has to check its code first.");
    this.question = question;
  }
}

/** The server's stand-in for the client's checkout. Without an answer, using it throws the question. */
export function relayedChecker(given: unknown): CodeChecker {
  const { data: answer, error } =
    given === undefined ? { data: undefined, error: undefined } : answerSchema().safeParse(given);
  if (error) throw invalid("code_answer is not as Inkwell's client sends it; leave it out.");
  return {
    async check(notes, options) {
      if (!answer) throw new OpenQuestion({ check: notes, options });
      return answer.checks ?? allPending(notes);
    },
    recorder: async () => async (note, isRenewed) => {
      if (!answer) throw new OpenQuestion({ record: note, isRenewed });
      return answer.recording ?? { anchors: note.anchors };
    },
  };
}

function allPending(notes: Note[]): Checks {
  const verdict = { ...NO_FINDINGS, unchecked: { reason: "pending" as const } };
  return { verdicts: Object.fromEntries(notes.map(({ id }) => [id, verdict])), pending: notes.length };
}
