import { InkwellError } from "../base/errors.ts";

/** Why an entry was not checked, or not in full. */
export const UNCHECKED_REASONS = [
  "pending",
  "shallow_clone",
  "partial_clone",
  "git_failed",
  "unreadable",
  "error",
  "unrecorded_link",
  "no_checkout",
] as const;

export type UncheckedReason = (typeof UNCHECKED_REASONS)[number];

export interface Unchecked {
  reason: UncheckedReason;
  /** The note's words that are in doubt, if the rest was checked. */
  refs?: string[];
  /** What failed, and the remedy. */
  detail?: string;
}

/** For the reasons that have no `detail` of their own. */
export const REMEDIES: Partial<Record<UncheckedReason, string>> = {
  pending: "The checks go on in the background; ask again.",
  shallow_clone: 'Run "git fetch --unshallow", or give actions/checkout "fetch-depth: 0".',
  partial_clone: "Inkwell fetches nothing; check in a clone made without --filter or a sparse checkout.",
  unrecorded_link: "Compare it with the entry that it links to, then confirm or correct it.",
};

/** Thrown where a check needs something that it cannot get. */
export class CannotCheck extends InkwellError {
  readonly reason: UncheckedReason;
  readonly detail: string | undefined;

  constructor(reason: UncheckedReason, detail?: string) {
    super("io", detail ?? REMEDIES[reason] ?? reason);
    this.reason = reason;
    this.detail = detail;
  }
}

/** Whether the clone was made without the commits or the file versions that a check needs. */
export function isNotCloned(error: unknown): error is CannotCheck {
  return error instanceof CannotCheck && ["shallow_clone", "partial_clone"].includes(error.reason);
}

/** For what a check can do without. */
export async function ifCloned<T>(answer: Promise<T>): Promise<T | undefined> {
  try {
    return await answer;
  } catch (error) {
    if (isNotCloned(error)) return undefined;
    throw error;
  }
}
