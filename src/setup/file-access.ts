import {
  chmodSync,
  chownSync,
  lstatSync,
  mkdirSync,
  readFileSync,
  readlinkSync,
  statSync,
  writeFileSync,
} from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { attempt, InkwellError, ioError, isSystemError, systemCode } from "../base/errors.ts";
import { removePath, writeAtomically } from "../base/held-files.ts";
import { realOrGiven } from "../git/repository.ts";

/** Runs `work` on a client's file, and explains a refusal by the system. `verb` completes "cannot be …". */
function accessing<T>(path: string, verb: string, work: () => T): T {
  try {
    return work();
  } catch (error) {
    throw isSystemError(error) ? unusable(path, verb, systemCode(error)) : error;
  }
}

const unusable = (path: string, verb: string, cause?: string) =>
  ioError(`${path} cannot be ${verb} (${cause}); check its permissions, or copy in what --dry-run shows.`);

export function readIfPresent(path: string): Buffer | undefined {
  return accessing(path, "read", () => attempt(() => readFileSync(path), "ENOENT"));
}

export function removeFile(path: string): void {
  accessing(path, "removed", () => removePath(path));
}

/** Replaces a client's file if it still holds `old`, keeping its mode and owner. A new one is private: it may hold a key. */
export function saveOver(path: string, old: Buffer | undefined, bytes: Uint8Array): void {
  accessing(path, "written", () => {
    const target = targetOf(path);
    const stats = statSync(target, { throwIfNoEntry: false });
    // A rename would bypass the file's read-only mode.
    if (stats && !(stats.mode & 0o200)) throw unusable(path, "written", "it is read-only");
    mkdirSync(dirname(target), { recursive: true });
    const write = (temporary: string) => {
      writeFileSync(temporary, bytes, { mode: 0o600, flush: true });
      if (stats) chmodSync(temporary, stats.mode & 0o777);
      if (stats && process.getuid?.() === 0) chownSync(temporary, stats.uid, stats.gid);
    };
    writeAtomically(target, write, () => {
      if (!isDeepStrictEqual(readIfPresent(path), old))
        throw new InkwellError("version_conflict", `${path} changed meanwhile; run setup again.`);
    });
  });
}

/** Follows symlinks, even dangling ones: dotfiles often link into a repository. */
function targetOf(path: string): string {
  const folder = realOrGiven(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(folder, readlinkSync(path))) : resolve(folder, basename(path));
}
