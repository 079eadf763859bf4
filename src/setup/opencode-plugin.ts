import source from "../../plugins/opencode/inkwell.mjs" with { type: "text" };
import { invalid } from "../base/errors.ts";
import { parseJson } from "../base/json.ts";
import type { Launch } from "./clients.ts";
import { readIfPresent, removeFile, saveOver } from "./file-access.ts";
import type { Hooks } from "./hook-entries.ts";

const HEADING = "// Inkwell's hooks for OpenCode.";

/** OpenCode has no hook commands, so a plugin runs them. The whole file is ours. */
export class OpenCodePlugin implements Hooks {
  readonly path: string;
  readonly isSwitchedOff = false;
  readonly #bytes: Buffer | undefined;
  #text: string | undefined;

  constructor(path: string) {
    this.path = path;
    this.#bytes = readIfPresent(path);
    this.#text = this.#bytes?.toString();
    if (this.#text && !this.#text.includes(HEADING))
      throw invalid(`${path} was not written by setup, so it was left alone; rename it and run setup again.`);
  }

  get isPresent(): boolean {
    return Boolean(this.#text);
  }

  get isChanged(): boolean {
    return this.#text !== this.#bytes?.toString();
  }

  get launch(): Launch | undefined {
    const [command = "", ...args] =
      parseJson<string[]>(/^const COMMAND = (\[.*\]);/m.exec(this.#text ?? "")?.[1] ?? "") ?? [];
    return this.isPresent ? { command, args } : undefined;
  }

  set({ command, args }: Launch): void {
    this.#text = source.replace('["inkwell"]', () => JSON.stringify([command, ...args]));
  }

  remove(): void {
    this.#text = undefined;
  }

  save(): void {
    if (!this.isChanged) return;
    if (this.#text) saveOver(this.path, this.#bytes, Buffer.from(this.#text));
    else removeFile(this.path);
  }
}
