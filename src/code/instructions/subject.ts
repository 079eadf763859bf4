import { posix } from "node:path";
import type { Finding } from "../checker.ts";
import type { Snapshot } from "../repository/index.ts";

/** The instruction file that is being checked. */
export interface Subject {
  /** From the top of the checkout. */
  path: string;
  snapshot: Snapshot;
}

/** A reference is dead if it has a finding. It is `unsure` if only history that the clone lacks could tell. */
export type Result = Omit<Finding, "ref"> | "unsure" | undefined;

/** The folders that hold a path, from the nearest to the top, which is empty. */
export function foldersAbove(path: string): string[] {
  const folder = posix.dirname(path);
  return folder === "." || folder === path ? [""] : [folder, ...foldersAbove(folder)];
}
