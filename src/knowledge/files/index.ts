// Keeps the catalog in step with the files, and writes them.

export { loadSnapshot, saveSnapshot } from "./catalog-snapshot.ts";
export { ChangeTracker } from "./change-tracker.ts";
export { HiddenFiles } from "./hidden-files.ts";
export { type EntryChange, hashOfTitle, Reconciler } from "./reconciler.ts";
export { type ChangeNote, FileChanged, LockLost, Transaction } from "./transaction.ts";
export { Withheld } from "./withheld.ts";
