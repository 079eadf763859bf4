// Which entries act as rules. Those of a checkout may be a stranger's, and act only once the user trusts it.
import type { Entry } from "../../entry/entry.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent } from "../catalog/index.ts";
import type { CheckoutMemory } from "./checkout-memory.ts";

interface Store {
  catalog: Catalog;
  memory?: CheckoutMemory;
}

const ruleNamesOf = ({ key, inkwell_pinned, commands }: Entry) =>
  (inkwell_pinned || commands) && !rootOf(key).isReadOnly ? ["rule"] : [];

/** The current entries that are pinned or have `commands`, whether they act or not. */
export function statedRules(catalog: Catalog): Entry[] {
  return catalog.find(ruleNamesOf, "rule").filter((entry) => isCurrent(catalog, entry));
}

export function mayAct({ memory }: Store, { key }: Entry): boolean {
  return !rootOf(key).isInCheckout || (rootOf(key).isRepository && Boolean(memory?.isTrusted));
}

export function isPinned(store: Store, entry: Entry): boolean {
  return Boolean(entry.inkwell_pinned) && isCurrent(store.catalog, entry) && mayAct(store, entry);
}
