import { statSync } from "node:fs";
import type { Progress } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { type Log, stderrLog } from "../base/log.ts";
import type { Postgres } from "../base/postgres.ts";
import { keepPrivate } from "../base/private-files.ts";
import type { Embedder } from "../embed/embedder.ts";
import type { Schema } from "../entry/schema.ts";
import { Knowledge } from "../knowledge/knowledge.ts";
import type { Store } from "../operations/operation.ts";
import type { Settings } from "../settings/settings.ts";
import { backedUpRepositories } from "../store/clone-copies.ts";
import { presenceOfData } from "../store/data-presence.ts";
import { layoutOf, withCheckout } from "../store/layout.ts";
import { addOwnFiles } from "../store/own-files.ts";
import { presenceOfEntries, refuseAway } from "../store/presence.ts";
import { loadSchema } from "../store/schema-file.ts";
import { VaultName } from "../store/vault-name.ts";
import { createBackend } from "./backend.ts";
import { checkoutFolderFor } from "./checkout.ts";
import { createEmbedder } from "./embedder.ts";
import { modelAdviceFor } from "./model-advice.ts";

export interface OpenOptions {
  /** A server watches the folder and embeds in the background; a single command does neither. */
  longLived: boolean;
  progress?: Progress;
  /** A folder in the checkout whose `.inkwell/` is read too, if it has one. */
  folder?: string;
  log?: Log;
  /** For a server that others can read: entries marked `private` are left out, and so is their history. */
  withholdsPrivate?: boolean;
  /** Shared by the stores of one process; by default each creates its own. */
  common?: { schema: Schema; embedder: Embedder | undefined; database?: Postgres };
}

/** Validates the settings and wires up a store. It reads no entries, so the MCP handshake is not delayed. */
export async function openStore(
  settings: Settings,
  { common, folder, log = stderrLog, ...options }: OpenOptions,
): Promise<Store> {
  const { dataPath, entriesPath, fileNames, allowSecrets, queryLog } = settings;
  refuseNonFolder("--data-path", dataPath, true);
  refuseAway(presenceOfData(dataPath));
  const [own, checkout] = [layoutOf(dataPath, entriesPath), folder && checkoutFolderFor(settings, folder)];
  const layout = checkout ? withCheckout(own, checkout) : own;
  const removeOwnFiles = addOwnFiles(layout, queryLog);
  new VaultName(layout).refuseEmptyOriginal();
  // A missing folder that was served before may just be unmounted, and back by the next call.
  if (entriesPath)
    refuseNonFolder("--entries-path", entriesPath, presenceOfEntries(layout)?.isKnown ?? false);
  for (const path of [layout.history, layout.allIndexes, layout.state, layout.clones]) keepPrivate(path);
  if (queryLog && statSync(queryLog, { throwIfNoEntry: false })?.isFile()) keepPrivate(queryLog);
  const isShared = settings.syncRepo || settings.syncConfig;
  const sharing = isShared ? await (await import("./sync.ts")).prepareSync(settings, layout) : undefined;
  const { schema, embedder } = common ?? {
    schema: await loadSchema(dataPath),
    embedder: await createEmbedder(settings, { ...options, log }),
  };
  const parts = await createBackend(settings, layout, common?.database, log);
  const knowledge = new Knowledge({
    ...options,
    ...parts,
    layout,
    schema,
    embedder,
    modelAdvice: modelAdviceFor(settings, { embedder, ...parts }, options.withholdsPrivate),
    fileNames,
    allowSecrets,
    queryLog,
    shared: sharing?.shared ?? { folders: backedUpRepositories(layout), route: () => "" },
    log,
  });
  const sync = await sharing?.start(knowledge);
  const close = async () => {
    await sync?.close();
    await knowledge.close();
    removeOwnFiles();
  };
  return { knowledge, sync, close };
}

function refuseNonFolder(flag: string, path: string, mayBeAbsent: boolean): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (stats ? stats.isDirectory() : mayBeAbsent) return;
  throw invalid(
    `${flag} ${path} ${stats ? "is not a folder" : "does not exist"}; pass the path of a folder.`,
  );
}
