import { lstatSync, readFileSync, readlinkSync } from "node:fs";
import { basename, dirname, resolve } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { InkwellError, messageOf, systemCode } from "../base/errors.ts";
import { realOrGiven } from "../git/repository.ts";
import { replaceFile } from "./replace-file.ts";

export function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch (error) {
    if (systemCode(error) === "ENOENT") return undefined;
    throw unusable(path, "read", error);
  }
}

/** Writes a client's file, provided that it still holds `old`. */
export function saveOver(path: string, old: Buffer | undefined, bytes: Uint8Array): void {
  try {
    replaceFile(targetOf(path), bytes, () => {
      if (!isDeepStrictEqual(readIfPresent(path), old))
        throw new InkwellError("version_conflict", `${path} changed meanwhile; run setup again.`);
    });
  } catch (error) {
    throw error instanceof InkwellError ? error : unusable(path, "written", error);
  }
}

export function unusable(path: string, verb: string, error: unknown): InkwellError {
  const cause = systemCode(error) ?? messageOf(error);
  return new InkwellError(
    "io",
    `${path} cannot be ${verb} (${cause}); check its permissions, or copy in what --dry-run shows.`,
  );
}

/** Follows symlinks, even dangling ones: dotfiles often link into a repository. */
function targetOf(path: string): string {
  const folder = realOrGiven(dirname(path));
  const isLink = lstatSync(path, { throwIfNoEntry: false })?.isSymbolicLink();
  return isLink ? targetOf(resolve(folder, readlinkSync(path))) : resolve(folder, basename(path));
}
