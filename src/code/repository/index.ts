// A checkout's files, now and in its history.

export { Blobs, isCommitted, UNCOMMITTED } from "./blobs.ts";
export { isAbsent, isDenied, readPlainFile, stampOf } from "./disk.ts";
export { Drafts } from "./drafts.ts";
export { type Edit, Git, wasStopped } from "./git.ts";
export { History } from "./history.ts";
export { type Snapshot, snapshotAt } from "./snapshot.ts";
export { Tree } from "./tree.ts";
export { type Sighting, WorkingTree } from "./working-tree.ts";
