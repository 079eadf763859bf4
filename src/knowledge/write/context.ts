import type { Recorder } from "../../code/checker.ts";
import type { Evidence } from "../../entry/evidence.ts";
import type { Transaction } from "../files/index.ts";
import type { Knowledge } from "../knowledge.ts";
import type { Caller } from "../projects/index.ts";

export interface WriteContext {
  knowledge: Knowledge;
  transaction: Transaction;
  caller: Caller;
  /** Absent if the caller has no checkout. */
  recorder?: Recorder;
  /** The quotes that came with this write. */
  evidence?: Evidence[];
  reason?: string;
  source?: string;
}
