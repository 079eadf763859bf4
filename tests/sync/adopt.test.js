import { expect, test } from "bun:test";
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { readSettings } from "../../src/settings/settings.ts";
import { FileLock } from "../../src/store/file-lock.ts";
import { planAdoption } from "../../src/sync/adopt.ts";
import { openStore } from "../../src/wiring/store.ts";
import { afterTest, tempFolder, writeFiles } from "../support/inkwell.js";
import { entryText, hasGit, makeRemote } from "../support/team.js";

test.skipIf(!hasGit)("a writer that waits for the lock gets it before an adoption is over", async () => {
  const [data, clone] = [tempFolder(), makeRemote().clone()];
  const names = Array.from({ length: 60 }, (_, i) => `n${i}`);
  writeFiles(data, Object.fromEntries(names.map((id) => [`entries/${id}.md`, entryText(id, id, "Text.")])));
  const env = { INKWELL_DATA_PATH: data, INKWELL_SYNC_REPO: clone, INKWELL_EMBEDDING_PROVIDER: "none" };
  const { knowledge, sync, close } = await openStore(readSettings(new Map(), env), { longLived: false });
  afterTest(close);
  await knowledge.refresh();

  const rival = new FileLock(join(data, "state/write.lock"));
  afterTest(() => rival.close());
  const stillLocal = () => readdirSync(join(data, "entries")).length;
  let leftAtItsTurn;
  // The first change is made under the lock, so the rival starts by waiting.
  knowledge.onChange(() => {
    leftAtItsTurn ??= rival.acquire().then((release) => {
      release();
      return stillLocal();
    });
  });
  await sync.adopt(planAdoption(knowledge, sync.routes).moves);
  expect(await leftAtItsTurn).toBeWithin(1, names.length);
  expect(stillLocal()).toBe(0);
});
