// The roots that a checkout adds to the store: `.inkwell/` and its sources.

export { refuseInCheckout } from "./checkout-guard.ts";
export { CheckoutMemory, confirmedIdOf } from "./checkout-memory.ts";
export { DISCARDED } from "./checkout-writes.ts";
export { type LostWrite, LostWrites } from "./lost-writes.ts";
export { isPinned, mayAct, statedRules } from "./rules.ts";
export { leftOutOf, mayBeSparse, SparseFolders } from "./sparse-checkout.ts";
