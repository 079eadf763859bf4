import type { Git } from "./git.ts";

/** An entry of one of git's trees. */
interface Item {
  path: string;
  /** Empty for a link or a submodule, which are never read. */
  id: string;
  isFolder: boolean;
  items?: Item[];
}

const MOST_FOLDERS = 50_000;

/** Lists the files of commits. Two commits share most of their folders, and each of those is read once. */
export class CommitFiles {
  readonly #git: Git;
  readonly #folders = new Map<string, Item>();

  constructor(git: Git) {
    this.#git = git;
  }

  /** The content id of each file: of all, or of those at or below `within`. */
  async of(commit: string, within = ""): Promise<Map<string, string>> {
    const files = new Map<string, string>();
    if (!commit) return files;
    if (this.#folders.size > MOST_FOLDERS) this.#folders.clear();
    const top = this.#folder("", `${commit}^{tree}`);
    const isWanted = ({ path }: Item) =>
      !within || `${within}/`.startsWith(`${path}/`) || path.startsWith(`${within}/`);
    for (let level = [top]; level.length > 0; ) {
      const unread = level.filter(({ items }) => !items);
      const trees = await this.#git.contents(unread.map(({ id }) => id));
      for (const [i, folder] of unread.entries())
        folder.items = this.#itemsIn(trees[i] as Buffer, folder.path, commit.length / 2);
      level = level.flatMap(({ items = [] }) => items.filter((item) => item.isFolder && isWanted(item)));
    }
    const add = ({ items = [] }: Item) => {
      for (const item of items) {
        if (!isWanted(item)) continue;
        if (item.isFolder) add(item);
        else files.set(item.path, item.id);
      }
    };
    add(top);
    return files;
  }

  /** Each entry of a tree is its mode, a space, its name, a zero byte and its id in binary. */
  #itemsIn(tree: Buffer, folder: string, idBytes: number): Item[] {
    const items: Item[] = [];
    for (let at = 0; at < tree.length; ) {
      const [space, end] = [tree.indexOf(32, at), tree.indexOf(0, at)];
      const mode = tree.toString("latin1", at, space);
      const path = (folder && `${folder}/`) + tree.toString("utf8", space + 1, end);
      at = end + 1 + idBytes;
      const id = tree.toString("hex", end + 1, at);
      items.push(
        Number(mode) === 40000
          ? this.#folder(path, id)
          : { path, id: mode.startsWith("100") ? id : "", isFolder: false },
      );
    }
    return items;
  }

  #folder(path: string, id: string): Item {
    const folder = this.#folders.get(`${id} ${path}`) ?? { path, id, isFolder: true };
    this.#folders.set(`${id} ${path}`, folder);
    return folder;
  }
}
