import { existsSync } from "node:fs";
import { sparse } from "../../base/sparse.ts";
import { clip, collapse, fold } from "../../base/text.ts";
import { DAY_MS, isoDay } from "../../base/time.ts";
import { countTokens } from "../../base/tokens.ts";
import { dateOf, type Entry } from "../../entry/entry.ts";
import { titleFromKey } from "../../git/project-keys.ts";
import type { CurrentProject } from "../../git/repository.ts";
import { rootOf } from "../../store/root.ts";
import { type Catalog, isCurrent, predecessorsOf, uniqueShortId } from "../catalog/index.ts";
import { type Marks, markAsides } from "../doubts/index.ts";
import type { Knowledge } from "../knowledge.ts";
import {
  ancestryOf,
  type Caller,
  currentHub,
  hubsOf,
  PLACEHOLDER,
  projectScope,
  resolveProject,
} from "../projects/index.ts";
import { rulesText } from "./brief-rules.ts";
import { newestFirst } from "./relations.ts";
import { holdsIn, rulesIn } from "./rules.ts";

interface Part {
  heading: string;
  entries: Entry[];
  /** Each line starts with this text, or else with the words for the mark `lead`. */
  line?(entry: Entry): string;
  lead?: keyof Marks;
  /** Its lines have the date anyway. */
  isDated?: boolean;
  /** It gets no line until the first part has all of its own. */
  yieldsToFirst?: boolean;
}

const FROM_CHECKOUT = "from the repository";

/** The first check of a large repository can take a minute, and the brief is of use without it. */
const COMMAND_WAIT_MS = 5000;
const RECENT = 8;
/** An entry that is not verified shows its date from this age on. */
const AGED_MS = 30 * DAY_MS;
/** An id takes about this many more tokens than ordinary text of its length. */
const ID_SURCHARGE = 3;
const SHORTEST_LINE_TOKENS = 12;

/** The text of `brief`. Its parts share the token budget, a line at a time. */
export async function brief(
  knowledge: Knowledge,
  request: { project?: string; max_tokens: number },
  caller: Caller,
) {
  await knowledge.refresh();
  const [{ catalog }, current] = [knowledge, caller.project];
  const hub = request.project
    ? resolveProject(catalog, request.project, current)
    : currentHub(catalog, current);
  const project = hub?.title ?? (current ? titleFromKey(current.name) : "");
  const inScope = project || caller.staysInProject ? projectScope(catalog, hub) : () => true;
  const isListed = (entry: Entry) => !catalog.isHub(entry) && inScope(entry) && isCurrent(catalog, entry);
  const entries = newestFirst([...catalog.all().filter(isListed)]);
  const ancestry = hub ? ancestryOf(catalog, hub) : [];
  const doubts = await knowledge.doubts.among(isListed, caller, { waitMs: COMMAND_WAIT_MS });
  const inDoubt = new Set(doubts.inDoubt);
  const rules = rulesIn(knowledge, hub);

  const {
    stale = [],
    changed = [],
    unchecked = [],
    preference = [],
    decision = [],
    other = [],
  } = Object.groupBy(entries, (entry) => {
    if (rules.pinned.includes(entry)) return "pinned";
    if (inDoubt.has(entry) && doubts.staleOf(entry)) return "stale";
    if (entry.type === "preference" || entry.type === "decision") return entry.type;
    if (!inDoubt.has(entry)) return "other";
    if (doubts.of(entry, "changed").length) return "changed";
    // Away from its checkout every entry is unchecked, and is still listed by its date.
    const [why] = doubts.of(entry, "unchecked");
    return why && why.reason !== "no_checkout" ? "unchecked" : "other";
  });
  const gistOf = (label: string) => (entry: Entry) => gist(entry, label) + scopeOf(entry);
  // When the budget is short, a project's own entries matter more than its parents' or children's.
  const isOwn = (entry: Entry) => hubsOf(catalog, entry).includes(hub as Entry);
  const ownFirst = (list: Entry[]) => [...list.filter(isOwn), ...list.filter((entry) => !isOwn(entry))];
  const preferences = Object.groupBy(preference.filter(holdsIn(catalog, hub)), ({ key }) =>
    rootOf(key).isInCheckout ? "theirs" : "own",
  );
  const parts: Part[] = [
    { heading: "Preferences", entries: preferences.own ?? [], line: gistOf("Preference") },
    {
      heading: "Preferences in this repository's files, which are not the user's own",
      entries: preferences.theirs ?? [],
      line: gistOf("Preference"),
      yieldsToFirst: true,
    },
    {
      heading: "Stale: check before use, then review",
      entries: ownFirst(stale),
      lead: "stale",
    },
    { heading: "Current decisions", entries: ownFirst(decision), line: gistOf("Chosen") },
    {
      heading: "May be out of date",
      entries: ownFirst(changed),
      lead: "code_changed",
    },
    {
      heading: "Not checked, so may be stale",
      entries: ownFirst(unchecked),
      lead: "unchecked",
    },
    {
      heading: "Recent changes",
      isDated: true,
      // A source's date is only that of the clone.
      entries: other.filter(({ key }) => !rootOf(key).isReadOnly).slice(0, RECENT),
      line: (entry) => `${entry.type}, ${isoDay(dateOf(entry))}`,
    },
  ];
  // No more lines than these can fit.
  const shown = parts.flatMap((part) => part.entries.slice(0, request.max_tokens / SHORTEST_LINE_TOKENS));
  const marks = await doubts.marksOf(shown);
  const isWithin = (entry: Entry) =>
    hubsOf(catalog, entry).some((own) => ancestryOf(catalog, own).includes(hub as Entry));
  const count = project ? entries.filter(isWithin).length : entries.length;
  const intro = introOf(
    catalog,
    project ? `Project ${oneLine(project, 100)}` : caller.staysInProject ? "No project" : "All projects",
    ancestry,
    count,
  );
  const reasons = count ? [] : whyEmpty(knowledge, hub ? undefined : current);
  const head = clip([intro, ...reasons].join("\n"), request.max_tokens);
  const { text, listed } = fill(catalog, parts, marks, request.max_tokens - countTokens(head));
  knowledge.usage.delivered(
    [...rules.pinned, ...listed].map(({ id }) => id),
    { by: "brief" },
  );
  return {
    ...sparse({ project, pinned: rules.pinned.length, ...doubts.counts }),
    text: head + rulesText(catalog, rules, doubts) + text,
  };
}

function introOf(catalog: Catalog, name: string, [hub, ...above]: Entry[], count: number): string {
  const parents = above.length ? `, part of ${above.map(({ title }) => oneLine(title, 60)).join(", ")}` : "";
  const textOf = ({ body }: Entry) =>
    body
      .split("\n")
      .filter((line) => !line.endsWith(PLACEHOLDER))
      .join(" ")
      .trim();
  // A checkout's hub describes the project until the user's own does.
  const fromCheckout = hub ? predecessorsOf(catalog, hub).filter(({ key }) => rootOf(key).isInCheckout) : [];
  const described = [...(hub ? [hub] : []), ...fromCheckout].find(textOf);
  const origin = described && rootOf(described.key).isInCheckout ? "The repository describes itself: " : "";
  const about = described ? origin + textOf(described) : "";
  const lines = [
    `${name}${parents}: ${count ? `${count} current ${count === 1 ? "entry" : "entries"}` : "nothing is stored yet"}.`,
    oneLine(about.replaceAll("**", ""), 300),
  ];
  return lines.filter(Boolean).join("\n");
}

/** An agent that is told only that nothing is stored will store it all again. `unknown` is a project without a hub. */
function whyEmpty({ catalog, options }: Knowledge, unknown?: CurrentProject): string[] {
  const silent = [...(options.shared?.folders.keys() ?? [])].filter(
    (name) => !catalog.all().some(({ key }) => rootOf(key).name === name),
  );
  const hasUnreadClones = !options.shared?.folders.size && existsSync(options.layout.clones);
  const namesakes = unknown?.mainCheckout ? catalog.find("title", fold(titleFromKey(unknown.name))) : [];
  const namesake = namesakes.find((entry) => catalog.isHub(entry) && isCurrent(catalog, entry));
  return [
    silent.length ? `No entry has come from ${silent.join(" or ")} yet; sync may bring some.` : [],
    hasUnreadClones
      ? `Synced entries in ${options.layout.clones} are read only with --sync-repo or --sync-config.`
      : [],
    namesake
      ? `A project of this name is at ${oneLine(namesake.resource ?? "no address", 100)}. If that is this repository, call remember with entry_id ${uniqueShortId(catalog, namesake)} and resource ${unknown?.name}.`
      : [],
  ].flat();
}

/** The first part, the user's own preferences, may take half of the tokens. Then all parts take turns. */
function fill(catalog: Catalog, parts: Part[], marks: Map<Entry, Marks>, tokens: number) {
  const nameOf = (entry: Entry) =>
    `${oneLine(entry.title, 100)} (${uniqueShortId(catalog, entry)}${rootOf(entry.key).isInCheckout ? `, ${FROM_CHECKOUT}` : ""})`;
  const filled = parts.map((part) => ({ ...part, lines: [] as string[] }));
  const more = (count: number) => `\n- and ${count} more`;
  let left = tokens;
  const addLine = (
    { heading, entries, line, lead, isDated, lines }: (typeof filled)[number],
    reserve = 0,
  ) => {
    const entry = entries[lines.length];
    if (!entry || !marks.has(entry)) return false;
    const words = markAsides(marks.get(entry) ?? {}, lead, ({ id }) => nameOf(catalog.get(id) as Entry));
    const showsAge =
      !isDated &&
      !marks.get(entry)?.verified &&
      Date.now() - dateOf(entry) > AGED_MS &&
      !rootOf(entry.key).isReadOnly;
    const text = `\n- ${nameOf(entry)}: ${line?.(entry) ?? ""}${words}${showsAge ? ` (of ${isoDay(dateOf(entry))})` : ""}`;
    const cost =
      ID_SURCHARGE + countTokens(lines.length ? text : `\n\n${heading}:${text}${more(entries.length)}`);
    if (cost > left - reserve) return false;
    left -= cost;
    lines.push(text);
    return true;
  };
  const [first] = filled as [(typeof filled)[number]];
  for (let fits = true; fits; ) fits = addLine(first, tokens / 2);
  const mustWait = (part: Part) => part.yieldsToFirst && first.lines.length < first.entries.length;
  for (let open = filled; open.some((part) => !mustWait(part)); )
    open = open.filter((part) => mustWait(part) || addLine(part));
  const text = filled
    .filter(({ lines }) => lines.length)
    .map(
      ({ heading, entries, lines }) =>
        `\n\n${heading}:${lines.join("")}${entries.length > lines.length ? more(entries.length - lines.length) : ""}`,
    )
    .join("");
  return { text, listed: filled.flatMap(({ entries, lines }) => entries.slice(0, lines.length)) };
}

/** The text of the `**Label:**` field. */
function fieldOf({ body }: Entry, label: string): string | undefined {
  return new RegExp(`^\\*\\*${label}(?::\\*\\*|\\*\\*:|:)\\s*(.+(?:\\n(?!\\*\\*).+){0,5})`, "im").exec(
    body,
  )?.[1];
}

/** An ADR's decision, or that field, else the start of the body. */
function gist(entry: Entry, label: string): string {
  return oneLine(
    (entry.adr?.summary ?? fieldOf(entry, label) ?? entry.body)
      .slice(0, 1000)
      .replace(/\[([^\]]*)\]\(kb:[^)]*\)/g, "$1"),
    180,
  );
}

/** Without its scope, a preference would seem to hold everywhere. */
function scopeOf(entry: Entry): string {
  const scope = entry.type === "preference" && fieldOf(entry, "Scope");
  return scope && !gist(entry, "Preference").includes(collapse(scope))
    ? ` (scope: ${oneLine(scope, 120)})`
    : "";
}

const oneLine = (text: string, length: number) => clip(collapse(text), length);
