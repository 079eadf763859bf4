import { closeSync, openSync } from "node:fs";
import { ioError } from "../base/errors.ts";

/** Takes the lock without waiting. Returns its release function, or undefined if someone else holds it. */
export type TryLock = (folder: string, isExclusive: boolean) => (() => void) | undefined;

declare const Deno: {
  openSync(path: string): { tryLockSync(exclusive: boolean): boolean; close(): void };
};

const [SHARED, EXCLUSIVE, WITHOUT_WAITING] = [1, 2, 4];
const IS_MACOS = process.platform === "darwin";
const EWOULDBLOCK = IS_MACOS ? 35 : 11;

/** Loads `flock(2)`, which Windows lacks. The returned function throws if a folder cannot be locked. */
export async function loadFlock(): Promise<TryLock> {
  if (typeof Bun === "undefined") {
    return (folder, isExclusive) => {
      const file = Deno.openSync(folder);
      return holding(
        () => file.tryLockSync(isExclusive),
        () => file.close(),
      );
    };
  }
  const { dlopen, read } = await import("bun:ffi");
  const errnoName = IS_MACOS ? "__error" : "__errno_location";
  const { symbols } = dlopen(IS_MACOS ? "libSystem.B.dylib" : "libc.so.6", {
    flock: { args: ["i32", "i32"], returns: "i32" },
    [errnoName]: { args: [], returns: "ptr" },
  });
  const errno = (symbols[errnoName] as () => Parameters<typeof read.i32>[0])();
  return (folder, isExclusive) => {
    const file = openSync(folder, "r");
    const take = () => {
      if (symbols.flock(file, (isExclusive ? EXCLUSIVE : SHARED) | WITHOUT_WAITING) === 0) return true;
      if (read.i32(errno) === EWOULDBLOCK) return false;
      throw ioError(`${folder} cannot be locked.`);
    };
    return holding(take, () => closeSync(file));
  };
}

/** Closing the folder releases its lock. */
function holding(take: () => boolean, close: () => void): (() => void) | undefined {
  let isTaken = false;
  try {
    isTaken = take();
    return isTaken ? close : undefined;
  } finally {
    if (!isTaken) close();
  }
}
