// The fixture's entries were written by version 0.1, on a commit of `code.json` and on a branch that adds `TAX`.
import { expect, test } from "bun:test";
import { execFileSync } from "node:child_process";
import { cpSync } from "node:fs";
import { join } from "node:path";
import CODE from "../fixtures/anchors-v1/code.json";
import { checkoutAt } from "../support/checkouts.js";
import { NO_MODEL, ROOT, tempFolder, writeFiles } from "../support/inkwell.js";

const TAX = { "tax.js": "export function taxOf(a, b) {\n  return (a + b) / 5;\n}\n" };
const DATE = "2026-01-01T12:00:00Z";

function commitAt(shop, date, message) {
  shop.git("add", "-A");
  const dates = { GIT_AUTHOR_DATE: date, GIT_COMMITTER_DATE: date };
  const people = ["AUTHOR", "COMMITTER"].flatMap((who) => [
    [`GIT_${who}_NAME`, "A"],
    [`GIT_${who}_EMAIL`, "a@example.com"],
  ]);
  const env = { ...process.env, ...dates, ...Object.fromEntries(people) };
  execFileSync("git", ["commit", "-qm", message], { cwd: shop.root, env });
}

function onBranch() {
  const [root, data] = [join(tempFolder(), "shop"), tempFolder()];
  writeFiles(root, CODE);
  cpSync(join(ROOT, "tests/fixtures/anchors-v1/entries"), join(data, "entries"), { recursive: true });
  const shop = checkoutAt(root, ["--data-path", data, ...NO_MODEL], data);
  shop.git("init", "-q", "-b", "main");
  shop.git("remote", "add", "origin", "https://example.com/acme/shop.git");
  commitAt(shop, DATE, "Start");
  shop.git("switch", "-qc", "tax");
  shop.write(TAX);
  commitAt(shop, DATE, "Tax");
  return shop;
}

test("old anchors mark neither unchanged nor reformatted code, even in a shallow clone", async () => {
  const shop = onBranch();
  const expectNoMarks = async () => {
    for (const checkout of [shop, shop.clone("--depth", "1")]) {
      const { entries } = await checkout.json("list");
      expect(entries).toHaveLength(8);
      expect(JSON.stringify(entries)).not.toMatch(/stale|code_changed|not_in_checkout|unchecked/);
    }
  };
  await expectNoMarks();
  shop.replace("row.js", "a => a.trim()).join(',');", '(a) => a.trim())\n    .join(",")');
  shop.replace("pool.py", "    ", "\t");
  shop.replace("tax.js", ";", "");
  commitAt(shop, "2099-01-01T12:00:00Z", "Format");
  await expectNoMarks();
});

test.each([
  ["BIND_HOST", "price.js", "127.0.0.1", "0.0.0.0"],
  ["grossPrice", "price.js", "(net + shipping)", "net + shipping"],
  ["rowOf", "row.js", "','", "';'"],
  ["drain_all", "pool.py", "report", "    report"],
  ["taxOf", "tax.js", "(a + b)", "a + b"],
])("an old anchor notices an edit to %s that its hash leaves out", async (name, ...edit) => {
  const shop = onBranch();
  shop.replace(...edit);
  commitAt(shop, "2099-01-01T12:00:00Z", "Edit");
  expect(await shop.marks()).toEqual({ [name]: `changed ${name}` });
  expect((await shop.json("recall", name)).code_changes[0].commit).toEndWith(" Edit");
  await shop.json("review", name, "confirm");
  expect(await shop.marks()).toEqual({});
});

test("an edit from before the note was written is no change", async () => {
  const shop = onBranch();
  shop.replace("price.js", "(net + shipping)", "net + shipping");
  commitAt(shop, "2026-02-01T12:00:00Z", "Edit");
  expect(await shop.marks()).toEqual({});
});
