import { inSlices } from "../../base/async.ts";
import { clip } from "../../base/text.ts";
import { isMarkdown } from "../../store/entry-files.ts";
import type { Knowledge } from "../knowledge.ts";

const NOTE_FORMATS = /\.(?:mdx|mdc|markdown|mdown|mkd|qmd|rmd|org|norg|rst|adoc|asciidoc|textile|wiki|txt)$/i;
const NO_NOTE =
  /(?:^|\/)(?:licen[cs]e|copying|notice|robots|requirements|constraints|cmakelists)[^/]*\.txt$/i;
const LISTED_PATHS = 20;

/** The files in the folders of entries that are no entries, by key. */
export interface OtherFiles {
  all: string[];
  /** Markdown files that are excluded, with the reason. */
  hidden: Map<string, string>;
  /** Notes in a format that Inkwell does not read. */
  passedOver: string[];
}

export async function otherFilesOf({ files, hidden, catalog }: Knowledge): Promise<OtherFiles> {
  const found: OtherFiles = { all: [], hidden: new Map(), passedOver: [] };
  const add = (key: string) => {
    const reason = hidden.reasonFor(key);
    found.all.push(key);
    if (reason && isMarkdown(key)) found.hidden.set(key, reason);
    if (!reason && NOTE_FORMATS.test(key) && !NO_NOTE.test(key)) found.passedOver.push(key);
  };
  const scan = files.scan({
    enters: () => true,
    listed(folder, children) {
      for (const child of children) {
        const key = folder + child.name;
        if (!child.isDirectory() && !child.name.startsWith(".") && !catalog.byKey.has(key)) add(key);
      }
    },
  });
  await inSlices(scan, () => {});
  found.passedOver.sort();
  return found;
}

/** How many files are hidden, for each reason, and the first of them. */
export function hiddenReport({ hidden }: OtherFiles) {
  if (hidden.size === 0) return undefined;
  const groups = [...Map.groupBy([...hidden.keys()].sort(), (key) => hidden.get(key) ?? "")];
  return {
    count: hidden.size,
    by_reason: Object.fromEntries(groups.map(([reason, keys]) => [reason, keys.length])),
    paths: groups
      .flatMap(([, keys]) => keys.slice(0, Math.ceil(LISTED_PATHS / groups.length)))
      .map((key) => clip(key, 200)),
  };
}
