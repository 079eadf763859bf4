import { join, resolve } from "node:path";

/** Where the parts of one store lie. */
export interface Layout {
  data: string;
  entries: string;
  history: string;
  index: string;
  state: string;
}

export function layoutOf(dataPath: string, entriesPath?: string): Layout {
  const data = resolve(dataPath);
  return {
    data,
    entries: entriesPath ? resolve(entriesPath) : join(data, "entries"),
    history: join(data, "history"),
    index: join(data, "index"),
    state: join(data, "state"),
  };
}
