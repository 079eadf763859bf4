import { expect, test } from "bun:test";
import { slipOf } from "../../src/entry/slips.ts";

test.each([
  ["biling", "billing"],
  ["billing-aip", "billing-api"],
  ["biling-servce", "Billing Service"],
  ["billingservce", "billing-service"],
  ["payments", "payment"],
  ["Instalaton steps", "Installation steps"],
])("%j is a slip for %j", (typed, known) => {
  expect(slipOf(typed)(known)).toBe(true);
});

test.each([
  ["Region West", "Region East"],
  ["billing-app", "billing-api"],
  ["billing-dev", "billing-web"],
  ["zeta", "beta"],
  ["Decryption", "Encryption"],
  ["Uninstallation", "Installation"],
  ["api-v2", "api-v1"],
])("%j differs on purpose from %j", (typed, known) => {
  expect(slipOf(typed)(known)).toBe(false);
});
