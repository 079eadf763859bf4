import { existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { applyEdits, modify } from "jsonc-parser";
import { invalid } from "../base/errors.ts";
import { isExclusion } from "../base/globs.ts";
import { plural } from "../base/text.ts";
import { Git } from "../code/repository/index.ts";
import { type Entry, named } from "../entry/entry.ts";
import { type CurrentProject, currentProjectAt } from "../git/repository.ts";
import { type Catalog, uniqueShortId } from "../knowledge/catalog/index.ts";
import { linksOut } from "../knowledge/link-graph.ts";
import {
  adoptEntries,
  entriesToAdopt,
  isPrivateTarget,
  namedEntriesToAdopt,
  unsharedEntries,
} from "../knowledge/write/index.ts";
import type { Settings } from "../settings/settings.ts";
import { findSources } from "../setup/find-sources.ts";
import { type CheckoutFolder, checkoutFolderAt, obstacleTo } from "../store/checkout-folder.ts";
import { realPath } from "../store/real-path.ts";
import { rootOf } from "../store/root.ts";
import { readSourceGlobs } from "../store/source-files.ts";
import { SourceFinder } from "../store/source-finder.ts";
import { setTrust } from "../store/trust.ts";
import { workingFolder } from "../wiring/checkout.ts";
import { localCaller, openOwnStore } from "../wiring/service.ts";
import { type Invocation, isOn } from "./command.ts";
import { statusOf, statusText } from "./conversations.ts";
import { askYesNo } from "./question.ts";
import { indent, printable, write } from "./terminal.ts";

const IGNORED =
  'Git ignores its entries, so they reach nobody, and "git clean -x" deletes them; add "!.inkwell/" and "!.inkwell/**" to .gitignore.';

/** `init`: makes `.inkwell/` in the checkout, and offers to move the project's entries there. */
export async function runInit(invocation: Invocation): Promise<undefined> {
  if (invocation.positionals.length > 0 && !isOn(invocation, "adopt"))
    throw invalid("init takes entries only with --adopt, which moves them into the repository.");
  const folder = folderToMake(invocation.settings);
  const { globs, leftOut } = await findSources(folder.checkout);
  const sources = writeConfig(folder, globs);
  const unread = [...leftOut].map(([path, reason]) => ({ path, reason }));
  mkdirSync(folder.entries, { recursive: true });
  // Git keeps no empty folder.
  if (!existsSync(join(folder.entries, ".gitkeep")))
    writeFileSync(join(folder.entries, ".gitkeep"), "", { flag: "wx" });

  setTrust(invocation.settings.dataPath, currentProjectAt(folder.checkout) as CurrentProject, true);

  const { adopted, left, passedOver, linked } = await adopt(invocation);
  const files = new SourceFinder(folder.checkout).filesOf(sources).length;
  const isIgnored = await new Git(folder.checkout).ignores(".inkwell/entries/note.md");
  const past = await statusOf(invocation.settings);
  const lines = [
    `${join(folder.checkout, ".inkwell")} is ready; commit it to share it.`,
    isIgnored && IGNORED,
    sources.length
      ? `It reads ${plural(files, "file")} in place:\n${indent(sources.join("\n"))}`
      : "No ADRs or rules were found; list any in config.json.",
    unread.length > 0 &&
      `Rules lead to these files, which are not read:\n${indent(unread.map(({ path, reason }) => `${path}: ${reason}`).join("\n"))}`,
    adopted.length > 0 &&
      `Moved ${plural(adopted.length, "entry", "entries")} there. Other branches and worktrees lack ${adopted.length === 1 ? "it" : "them"} until they merge that commit.\n${titlesOf(adopted)}`,
    left.length > 0 &&
      `${plural(left.length, "entry", "entries")} of this project ${left.length === 1 ? "stays" : "stay"} private; "inkwell init --adopt" moves such entries there:\n${titlesOf(left)}`,
    passedOver.length > 0 &&
      `These are personal, or link to or hold something private. "inkwell share <id>" shares one:\n${indent(passedOver.join("\n"))}`,
    linked.length > 0 &&
      `Shared entries link to these private ones, which teammates lack; drop the links, or share those not marked private:\n${indent(linked.join("\n"))}`,
    'Try "inkwell brief" and "inkwell check".',
    statusText(past),
  ];
  const result = {
    path: join(folder.checkout, ".inkwell"),
    sources,
    files,
    ...(unread.length > 0 && { unread }),
    adopted,
    left_private: left.length,
    past,
    ...(isIgnored && { warning: IGNORED }),
  };
  await invocation.print(result, () => printable(lines.filter(Boolean).join("\n")));
}

function folderToMake({ url, dataPath, entriesPath }: Settings): CheckoutFolder {
  if (url) throw invalid("With --url every entry goes to that server; leave out --url and INKWELL_URL.");
  const checkout = currentProjectAt(workingFolder())?.checkout;
  if (!checkout) throw invalid('There is no git checkout here; run init inside one, or "git init" first.');
  const folder = checkoutFolderAt(checkout);
  const isLink = realPath(folder.config) !== folder.config;
  const obstacle =
    obstacleTo(folder, [dataPath, entriesPath ?? dataPath]) ?? (isLink && `${folder.config} is a symlink`);
  if (obstacle) throw invalid(`${obstacle}; run init in another checkout, or move that away.`);
  return folder;
}

/** Adds the sources that no glob covers yet, and leaves the rest of an existing file as it is. */
function writeConfig({ checkout, config }: CheckoutFolder, found: string[]): string[] {
  const { globs, problem } = readSourceGlobs(config);
  if (problem) throw invalid(`${config}: ${problem}.`);
  const finder = new SourceFinder(checkout);
  // What a `!` takes out stays out.
  const known = new Set(finder.filesOf(globs.map((glob) => glob.replace(/^!/, ""))));
  const added = found.filter((glob) => finder.filesOf([glob]).some((path) => !known.has(path)));
  const firstExclusion = globs.findIndex(isExclusion);
  const sources = globs.toSpliced(firstExclusion < 0 ? globs.length : firstExclusion, 0, ...added);
  if (added.length > 0 || !existsSync(config)) {
    const text = existsSync(config) ? new TextDecoder().decode(readFileSync(config)) : "{}\n";
    const formattingOptions = { insertSpaces: true, tabSize: 2 };
    mkdirSync(join(config, ".."), { recursive: true });
    writeFileSync(config, applyEdits(text, modify(text, ["sources"], sources, { formattingOptions })));
  }
  return sources;
}

async function adopt(invocation: Invocation) {
  await using store = await openOwnStore(invocation.settings, { longLived: false });
  await store.knowledge.refresh();
  const [names, caller] = [invocation.positionals, localCaller(invocation.settings, "cli")];
  const entries = names.length
    ? namedEntriesToAdopt(store.knowledge, names, caller)
    : entriesToAdopt(store.knowledge);
  let agrees = isOn(invocation, "adopt");
  if (entries.length > 0 && !agrees && process.stdin.isTTY) {
    await write(process.stderr, `${printable(titlesOf(entries))}\n`);
    agrees = await askYesNo(
      `Move ${plural(entries.length, "entry", "entries")} into the repository?`,
      process.stderr,
    );
  }
  const adopted = agrees ? entries.map(named) : [];
  if (agrees) await adoptEntries(store.knowledge, entries, caller);
  const left = entriesToAdopt(store.knowledge);
  const passedOver = unsharedEntries(store.knowledge).filter((entry) => !left.includes(entry));
  const { catalog } = store.knowledge;
  const lineFor = (entry: Entry) => `${uniqueShortId(catalog, entry)}  ${entry.title}`;
  return { adopted, left, passedOver: passedOver.map(lineFor), linked: privateTargets(catalog).map(lineFor) };
}

const titlesOf = (entries: { title: string }[]) => indent(entries.map(({ title }) => title).join("\n"));

/** The private entries that entries in the repository link to. */
function privateTargets(catalog: Catalog): Entry[] {
  const shared = [...catalog.all()].filter(({ key }) => rootOf(key).isRepository);
  const targets = shared.flatMap((entry) =>
    linksOut(catalog, entry)
      .map((relation) => relation.entry)
      .filter((target) => isPrivateTarget(catalog, entry, target)),
  );
  return [...new Set(targets)];
}
