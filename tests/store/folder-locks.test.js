import { expect, test } from "bun:test";
import { join } from "node:path";
import { FileLock } from "../../src/store/file-lock.ts";
import { withFolderLocks } from "../../src/store/folder-locks.ts";
import { tempFolder, writeFiles } from "../support/inkwell.js";

function vaults() {
  const top = tempFolder();
  writeFiles(top, { "vault/sub/deep/a.md": "", "vault/other/b.md": "" });
  return (...paths) => paths.map((path) => join(top, path));
}

test.each([
  ["vault", "vault/sub/deep"],
  ["vault/sub/deep", "vault"],
])("a write to %s makes one to %s wait", async (first, second) => {
  const [at, order] = [vaults(), []];
  let waiting;
  await withFolderLocks(at(first), async () => {
    waiting = withFolderLocks(at(second), async () => order.push(second));
    await Bun.sleep(50);
    order.push(first);
  });
  await waiting;
  expect(order).toEqual([first, second]);
});

test("vaults side by side, and nested folders of one store, do not wait for each other", async () => {
  const at = vaults();
  const inner = () => withFolderLocks(at("vault/other"), async () => "done");
  expect(await withFolderLocks(at("vault/sub", "vault/sub/deep"), inner)).toBe("done");
});

test("the lock that Windows uses has a shared mode too", () => {
  const path = join(tempFolder(), "lock");
  const locks = [0, 1, 2].map(() => new FileLock(path));
  expect(locks.map((lock, i) => Boolean(lock.tryAcquire(i === 2)))).toEqual([true, true, false]);
  for (const lock of locks) lock.close();
});
