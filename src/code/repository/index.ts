// A checkout's files, now and in its history.

export { Blobs, isCommitted, UNCOMMITTED } from "./blobs.ts";
export { CommitFiles } from "./commit-files.ts";
export { commitLine } from "./commit-line.ts";
export { isAbsent, isDenied, readPlainFile, stampOf } from "./disk.ts";
export { Drafts } from "./drafts.ts";
export { type Edit, Git, type Removal, wasStopped } from "./git.ts";
export { History } from "./history.ts";
export { type Read, type ReadKind, tracking, trackRead } from "./reads.ts";
export { type Snapshot, snapshotAt } from "./snapshot.ts";
export { type Holders, stemOf, Tree } from "./tree.ts";
export { type Sighting, WorkingTree } from "./working-tree.ts";
