// With `--url`, what is learned from the past stays in the local store until the user shares it.

import { ignoring } from "../../base/errors.ts";
import { isObject } from "../../base/json.ts";
import { LEARNED_TAG } from "../../entry/fields.ts";
import type { Caller } from "../../knowledge/projects/index.ts";
import type { Choices } from "../../past/choices.ts";
import { MATCHES } from "../../search/request.ts";
import type { Output } from "../index.ts";
import { search, USUAL_LIMIT } from "../search.ts";
import type { ResultFor, Service } from "../service.ts";
import { argumentsIn } from "./call.ts";
import { withinBudget } from "./search.ts";

/** The server's entries, with the learned ones of the local store among them. That store opens only if it has any. */
export function withLearnedEntries(
  server: Service,
  openLocal: () => Promise<Service>,
  choices: Choices,
): Service {
  let opened: Promise<Service> | undefined;

  async function route(name: string, given: Record<string, unknown>, caller: Caller): Promise<object> {
    if (!caller.isLearning && !choices.hasLearnedBesideServer) return server.call(name, given, caller);
    opened ??= openLocal();
    const local = await opened;
    if (caller.isLearning) choices.markLearnedBesideServer();
    if (caller.isLearning || (name === "list" && [given.tags].flat().includes(LEARNED_TAG)))
      return local.call(name, given, caller);
    if (name === "search") return searchBoth(server, local, given, caller);
    if (name === "relevant") return relevantInBoth(server, local, given, caller);
    if (name === "rules") return rulesInBoth(server, local, given, caller);
    const named = given.entry_id || (name === "remember" && !given.force && given.title);
    const entry = named
      ? await local
          .call("recall", { entry_id: named as string, max_tokens: 1e6 }, caller)
          .catch(ignoring(["not_found", "ambiguous"]))
      : undefined;
    if (!entry?.tags.includes(LEARNED_TAG)) return server.call(name, given, caller);
    return name === "share" ? moveToServer(entry, server, local, caller) : local.call(name, given, caller);
  }

  return {
    tools: () => server.tools(),
    call: async <Name extends string>(name: Name, args: unknown, caller: Caller) =>
      (await (isObject(args)
        ? route(name, args, caller)
        : server.call<string>(name, args, caller))) as ResultFor<Name>,
    close: () => server.close().finally(async () => (await opened)?.close()),
  };
}

async function searchBoth(server: Service, local: Service, given: Record<string, unknown>, caller: Caller) {
  const {
    tags = [],
    limit = USUAL_LIMIT,
    max_tokens,
  } = argumentsIn(search, { given }, ["tags", "limit", "max_tokens"]);
  const [shared, own] = (await Promise.all([
    server.call<string>("search", given, caller),
    // A project that only the server knows has no learned entries.
    local
      .call<string>("search", { ...given, tags: [...tags, LEARNED_TAG] }, caller)
      .catch(ignoring(["not_found", "invalid"])),
  ])) as [Output<"search">, Output<"search"> | undefined];
  if (!own || own.match === "none") return shared;
  // The server may be the user's own, on the same store.
  const isOnlyShared = ({ id }: { id: string }) => !own.results.some((hit) => hit.id === id);
  const results = [...(shared.match === "none" ? [] : shared.results.filter(isOnlyShared)), ...own.results]
    .sort((a, b) => b.score - a.score)
    .slice(0, limit);
  const match = MATCHES.find((one) => one === own.match || one === shared.match) ?? own.match;
  return withinBudget(
    { ...shared, unmatched_terms: undefined, match, count: results.length, results },
    max_tokens,
    Boolean(given.limit),
  );
}

/** The server may be the user's own, on the same store. */
const eachOnce = <T extends { id: string }>(all: T[]) => [
  ...new Map(all.map((one) => [one.id, one])).values(),
];

async function relevantInBoth(server: Service, local: Service, given: object, caller: Caller) {
  const [shared, own] = await Promise.all([
    server.call("relevant", given, caller),
    local.call("relevant", { ...given, tags: [LEARNED_TAG] }, caller),
  ]);
  return { ...own, ...shared, notes: eachOnce([...shared.notes, ...own.notes]) };
}

async function rulesInBoth(server: Service, local: Service, given: object, caller: Caller) {
  const both = await Promise.all([server, local].map((service) => service.call("rules", given, caller)));
  return {
    rules: eachOnce(both.flatMap(({ rules }) => rules)),
    notes: eachOnce(both.flatMap(({ notes = [] }) => notes)),
  };
}

async function moveToServer(entry: Output<"recall">, server: Service, local: Service, caller: Caller) {
  const {
    id,
    title,
    content,
    tags,
    cues,
    commands,
    applies_to,
    type: entry_type,
    resource,
    valid_at,
    source,
  } = entry;
  const isOwnServer = await server.call("recall", { entry_id: id }, caller).catch(ignoring("not_found"));
  if (isOwnServer) return server.call("share", { entry_id: id }, caller);
  const project = entry.part_of.length > 0 ? "." : "";
  const evidence = entry.evidence?.flatMap(({ file, quote, absent }) =>
    quote ? { file, quote, absent } : [],
  );
  const copy = {
    title,
    content,
    tags,
    cues,
    commands,
    applies_to,
    evidence,
    entry_type,
    resource,
    valid_at,
    source,
    project,
  };
  const {
    may_replace: _,
    advice: __,
    suggested_links: ___,
    ...written
  } = await server.call("remember", copy, caller);
  await local.call("forget", { entry_id: id }, caller);
  return { ...written, stored: "on the server" };
}
