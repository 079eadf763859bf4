// The repositories whose pins and `commands` may act. That is kept in the user's own store, as a clone could bring any
// file of its own.
import { join } from "node:path";
import { makePrivateFolder } from "../base/private-files.ts";
import { readState, writeState } from "../base/state-file.ts";
import type { CurrentProject } from "../git/repository.ts";

export const trustFileIn = (dataPath: string) => join(dataPath, "trusted.json");

/** By the main checkout, so that its worktrees count too. Another repository that is cloned to that path does not. */
export function isTrusted(dataPath: string, { name, mainCheckout = "" }: CurrentProject): boolean {
  return readState<Record<string, string>>(trustFileIn(dataPath))[mainCheckout] === name;
}

export function setTrust(
  dataPath: string,
  { name, mainCheckout = "" }: CurrentProject,
  trusts: boolean,
): void {
  const file = trustFileIn(dataPath);
  makePrivateFolder(dataPath);
  writeState(file, { ...readState<Record<string, string>>(file), [mainCheckout]: trusts ? name : undefined });
}
