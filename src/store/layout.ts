import { join, resolve } from "node:path";
import type { CheckoutFolder } from "./checkout-folder.ts";

/** Logs in `history/`, shared by all vaults on the data path. */
export const CHANGES_FILE = "changes.jsonl";
export const RETIRED_IDS_FILE = "retired-ids.jsonl";
/** In the data path: the model and language that `inkwell model` saved. */
export const MODEL_FILE = "model.json";

export interface Layout {
  data: string;
  entries: string;
  /** `entries` is a folder of the user's, and not the data path's own. */
  isVault: boolean;
  history: string;
  /** With a `checkout` it is that worktree's own, inside `allIndexes`. */
  index: string;
  allIndexes: string;
  /** The `.inkwell/` that is read beside the store. */
  checkout?: CheckoutFolder;
  state: string;
  /** The shared repositories that Inkwell cloned. */
  clones: string;
}

export function layoutOf(dataPath: string, entriesPath?: string): Layout {
  const data = resolve(dataPath);
  const entries = entriesPath ? resolve(entriesPath) : join(data, "entries");
  return {
    data,
    entries,
    isVault: entries !== join(data, "entries"),
    history: join(data, "history"),
    index: join(data, "index"),
    allIndexes: join(data, "index"),
    state: join(data, "state"),
    clones: join(data, "repos"),
  };
}

/** One id can have another text in each worktree, so each has its own index. */
export function withCheckout(layout: Layout, checkout: CheckoutFolder): Layout {
  return { ...layout, checkout, index: join(layout.allIndexes, "checkouts", checkout.name) };
}
