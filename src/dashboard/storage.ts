import { attempt } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";

// The page still works if storage is full or disabled. The browser then throws a DOMException, or has no storage.

type Area = "localStorage" | "sessionStorage";

export function stored<T>(key: string, area: Area = "localStorage"): T | undefined {
  return (
    parseJson<T>(attempt(() => window[area]?.getItem(`inkwell:${key}`), DOMException) ?? "") ?? undefined
  );
}

/** Returns whether the write succeeded. `undefined` removes the key. */
export function store(key: string, value: unknown, area: Area = "localStorage"): boolean {
  const write = () => {
    if (value === undefined) window[area]?.removeItem(`inkwell:${key}`);
    else window[area]?.setItem(`inkwell:${key}`, JSON.stringify(value));
    return window[area];
  };
  return Boolean(attempt(write, DOMException));
}

export function storedKeys(prefix: string): string[] {
  const keys = attempt(() => Object.keys(localStorage ?? {}), DOMException) ?? [];
  return keys.filter((key) => key.startsWith(`inkwell:${prefix}`)).map((key) => key.slice("inkwell:".length));
}

/** Drafts hold a team's text, so they are deleted when that team logs out. Their names start with its own. */
export function clearDrafts(team: string): void {
  for (const key of storedKeys(`draft:${team}:`)) store(key, undefined);
}
