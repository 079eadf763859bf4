import { randomBytes, randomUUID } from "node:crypto";
import { existsSync, linkSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { ABSENT, attempt, DENIED, ioError, isSystemError, systemCode } from "../base/errors.ts";
import { removePath } from "../base/held-files.ts";
import { keepPrivate, makePrivateFolder, PRIVATE_FILE } from "../base/private-files.ts";
import { readState, writeState } from "../base/state-file.ts";

const KEY = /^[!-~]{32,}$/;

/**
 * What a user's loopback servers share with that user's clients: the automatic key, and the ports where it has
 * been in use. It is outside the data path, which a client with `--url` does not know.
 */
export class AuthFolder {
  readonly keyPath: string;
  readonly #path: string;

  constructor(path: string) {
    this.#path = path;
    this.keyPath = join(path, "key");
  }

  readKey(): string | undefined {
    return attempt(() => readFileSync(this.keyPath, "utf8").trim(), [ABSENT, DENIED]);
  }

  /** `key`, unless it is blank or a copy of the automatic key, which keeps its own rules wherever it is set. */
  chosenKey(key: string | undefined): string | undefined {
    return key?.trim() && key.trim() !== this.readKey() ? key : undefined;
  }

  /** Makes the key if there is none. */
  ensureKey(): string {
    if (!existsSync(this.keyPath)) this.#write(this.keyPath, createKey);
    for (const path of [this.#path, this.keyPath]) keepPrivate(path);
    const key = this.readKey() ?? "";
    if (KEY.test(key)) return key;
    throw ioError(
      `${this.keyPath} cannot be read, or holds no key of 32 characters or more; delete it, and the next start makes a new one.`,
    );
  }

  /** The record outlives the server, so that clients do not trust whoever takes its port next. */
  recordServer(url: string): void {
    this.#write(this.#fileFor(url, "json"), (path) => writeState(path, { url }));
  }

  forgetServer(url: string): void {
    const path = this.#fileFor(url, "json");
    if (existsSync(path)) removePath(path, { force: true });
  }

  /** The address of the last server with the automatic key on this URL's port. */
  recordedServer(url: string): string | undefined {
    return readState<{ url: string }>(this.#fileFor(url, "json")).url;
  }

  /** Writes a private page that leads to `link`, and returns its path. */
  writeRedirect(link: string): string {
    const path = this.#fileFor(link, "html");
    const page = `<!doctype html>\n<title>Inkwell</title>\n<meta http-equiv="refresh" content="0;url=${link}">\n`;
    this.#write(path, () => writeFileSync(path, page, { mode: PRIVATE_FILE }));
    return path;
  }

  #fileFor(url: string, extension: string): string {
    return join(this.#path, "ports", `${new URL(url).port || 80}.${extension}`);
  }

  #write(path: string, write: (path: string) => void): void {
    try {
      makePrivateFolder(dirname(path));
      write(path);
    } catch (error) {
      if (!isSystemError(error)) throw error;
      throw ioError(
        `The folder for the server's key, ${this.#path}, cannot be written (${systemCode(error)}); pass another as --auth-path, or set INKWELL_API_KEY.`,
      );
    }
  }
}

/** A link appears whole and never replaces a file, so servers that start together all read the first one's key. */
function createKey(path: string): void {
  const draft = `${path}.${randomUUID()}.tmp`;
  try {
    writeFileSync(draft, `${randomBytes(32).toString("hex")}\n`, { mode: PRIVATE_FILE, flush: true });
    attempt(() => linkSync(draft, path), "EEXIST");
  } finally {
    removePath(draft, { force: true });
  }
}
