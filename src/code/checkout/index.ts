// Checks and records entries against one working tree, and keeps the verdicts.

export { Checkout } from "./checkout.ts";
