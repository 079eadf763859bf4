/** An invented company's memory, for the README's picture. `{Title}` is a link that the entry relies on. */
export const SAMPLE_PROJECTS: Record<string, [type: string, title: string, tags: string, content: string][]> =
  {
    billing: [
      [
        "decision",
        "The pooler allows 40 connections",
        "postgres,pooling",
        "**Context:** The primary has 4 cores.\n**Chosen:** PgBouncer in transaction mode, 40 server connections.",
      ],
      [
        "decision",
        "Invoice workers run 8 at a time",
        "workers,postgres",
        "**Context:** Each worker holds 5 connections, and {The pooler allows 40 connections}.\n**Chosen:** `INVOICE_CONCURRENCY=8`. More brings back [[Month-end run times out]].",
      ],
      [
        "diagnostic",
        "Month-end run times out",
        "workers",
        "**Symptom:** `query_wait_timeout` on the 1st.\n**Root cause:** Workers outnumbered connections.\n**Fix:** [[Invoice workers run 8 at a time]].",
      ],
      [
        "decision",
        "Money is stored in minor units",
        "schema",
        "**Context:** Floats lost a cent in 10,000 invoices.\n**Chosen:** `bigint` and a currency code.",
      ],
      [
        "feature",
        "Credit notes",
        "schema",
        "**Decision:** An invoice never changes.\n**Implementation:** A negative invoice, as {Money is stored in minor units}.",
      ],
      [
        "diagnostic",
        "Webhooks arrive twice",
        "webhooks",
        "**Symptom:** Double receipts.\n**Root cause:** The provider retries after 5 s.\n**Fix:** [[Idempotency keys]].",
      ],
      [
        "pattern",
        "Idempotency keys",
        "webhooks,postgres",
        "**Proof-of-concept:** Insert the event's id first; a conflict means it is done.",
      ],
      [
        "procedure",
        "Replay a failed payout",
        "runbook",
        "**When to use:** A payout stays `pending`.\n**Steps:** Run `bin/replay`; it is safe because of {Idempotency keys}.",
      ],
      [
        "idea",
        "Usage-based plans",
        "pricing",
        "**Candidate:** Meter calls at the gateway, see [[Rate limits are per key]].\n**Status:** Waiting for finance.",
      ],
    ],
    gateway: [
      [
        "decision",
        "Rate limits are per key",
        "limits",
        "**Context:** Offices share an address.\n**Chosen:** A token bucket for each key, in Redis.",
      ],
      [
        "diagnostic",
        "502s after each deploy",
        "deploy",
        "**Symptom:** A burst of 502s.\n**Root cause:** Pods stop before they leave the balancer.\n**Fix:** [[Drain before shutdown]].",
      ],
      [
        "snippet",
        "Drain before shutdown",
        "deploy",
        "**Problem it solves:** Requests cut off by SIGTERM.\n\n```yaml\npreStop: { sleep: { seconds: 10 } }\n```",
      ],
      [
        "feature",
        "Signed webhooks",
        "webhooks",
        "**Decision:** HMAC of time and body.\n**Implementation:** Receivers use [[Idempotency keys]].",
      ],
      [
        "decision",
        "Tokens last 15 minutes",
        "auth",
        "**Context:** They cannot be revoked.\n**Chosen:** Short tokens, rotating refresh.",
      ],
      [
        "procedure",
        "Rotate the signing key",
        "auth,runbook",
        "**When to use:** Each quarter.\n**Steps:** Publish both keys, then wait, since {Tokens last 15 minutes}.",
      ],
    ],
    platform: [
      [
        "note",
        "Staging Postgres listens on 5433",
        "postgres,staging",
        "5432 belongs to the pooler: [[The pooler allows 40 connections]].",
      ],
      [
        "procedure",
        "Restore a backup",
        "postgres,runbook",
        "**When to use:** Data loss, and the monthly drill.\n**Steps:** Restore to staging first; [[Staging Postgres listens on 5433]].",
      ],
      [
        "decision",
        "Migrations only add",
        "schema,deploy",
        "**Context:** Old pods run during a deploy.\n**Chosen:** Drop a column one release later.",
      ],
      [
        "procedure",
        "Roll back a release",
        "deploy,runbook",
        "**When to use:** Errors double.\n**Steps:** Redeploy the last tag; {Migrations only add}.",
      ],
      [
        "preference",
        "Squash before merging",
        "git",
        "**Preference:** One commit a pull request.\n**Scope:** Every repository.",
      ],
      [
        "diagnostic",
        "CI runs out of disk",
        "ci",
        "**Symptom:** `ENOSPC` on Fridays.\n**Root cause:** Old image layers.\n**Fix:** Prune them nightly.",
      ],
      [
        "reference",
        "Alert thresholds",
        "runbook",
        "Page at 2% errors for 5 minutes, then [[Roll back a release]].",
      ],
    ],
    storefront: [
      [
        "decision",
        "Prices are formatted on the server",
        "i18n",
        "**Context:** Browsers round differently.\n**Chosen:** Send text; {Money is stored in minor units}.",
      ],
      [
        "diagnostic",
        "Checkout logs users out",
        "auth",
        "**Symptom:** A 401 at payment.\n**Root cause:** [[Tokens last 15 minutes]].\n**Fix:** Refresh before submitting.",
      ],
      [
        "feature",
        "Saved carts",
        "checkout",
        "**Decision:** Carts last 30 days.\n**Implementation:** Keyed by account, merged at log-in.",
      ],
      [
        "preference",
        "No default exports",
        "style",
        "**Preference:** Named exports.\n**Scope:** All TypeScript.",
      ],
      [
        "pattern",
        "Optimistic updates",
        "checkout",
        "**Proof-of-concept:** The quantity field of [[Saved carts]].",
      ],
    ],
  };
