import { existsSync, readFileSync, statSync } from "node:fs";
import { basename, dirname, isAbsolute, join, posix, relative, resolve, sep } from "node:path";
import { shortHash } from "../../base/hash.ts";
import { isAbsent, isDenied } from "../../code/repository/index.ts";
import { type CurrentProject, realOrGiven } from "../../git/repository.ts";
import { ownFileTest } from "../../store/own-files.ts";
import { realPath } from "../../store/real-path.ts";

const DEEPEST_FOLDER = 100;
const LARGEST_HASHED_FILE = 64 * 1024 * 1024;

/** A resource as a path relative to the caller's checkout; none if it does not lie inside. */
export function insideCheckout(resource: string, project: CurrentProject | undefined): string | undefined {
  const { checkout, folder } = project ?? {};
  if (!checkout || resource.includes("\0") || /^[a-z][a-z0-9+.-]+:/i.test(resource)) return undefined;
  // A relative path is tried from the working folder, then from the top of the checkout.
  const paths = [folder ?? checkout, checkout].map((base) => resolve(base, resource));
  const path = paths.find(existsSync) ?? (isAbsolute(resource) ? paths[0] : undefined);
  if (!path) return undefined;
  const inside = relative(checkout, join(realOrGiven(dirname(path)), basename(path)));
  return inside && !isAbsolute(inside) && inside.split(sep)[0] !== ".."
    ? inside.replaceAll(sep, "/")
    : undefined;
}

/**
 * The hash of a file in a checkout; none if it is missing. A constant stands in for what is not read: a folder, a
 * huge or unreadable file, one of Inkwell's own, or a symlink's target outside the checkout.
 */
export function resourceFingerprint(checkout: string, resource: string): string | undefined {
  if (!isRelativePath(resource) || resource.includes("\0")) return undefined;
  const path = realPath(join(checkout, resource));
  const isInside = path.startsWith(realPath(checkout) + sep);
  try {
    const stats = statSync(path);
    const isRead =
      isInside && stats.isFile() && stats.size <= LARGEST_HASHED_FILE && !ownFileTest(checkout)(path);
    return shortHash(isRead ? readFileSync(path) : "present");
  } catch (error) {
    if (isDenied(error)) return shortHash("present");
    if (isAbsent(error)) return undefined;
    throw error;
  }
}

export function resourceExists(checkout: string, resource: string): boolean {
  return existsSync(join(checkout, resource));
}

export function isRelativePath(resource: string): boolean {
  return !isAbsolute(resource) && !resource.split(/[\\/]/).includes("..");
}

/** Without `./`, doubled slashes or a slash at the end. */
export function plainPath(path: string): string {
  return posix.normalize(`${path}/`).slice(0, -1);
}

/** The path and each folder above it: as given, relative to the checkout, and absolute. */
export function pathsAbove(path: string, project: CurrentProject | undefined): Set<string> {
  const inside = insideCheckout(path, project);
  const forms = inside && project?.checkout ? [path, inside, join(project.checkout, inside)] : [path];
  return new Set(
    forms.flatMap((form) => {
      const steps = plainPath(form).split("/");
      return steps.slice(0, DEEPEST_FOLDER).map((_, i) => steps.slice(0, i + 1).join("/"));
    }),
  );
}
