import { createInterface } from "node:readline/promises";
import { ignoring } from "../base/errors.ts";

/** Asks at the terminal. Anything but yes is no, Ctrl-C and Ctrl-D too. */
export async function askYesNo(question: string, output: NodeJS.WriteStream): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output });
  const answer = await terminal
    .question(`${question} [y/N] `)
    .catch(ignoring(["ABORT_ERR", "ERR_USE_AFTER_CLOSE"]));
  terminal.close();
  return /^y(?:es)?$/i.test(answer?.trim() ?? "");
}
