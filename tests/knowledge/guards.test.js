import { expect, test } from "bun:test";
import { secretsIn } from "../../src/entry/secrets.ts";
import { openStore, readFiles } from "../support/inkwell.js";

// Put together here, so that no scanner takes this file for a leak.
const noise = (length) => "q7Zk2Lm9Xw4Rt8Vb3Nc6Hj1Ps5Dg0Fy".repeat(3).slice(0, length);
const TOKEN = `ghp_${noise(36)}`;

test.each([
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${noise(70)}`,
  `{"private_key": "-----BEGIN PRIVATE KEY-----\\n${noise(64)}\\n"}`,
  `AKIA${noise(16).toUpperCase()}`,
  `aws_secret_access_key = ${noise(40)}`,
  TOKEN,
  `glpat-${noise(20)}`,
  `xoxb-1234567890-${noise(24)}`,
  `sk_live_${noise(24)}`,
  `sk-ant-api03-${noise(80)}`,
  `AIza${noise(35)}`,
  `npm_${noise(36)}`,
  `eyJ${noise(20)}.eyJ${noise(30)}.${noise(43)}`,
  `postgres://app:${noise(12)}@db.internal:5432/app`,
  `redis://:${noise(12)}@cache.internal`,
  `https://ci:4873${noise(8)}@registry.test:4873?email=a@b.test`,
  `https://ci.bot:2024?${noise(8)}@db.example.com`,
  `https://ci:2024#${noise(8)}@db.internal`,
  `https://ci:PAT${noise(8)}@git.internal`,
  "https://ci:deploy123@git.internal",
  "https://ci:X7F_9QK2@git.internal",
  `mysql://app:MySecret${noise(4)}@db.internal`,
  `https://registry.test:4873?next=ftp://app:${noise(12)}@files.internal`,
])("a credential is found: %#", (text) => expect(secretsIn(`Use ${text} here.`)).toHaveLength(1));

test.each([
  "AKIAIOSFODNN7EXAMPLE",
  `ghp_${"x".repeat(36)}`,
  "-----BEGIN RSA PRIVATE KEY-----\n...\n-----END RSA PRIVATE KEY-----",
  "postgres://postgres:postgres@db:5432/app",
  "postgres://app:hunter2@localhost/app",
  "postgres://app:$DB_PASSWORD@db.internal/app",
  ...["PAT", "my-pat", "GHTOKEN", "app-password", "(token)", "__PW__", "S3_KEY_2"].map(
    (name) => `https://ci:${name}@git.internal`,
  ),
  "mysql://benutzer:passwort@host",
  "postgresql://user:1234567890123@10.0.1.1",
  "https://user:<password>@example.org",
  "https://registry.example.org:8443/@scope/name",
  "ssh://git@example.org:22/repo and task-queue-worker-with-a-very-long-name-indeed",
  "https://registry.test:4873?email=a@b.test",
  "https://registry.test?from=12:30&email=a@b.test",
  "http://[::2]:4873#user=a@b.test",
  '{"registry":"https://registry.test:4873","email":"a@b.test"}',
  '{"registry":"https://registry.test","email":"a@b.test"}',
  "postgres://app:mysecretpassword@db.internal postgres://app:CHANGE-ME@db.internal",
  "amqp://app:password123@mq.internal https://ci:personal-access-token@git.internal",
  `ghp_${"1234567890abcdefghijklmnopqrstuvwxyz"}`,
  `sk-${"1234567890abcdef".repeat(2)}`,
  `glpat-${"replace-with-real-token"}`,
  "commit 751bff37182d3f1213fa05d7196b954e230abad9",
])("no alarm: %s", (text) => expect(secretsIn(text)).toEqual([]));

test("no field and no force gets a credential to disk; --allow-secrets does", async () => {
  const store = await openStore();
  const { id } = await store.note("Deploy", "The key is in the vault.");
  const fresh = { title: "Key", content: "Text.", entry_type: "note", force: true };
  const attempts = [
    ...["title", "content", "resource", "source", "reason", "project"].map((field) => [
      "remember",
      { ...fresh, [field]: TOKEN },
    ]),
    ["remember", { ...fresh, tags: [TOKEN] }],
    ["remember", { entry_id: id, content: TOKEN, supersede: true }],
    ["edit", { entry_id: id, action: "append", content: TOKEN }],
    ["review", { entry_id: id, verdict: "deprecate", reason: TOKEN }],
  ];
  for (const [tool, args] of attempts) {
    const { code, error } = await store.refusal(tool, args);
    expect([code, error.includes(TOKEN)]).toEqual(["secret", false]);
  }
  await store.call("search", { query: TOKEN });
  await store.close();
  expect(Object.values(readFiles(store.data, "latin1")).join()).not.toContain(noise(36));
  expect((await (await openStore({ flags: ["--allow-secrets"] })).note("Key", TOKEN)).action).toBe("created");
});

test("past each limit comes a refusal that names it, and at the limit none", async () => {
  const store = await openStore();
  const tags = (count) => Array.from({ length: count }, (_, i) => `tag${i}`);
  const { id } = await store.note("😀".repeat(500), "word ".repeat(400_000), { tags: tags(64) });
  const before = readFiles(store.entries);
  const fresh = { title: "New", content: "Text.", entry_type: "note" };
  for (const [limit, tool, args] of [
    ["500 characters", "remember", { ...fresh, title: "a".repeat(501) }],
    ["64", "remember", { ...fresh, tags: tags(65) }],
    ["2 MB", "remember", { ...fresh, content: "é".repeat(1_100_000) }],
    ["2 MB", "edit", { entry_id: id, action: "append", content: "word ".repeat(30_000) }],
    ["64 KB", "remember", { ...fresh, resource: "a".repeat(66_000) }],
    ["16 KB", "search", { query: "a ".repeat(9000) }],
  ]) {
    expect(await store.refusal(tool, args)).toMatchObject({
      code: "too_large",
      error: expect.stringContaining(limit),
    });
  }
  expect(readFiles(store.entries)).toEqual(before);
});
