import { openStore } from "../support/inkwell.js";

/** A store with an entry for each `title: body`. `titles` gives a search's hits. */
export async function storeOf(entries, options = {}) {
  const files = Object.entries(entries).map(([title, body], i) => [
    `${i}.md`,
    body.startsWith("---") ? body : `---\ntitle: ${JSON.stringify(title)}\n---\n\n${body}\n`,
  ]);
  const store = await openStore({ files: Object.fromEntries(files), ...options });
  const search = (query, more) => store.call("search", { query, ...more });
  const titles = async (query, more) => (await search(query, more)).results.map(({ title }) => title);
  return { ...store, search, titles };
}
