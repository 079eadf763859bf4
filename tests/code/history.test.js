import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, project } from "../support/checkouts.js";
import { NO_MODEL, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryFile } from "../support/repositories.js";

const FILE = "src/net/retry.ts";
const JITTER = { "src/jitter.ts": "export function addJitter(ms) {\n  return ms * 0.5;\n}\n" };
const ON_JITTER = ["Jitter", "addJitter in src/jitter.ts halves it.", "--resource", "src/jitter.ts"];
const JITTER_GONE = { Jitter: "missing src/jitter.ts, gone src/jitter.ts, gone addJitter" };

function commitAt(shop, date) {
  shop.git("add", "-A");
  const env = { ...process.env, GIT_COMMITTER_DATE: `${date}T12:00:00Z` };
  execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.com", "commit", "-qm", date], {
    cwd: shop.root,
    env,
  });
}

/** A project whose history starts at the given date. */
function projectSince(date) {
  const shop = project();
  shop.git("update-ref", "-d", "HEAD");
  commitAt(shop, date);
  return shop;
}

const MERGES = {
  merged: (shop) => shop.git("merge", "-q", "--no-ff", "-m", "Merge", "jitter"),
  squashed(shop) {
    shop.git("merge", "-q", "--squash", "jitter");
    shop.commit();
  },
  rebased: (shop) => shop.git("cherry-pick", "main..jitter"),
};

test.each(
  Object.keys(MERGES).flatMap((how) => [
    [how, "before"],
    [how, "after"],
  ]),
)("a note on a branch holds on main until that is %s, if written %s the commit", async (how, when) => {
  const shop = project();
  shop.git("switch", "-qc", "jitter");
  shop.write(JITTER);
  shop.replace(FILE, "2 **", "3 **");
  if (when === "after") shop.commit();
  await shop.note(...ON_JITTER);
  const id = await shop.note("Delay", "retryDelay triples.");
  if (when === "before") shop.commit();
  shop.git("switch", "-q", "main");
  shop.write({ "other.ts": "1" });
  shop.commit();
  expect(await shop.marks()).toEqual({});
  const absent = async () =>
    (await shop.json("list")).entries.flatMap((entry) => entry.not_in_checkout ?? []);
  expect((await absent()).sort()).toEqual(["addJitter", "retryDelay", "src/jitter.ts"]);
  // Confirming on main keeps what main has not received.
  for (const entry of [id, "Jitter"]) await shop.json("review", entry, "confirm");

  MERGES[how](shop);
  shop.git("branch", "-qD", "jitter");
  expect(await absent()).toEqual([]);
  const teammate = shop.clone();
  expect(await teammate.marks()).toEqual({});
  teammate.git("rm", "-q", "src/jitter.ts");
  teammate.replace(FILE, "3 **", "4 **");
  teammate.commit();
  expect(await teammate.marks()).toEqual({ ...JITTER_GONE, Delay: "changed retryDelay" });
});

test("uncommitted code is judged where it was written, but not in a worktree, a clone or under a stash", async () => {
  const shop = project();
  const other = join(tempFolder(), "other");
  shop.git("worktree", "add", "-q", "-b", "other", other);
  shop.write(JITTER);
  await shop.note(...ON_JITTER);
  expect(await shop.at(other).marks()).toEqual({});
  expect(await shop.clone().marks()).toEqual({});
  shop.git("stash", "-qu");
  expect(await shop.marks()).toEqual({});
  shop.git("stash", "pop", "-q");
  shop.replace("src/jitter.ts", "0.5", "0.1");
  expect((await shop.json("recall", "Jitter")).code_changes[0].diff).toBe(
    "- return ms * 0.5;\n+ return ms * 0.1;",
  );
  rmSync(join(shop.root, "src/jitter.ts"));
  expect(await shop.marks()).toEqual(JITTER_GONE);
});

test("code that was renamed before a squash is gone once its branch is", async () => {
  const shop = project();
  shop.git("switch", "-qc", "budget");
  shop.write({ "src/budget.ts": "export function retryBudget() {}\n" });
  shop.commit();
  await shop.note("Note", "retryBudget is seven.");
  shop.replace("src/budget.ts", "retryBudget", "attemptLimit");
  shop.commit();
  shop.git("switch", "-q", "main");
  expect(await shop.marks()).toEqual({});
  shop.git("merge", "-q", "--squash", "budget");
  shop.commit();
  shop.git("branch", "-qD", "budget");
  expect(await shop.marks()).toEqual({ Note: "gone retryBudget → attemptLimit" });
});

test("an older checkout gives no verdict, and each worktree has its own", async () => {
  const shop = project();
  const behind = shop.clone();
  const shallowBehind = shop.clone("--depth", "1");
  shop.write(JITTER);
  shop.replace(FILE, "2 **", "3 **");
  shop.commit();
  await shop.note(...ON_JITTER);
  await shop.note("Delay", "retryDelay triples.");
  const [older, same] = ["older", "same"].map((name) => join(tempFolder(), name));
  shop.git("worktree", "add", "-q", "--detach", older, "HEAD~");
  shop.git("worktree", "add", "-q", "--detach", same);
  for (const checkout of [behind, shallowBehind, shop.at(older)]) expect(await checkout.marks()).toEqual({});
  rmSync(join(same, "src/jitter.ts"));
  expect(await shop.at(same).marks()).toEqual(JITTER_GONE);
  expect(await shop.marks()).toEqual({});
});

test("a shallow clone judges what was on main before its history starts", async () => {
  const shop = project();
  await shop.note("Status", "checkStatus throws.");
  await shop.note("Delay", "retryDelay doubles.");
  shop.git("switch", "-qc", "jitter");
  shop.write(JITTER);
  shop.commit();
  await shop.note(...ON_JITTER);
  shop.git("switch", "-q", "main");
  const expected = { Status: "gone checkStatus", Delay: "changed retryDelay" };
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.replace(FILE, "2 **", "3 **");
  shop.commit();
  expect(await shop.clone("--depth", "1").marks()).toEqual(expected);
  shop.write({ "other.ts": "1" });
  commitAt(shop, `${new Date().getFullYear() + 1}-01-01`);
  expect(await shop.clone("--depth", "1").marks()).toEqual(expected);
});

test("in a monorepo a name means the one in the writer's package", async () => {
  const code = (n) => `export function loadConfig() {\n  return ${n};\n}\n`;
  const shop = project({ "packages/api/src/config.ts": code(1), "packages/web/src/config.ts": code(2) });
  await shop.at(join(shop.root, "packages/web")).note("Web", "loadConfig in src/config.ts is cached.");
  rmSync(join(shop.root, "packages/api"), { recursive: true });
  expect(await shop.marks()).toEqual({});
  shop.git("checkout", ".");
  rmSync(join(shop.root, "packages/web"), { recursive: true });
  expect((await shop.marks()).Web).toStartWith("gone src/config.ts");
});

test("another project's notes are never judged here; a fork's are", async () => {
  const shop = project();
  const other = shop.at(project({ "own.ts": "1" }, "https://example.com/acme/other.git").root);
  await (await other.agent()).note("Of no project", "See src/net/retry.ts.", { project: "" });
  await other.note("Of that project", "See src/net/retry.ts.", "--project", "other");
  await (await shop.agent()).note("Given to that project", "See src/net/retry.ts.", {
    project: "other",
    force: true,
  });
  await (await shop.agent()).note("Ours", "See src/net/retry.ts.", { project: "", force: true });
  shop.git("rm", "-q", FILE);
  expect(await shop.marks()).toEqual({ Ours: "gone src/net/retry.ts" });
  shop.git("remote", "set-url", "origin", "https://example.com/me/fork.git");
  expect(await shop.marks()).toEqual({ Ours: "gone src/net/retry.ts" });
});

test("entries without a record are judged at their date, and are not written to", async () => {
  const shop = projectSince("2024-01-01");
  shop.replace(FILE, "checkStatus", "assertOk");
  shop.replace(FILE, "2 **", "3 **");
  commitAt(shop, "2024-06-01");
  const dated = (title, created, body) => ({ [`${title}.md`]: entryFile({ title, created }, body) });
  writeFiles(join(shop.data, "entries"), {
    ...dated("Old", "2024-03-01", "checkStatus and retryDelay."),
    ...dated("Later", "2024-07-01", "checkStatus went; retryDelay stayed."),
    ...dated("Before history", "2023-01-01", "checkStatus throws."),
    ...dated("Other code", "2024-03-01", "In lib/http.rb, checkStatus calls parse_body and log_error."),
  });
  const stored = shop.stored();
  expect(await shop.marks()).toEqual({ Old: "gone checkStatus → assertOk, changed retryDelay" });
  expect(shop.stored()).toEqual(stored);
  expect(await shop.clone("--depth", "1").marks()).toEqual({});
  const withoutGit = await shop.command(["list", "--stale", "--json"], { env: { PATH: tempFolder() } });
  expect(withoutGit).toMatchObject({ status: 0, stderr: "" });
  expect(JSON.parse(withoutGit.stdout)).toEqual({ count: 0, total: 0, entries: [], failed_checks: 4 });

  // A new tag gives it a new date, which must not clear it.
  await shop.json("remember", "--entry-id", "Old", "--tags", "net");
  expect((await shop.marks()).Old).toStartWith("gone checkStatus");
  await shop.json("review", "Old", "confirm", "--reason", "It is history");
  expect(await shop.marks()).toEqual({});
});

test("a memory that is kept in the repository is dated by its commits, imported or in place", async () => {
  const shop = projectSince("2024-01-01");
  shop.write({ ".memories/status.md": "# Status\n\ncheckStatus throws.\n" });
  commitAt(shop, "2024-02-01");
  shop.replace(FILE, "checkStatus", "assertOk");
  commitAt(shop, "2024-06-01");
  shop.git("mv", ".memories/status.md", ".memories/http.md");
  commitAt(shop, "2024-07-01");
  const expected = { Status: "gone checkStatus → assertOk" };
  const clone = shop.clone();
  await clone.json("import", ".memories");
  expect(await clone.marks()).toEqual(expected);
  const inPlace = ["--data-path", tempFolder(), "--entries-path", ".memories", ...NO_MODEL];
  expect(await checkoutAt(clone.root, inPlace).marks()).toEqual(expected);
});

test("a repository without commits works, and so does a write without git", async () => {
  const shop = project();
  shop.git("update-ref", "-d", "HEAD");
  await shop.note("Status", "checkStatus throws.");
  shop.replace(FILE, "checkStatus", "assertOk");
  expect(await shop.marks()).toEqual({ Status: "gone checkStatus → assertOk" });
  const written = await shop.command(["remember", "Delay", "retryDelay", "--entry-type", "note"], {
    env: { PATH: tempFolder() },
  });
  expect(written).toMatchObject({ status: 0, stderr: "" });
});

test.each([
  ["2 **", "3 **", ["retryDelay"]],
  ["attempt: number", "attempt: Count", undefined],
])("where a checkout lacks the edit from %j to %j, not_in_checkout is %j", async (from, to, expected) => {
  const shop = project();
  const id = await shop.note("Delay", "retryDelay grows.");
  const older = join(tempFolder(), "older");
  shop.git("worktree", "add", "-q", "--detach", older);
  const absentIn = async (checkout) => (await checkout.json("recall", id)).not_in_checkout;
  shop.git("switch", "-qc", "feature");
  shop.replace(FILE, from, to);
  shop.commit();
  await shop.json("remember", "--entry-id", id, "--content", "retryDelay grows fast.");
  shop.git("switch", "-q", "main");
  expect([await absentIn(shop), await absentIn(shop.at(older))]).toEqual([expected, expected]);

  shop.git("merge", "-q", "feature");
  await shop.json("review", id, "confirm");
  expect([await absentIn(shop), await absentIn(shop.at(older))]).toEqual([undefined, expected]);
  expect(await shop.at(older).marks()).toEqual({});
});

test("a shallow clone finds a line that has only shifted", async () => {
  const shop = project();
  await shop.note("Cap", "The cap is at retry.ts:8.");
  shop.replace(FILE, "// Doubles", "\n\n// Doubles");
  shop.commit();
  const clone = shop.clone("--depth", "1");
  expect(await clone.marks()).toEqual({});
  clone.replace(FILE, "30000", "9000");
  expect(await clone.marks()).toEqual({ Cap: "changed retry.ts:8" });
});
