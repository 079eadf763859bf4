import { useRef } from "preact/hooks";

let continued: string | undefined;

/** The view that is open stays as it is, with its focus and cursor, when the address next becomes `path`. */
export function continueAt(path: string): string {
  continued = path;
  return path;
}

/** A key that is new for each view. */
export function useViewKey(path: string): number {
  const view = useRef({ path, key: 0 }).current;
  if (view.path !== path) {
    if (path !== continued) view.key++;
    [view.path, continued] = [path, undefined];
  }
  return view.key;
}
