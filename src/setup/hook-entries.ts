import { isDeepStrictEqual } from "node:util";
import type { HookEvent } from "../hooks/events.ts";
import type { Launch } from "./clients.ts";
import type { ConfigFile } from "./config-file.ts";
import type { HookFormat } from "./hook-formats.ts";
import { stableCommand } from "./launch.ts";
import { hookLine, wordsOfHookLine } from "./shell.ts";
import { type Path, valueAt } from "./syntax.ts";

/** Our hooks in one of a client's files. Changes stay in memory until `save`. */
export interface Hooks {
  readonly path: string;
  readonly isPresent: boolean;
  readonly isChanged: boolean;
  /** Whether the file tells the client to run none of its hooks. */
  readonly isSwitchedOff: boolean;
  /** How they start Inkwell, if they are present. */
  readonly launch: Launch | undefined;
  set(launch: Launch): void;
  remove(): void;
  save(): void;
}

/** Hooks that are listed in a JSON file, among the user's own. */
export class HookEntries implements Hooks {
  readonly path: string;
  readonly #file: ConfigFile;
  readonly #format: HookFormat;
  readonly #events: [event: HookEvent, key: string][];
  readonly #original: unknown;

  constructor(file: ConfigFile, format: HookFormat) {
    this.path = file.path;
    this.#file = file;
    this.#format = format;
    this.#events = Object.entries(format.events) as [HookEvent, string][];
    this.#original = this.#state();
  }

  get isPresent(): boolean {
    return this.#events.some(([event, key]) => this.#own(event, key).length > 0);
  }

  /** The file's own `isChanged` would also count a change to the server's entry. */
  get isChanged(): boolean {
    return !isDeepStrictEqual(this.#state(), this.#original);
  }

  get isSwitchedOff(): boolean {
    const settings = this.#file.tableAt([]);
    return settings?.disableAllHooks === true || valueAt(settings, ["hooksConfig", "enabled"]) === false;
  }

  get launch(): Launch | undefined {
    for (const [event, key] of this.#events) {
      const [found] = this.#own(event, key);
      if (!found) continue;
      const line = `${valueAt(hooksOf(this.#file.listAt(["hooks", key])[found[0]]), [found[1], "command"])}`;
      const [command = "", ...args] = wordsOfHookLine(
        line.slice(0, line.lastIndexOf(` hook ${event}`)),
        this.#format,
      );
      return { command, args };
    }
    return undefined;
  }

  /** Leaves a correct hook untouched, because Codex asks the user to trust any that changed. */
  set({ command, args }: Launch): void {
    const file = this.#file;
    for (const [key, value] of Object.entries(this.#format.required ?? {}))
      file.set([key], file.tableAt([])?.[key] ?? value);
    const program = hookLine([command, ...args], this.#format);
    for (const [event, key] of this.#events) {
      const wanted = JSON.parse(JSON.stringify(this.#format.entry(event, program)));
      const entries = () => file.listAt(["hooks", key]);
      if (this.#own(event, key).length === 1 && entries().some((entry) => isDeepStrictEqual(entry, wanted)))
        continue;
      this.#removeFrom(event, key);
      file.set(["hooks", key, entries().length], wanted);
    }
  }

  remove(): void {
    for (const [event, key] of this.#events) this.#removeFrom(event, key);
    // A file with required keys is not valid without `hooks` either.
    const isEmpty = Object.keys(this.#file.tableAt(["hooks"]) ?? {}).length === 0;
    if (isEmpty && !this.#format.required) this.#file.set(["hooks"], undefined);
  }

  save(): void {
    this.#file.save();
  }

  #state(): unknown[] {
    return ["hooks", ...Object.keys(this.#format.required ?? {})].map((key) => this.#file.tableAt([])?.[key]);
  }

  /** Removes our hooks for an event, and any group or list that this leaves empty. */
  #removeFrom(event: HookEvent, key: string): void {
    for (const [index, inner] of this.#own(event, key).reverse()) {
      const entries = this.#file.listAt(["hooks", key]);
      const path: Path = ["hooks", key];
      if (hooksOf(entries[index]).length > 1) path.push(index, "hooks", inner);
      else if (entries.length > 1) path.push(index);
      this.#file.set(path, undefined);
    }
  }

  /** Finds our hooks by their command, even if the program has moved. Clients reject custom marker keys. */
  #own(event: HookEvent, key: string): [entry: number, hook: number][] {
    const pattern = new RegExp(
      `(?:inkwell[^\\s/\\\\]*|src[/\\\\]main\\.ts'?) (?:(?:'[^']*'|\\\\'|[^;&|'\\\\]|\\\\(?!'))* )?hook ${event}\\b`,
      "i",
    );
    const program = `${hookLine(stableCommand(), this.#format)} `;
    const ending = new RegExp(` hook ${event}(?: --client \\w+)?(?:; exit 0)?$`);
    const isOwn = (command: string) =>
      pattern.test(command) || (command.startsWith(program) && ending.test(command));
    return this.#file
      .listAt(["hooks", key])
      .flatMap((entry, i) =>
        hooksOf(entry).flatMap((hook, j): [number, number][] =>
          isOwn(`${valueAt(hook, ["command"])}`) ? [[i, j]] : [],
        ),
      );
  }
}

/** An entry is a group of hooks, or one hook. */
function hooksOf(entry: unknown): unknown[] {
  const hooks = valueAt(entry, ["hooks"]);
  return Array.isArray(hooks) ? hooks : [entry];
}
