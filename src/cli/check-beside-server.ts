import { closing } from "../base/async.ts";
import { inScratchFolder } from "../base/scratch.ts";
import { sparse } from "../base/sparse.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { mayBeSparse } from "../knowledge/roots/index.ts";
import type { Input, Output } from "../operations/index.ts";
import { type Settings, settingsFrom } from "../settings/settings.ts";
import { checkoutFolderAt, isInUse, isOwnStore } from "../store/checkout-folder.ts";
import { openService } from "../wiring/service.ts";

type Result = Output<"check">;

/** A server never sees the checkout's `.inkwell/`, so that is checked here, beside an empty store, and added. */
export async function withCheckoutsOwn(
  onServer: Result,
  args: Input<"check">,
  { dataPath, entriesPath = dataPath }: Settings,
  caller: Caller,
): Promise<Result> {
  if (args.entry_ids?.length) return onServer;
  const root = caller.project?.checkout;
  const folder = root && checkoutFolderAt(root);
  if (!folder || isOwnStore(folder, [dataPath, entriesPath]) || !(isInUse(folder) || mayBeSparse(root)))
    return onServer;
  return inScratchFolder(async (scratch) => {
    const settings = settingsFrom({ dataPath: scratch, embeddingProvider: "none" });
    await using service = closing(await openService(settings, { longLived: false }));
    return sumOf(onServer, await service.call("check", args, caller));
  });
}

function sumOf(a: Result, b: Result): Result {
  const both = <T>(first: T[] = [], second: T[] = []) => [...first, ...second];
  return {
    success: a.success && b.success,
    checked: a.checked + b.checked,
    stale: both(a.stale, b.stale),
    code_changed: both(a.code_changed, b.code_changed),
    ...sparse({
      broken_rules: both(a.broken_rules, b.broken_rules),
      damaged: both(a.damaged, b.damaged),
      private: b.private,
      unchecked: both(a.unchecked, b.unchecked),
      unread: both(a.unread, b.unread),
      warning: [a.warning, b.warning].filter(Boolean).join(" "),
    }),
  };
}
