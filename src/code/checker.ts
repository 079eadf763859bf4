import type { AnchorRecord } from "../entry/anchors.ts";
import type { Evidence } from "../entry/evidence.ts";
import type { Unchecked, UncheckedReason } from "./unchecked.ts";

/** What a check needs of an entry. It is plain data, since with `--url` the checkout is on another machine. */
export interface Note {
  id: string;
  /** Changes whenever anything else here does. */
  version: string;
  /** Title and body. */
  text: string;
  resource?: string;
  evidence?: Evidence[];
  anchors?: AnchorRecord;
  /** When it was last written, in milliseconds. */
  date: number;
  /** The note's own file, where git may know more than it says: its date, or that its branch has been merged. */
  file?: string;
  /** It is one of the checkout's sources, such as AGENTS.md, whose lines are checked one by one. */
  isByLine?: boolean;
  isAdr?: boolean;
  /** Inkwell wrote its file, as opposed to a person or another program. */
  isByInkwell?: boolean;
  /** It belongs to the checkout's project. Otherwise it belongs to none, and may be about any repository. */
  isOwn: boolean;
}

/** One thing that a note names, and what became of it. */
export interface Finding {
  ref: string;
  /** Its new path or name. */
  now?: string;
  /** The file that has it, or had it last. This and what follows come only with `isDetailed`. */
  path?: string;
  line?: number;
  /** In an instruction file, the line that names it. */
  source_line?: number;
  diff?: string;
  /** The short id and subject of the commit that did it; absent if that is uncommitted or unknown. */
  commit?: string;
}

/**
 * A quote `holds` in its file, has `moved` to another, or has `changed`. It is `excused` if the note was confirmed
 * without it, and `not_read` if it, or its file, is of a kind that is never read.
 */
export const EVIDENCE_STATES = [
  "holds",
  "moved",
  "ambiguous",
  "changed",
  "excused",
  "not_in_checkout",
  "not_read",
  "unchecked",
] as const;
export type EvidenceState = (typeof EVIDENCE_STATES)[number];

export interface EvidenceVerdict {
  state: EvidenceState;
  /** The file that has it or `now`, if that is another. */
  path?: string;
  /** What stands in place of a changed quote, from that `line` on. */
  now?: string;
  line?: number;
  isFileGone?: boolean;
  /** Only with `isDetailed`. */
  commit?: string;
}

export interface Verdict {
  gone: Finding[];
  changed: Finding[];
  /** What the note names that only exists on a branch, or in a commit, that this checkout has not received. */
  awaited: string[];
  /** One for each of the note's quotes. */
  evidence?: EvidenceVerdict[];
  /** Set unless all of the note was checked. What was found holds all the same. */
  unchecked?: Unchecked;
}

export const NO_FINDINGS: Verdict = { gone: [], changed: [], awaited: [] };

/** Whether it says more than that the note's evidence holds. */
export function hasFindings(verdict: Verdict | undefined): boolean {
  const { gone, changed, awaited, evidence = [], unchecked } = verdict ?? NO_FINDINGS;
  return Boolean(
    gone.length ||
      changed.length ||
      awaited.length ||
      unchecked ||
      evidence.some(({ state }) => state !== "holds"),
  );
}

export interface CheckOptions {
  /** Say of each finding where it is, what changed and in which commit. */
  isDetailed?: boolean;
  /** A branch or commit. Leave out what was gone or changed already where the checkout forked from it. */
  since?: string;
  /** Stop waiting after this long. The checks go on, for a later call. */
  waitMs?: number;
  /** Wait for all of them, even in a server. */
  isPatient?: boolean;
}

export interface Checks {
  /** By id, for the notes that have anything to report. */
  verdicts: Record<string, Verdict>;
  /** How many notes were not checked in time. */
  pending: number;
}

export interface Recording {
  anchors?: AnchorRecord;
  /** What the note still names although it is gone. */
  gone?: string[];
  /** The anchor keys of its quotes that no longer hold. */
  broken?: string[];
  /** Why the record is still the old one. */
  unchecked?: UncheckedReason;
}

/** Makes the record for a note that is about to be written. With `isRenewed`, the writer vouches for all of it. */
export type Recorder = (note: Note, isRenewed: boolean) => Promise<Recording>;

/** A quote that a writer gives, and why it cannot be stored, if it cannot. */
export interface Screened {
  evidence: Evidence;
  fault?: string;
}

export interface Following {
  /** When the last of the files that a note's verdict rests on changed, in milliseconds. */
  changedAt(id: string): number;
}

/** Compares notes with the code in one checkout. */
export interface CodeChecker {
  check(notes: Note[], options: CheckOptions): Promise<Checks>;
  /**
   * Only a checkout on this machine has it. `onDropped` is given the id of each note that must be checked again, now
   * and later. There is no result if git cannot tell in time which verdicts still stand.
   */
  follow?(onDropped: (id: string) => void, options: CheckOptions): Promise<Following | undefined>;
  /** Only a checkout on this machine has it, so that what is not in the code never leaves the machine. */
  screen?(evidence: Evidence[]): Promise<Screened[]>;
  /** Likewise. The commits that have touched each note's code since it was confirmed, by id; none if time runs out. */
  commitsSince?(notes: Note[], options: CheckOptions): Promise<Map<string, string[]> | undefined>;
  /** Looks at the checkout now, so that the recorder is quick enough to run under the store's lock. */
  recorder(): Promise<Recorder>;
}
