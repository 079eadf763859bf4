import { invalid } from "../../base/errors.ts";
import { clip } from "../../base/text.ts";
import { rootOf } from "../../store/root.ts";
import { resolveEntry } from "../catalog/index.ts";
import type { Knowledge } from "../knowledge.ts";
import { type Caller, checkedProjectOf } from "../projects/index.ts";
import { rootFor, whyNotShared } from "./destination.ts";
import { place } from "./placement.ts";
import { remember } from "./remember.ts";

/** As `remember` with `private: false`, but an entry of no project joins this one, and not sharing is an error. */
export async function share(
  knowledge: Knowledge,
  { entry_id, expected_version }: { entry_id: string; expected_version?: string },
  given: Caller,
) {
  const caller = { ...given, project: checkedProjectOf(given) };
  await knowledge.refresh();
  const { catalog } = knowledge;
  const entry = { ...resolveEntry(catalog, entry_id), private: undefined };
  const request = { entry_id: entry.id, private: false, expected_version };
  if (!rootOf(entry.key).isPrivate || !rootFor(knowledge, entry, true).isPrivate)
    return remember(knowledge, request, caller);
  const joining =
    entry.part_of.length === 0 && caller.project && !catalog.isHub(entry) ? { project: "." } : {};
  const joined = { ...entry, ...place(catalog, entry.type, joining, caller.project, entry) };
  if (!rootFor(knowledge, joined, true).isPrivate)
    return remember(knowledge, { ...request, ...joining }, caller);
  throw invalid(`"${clip(entry.title, 80)}" was not shared: ${whyNotShared(knowledge, joined)}.`);
}
