import { fileURLToPath } from "node:url";
import { isCompiled } from "./assets.ts";

/** The program and first arguments that start Inkwell again, the way that it runs now. */
export function ownCommand(): [string, ...string[]] {
  if (isCompiled) return [process.execPath];
  const main = fileURLToPath(new URL("../main.ts", import.meta.url));
  return typeof Bun === "undefined" ? [process.execPath, "run", "-A", main] : [process.execPath, main];
}
