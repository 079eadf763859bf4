import { expect, test } from "bun:test";
import { duplicateScore } from "../../src/knowledge/similar/duplicates.ts";
import { Profile } from "../../src/knowledge/similar/profile.ts";
import { Analyser } from "../../src/search/analysis/analyser.ts";

const analyser = new Analyser();
const text = (line) => new Profile({ title: line.split(": ")[0], body: line.split(": ")[1] }, analyser);
const RETRIES = "Billing retries: The billing service retries failed webhooks five times with backoff.";

test.each([
  [RETRIES, "Anything else: The billing service retries failed webhooks five times with backoff."],
  [
    RETRIES,
    "Retries in billing: Failed webhooks are retried five times by the billing service, with backoff.",
  ],
  [
    "Pool size: The pool of the API holds 20 connections.",
    "Size of the pool: The pool of the API holds 50 connections.",
  ],
  [
    "Use pnpm for installs: We use pnpm rather than npm because it is faster and saves disk space.",
    "Package manager is pnpm: We use pnpm instead of npm since it is faster and saves disk space.",
  ],
  ["数据库端口: 预发布数据库监听五四三三端口", "数据库的端口: 预发布的数据库监听五四三三端口"],
])("without a model, %j is repeated by %j", (a, b) => {
  expect(duplicateScore(text(a), text(b))).toBeGreaterThan(0.5);
});

test.each([
  [RETRIES, "Shipping retries: The shipping service retries failed webhooks five times with backoff."],
  ["Staging backups: They run nightly at two.", "Prod backups: They run nightly at two."],
  ["Sprint 12: Finish the checkout redesign now.", "Sprint 13: Finish the checkout redesign soon."],
  ["Plan A: The text of plan A.", "Plan B: The text of plan B."],
  [
    "Copy: Rows are copied from Oslo to Rome each night.",
    "Copy job: Rows are copied from Rome to Oslo each night.",
  ],
  ["Member one: A member of the hub.", "Member two: Another member of the hub."],
  [
    "Enable the cache: Set CACHE=1 to enable the cache.",
    "Disable the cache: Set CACHE=0 to disable the cache.",
  ],
  [
    "Upgrade the schema: Run alembic upgrade head to migrate.",
    "Downgrade the schema: Run alembic downgrade -1 to migrate back.",
  ],
  ["Is it cached: Yes.", "Do we deploy: Yes."],
])("however alike a model finds them, %j is not %j", (a, b) => {
  expect(duplicateScore(text(a), text(b), 1.15)).toBeUndefined();
});
