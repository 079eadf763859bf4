// A key names a file among all the folders that a store reads. In the user's own store it is the path under
// `entries/`. Any other root puts `/<name>/` in front, which no relative path has. Only this module knows that.

export const INKWELL_FOLDER = ".inkwell";

const REPOSITORY = "repository@";
const SOURCES = "sources@";

/** A folder of entries: the user's own, a sync repository's, or a checkout's entries or sources. Compare with `===`. */
export class Root {
  static readonly #known = new Map<string, Root>();
  static readonly OWN = Root.named("");
  /** What the keys of every checkout's entries start with, for searching the log. */
  static readonly REPOSITORY_KEYS = `/${REPOSITORY}`;

  readonly name: string;
  /** The user's own store. */
  readonly isPrivate: boolean;
  /** A checkout's sources, which are read in place. */
  readonly isReadOnly: boolean;
  /** A checkout's `.inkwell/entries/`. */
  readonly isRepository: boolean;
  /** Its files come with a checkout, and so may be a stranger's. */
  readonly isInCheckout: boolean;

  /** A sync repository's root goes by the name in its configuration. */
  static named(name: string): Root {
    let root = Root.#known.get(name);
    if (!root) {
      root = new Root(name);
      Root.#known.set(name, root);
    }
    return root;
  }

  /** The roots of one worktree. */
  static ofCheckout(name: string): { entriesRoot: Root; sourcesRoot: Root } {
    return { entriesRoot: Root.named(REPOSITORY + name), sourcesRoot: Root.named(SOURCES + name) };
  }

  private constructor(name: string) {
    this.name = name;
    this.isPrivate = name === "";
    this.isReadOnly = name.startsWith(SOURCES);
    this.isRepository = name.startsWith(REPOSITORY);
    this.isInCheckout = this.isRepository || this.isReadOnly;
  }

  /** Its name as people know it; empty for the user's own store. */
  get label(): string {
    return this.isInCheckout ? INKWELL_FOLDER : this.name;
  }

  keyOf(path: string): string {
    return this.name ? `/${this.name}/${path}` : path;
  }
}

export function rootOf(key: string): Root {
  return key.startsWith("/") ? Root.named(key.slice(1, key.indexOf("/", 1))) : Root.OWN;
}

/** The file's path inside its root. */
export function pathInRoot(key: string): string {
  return key.startsWith("/") ? key.slice(key.indexOf("/", 1) + 1) : key;
}

/** From the top of the checkout; none for an entry that is no source. */
export function sourcePathOf({ key }: { key: string }): string | undefined {
  return rootOf(key).isReadOnly ? pathInRoot(key) : undefined;
}

/** An entry's key as people know it: that of a checkout's file is its path from the top of the checkout. */
export function shownPathOf({ key }: { key: string }): string {
  return (
    sourcePathOf({ key }) ?? (rootOf(key).isRepository ? `${INKWELL_FOLDER}/entries/${pathInRoot(key)}` : key)
  );
}
