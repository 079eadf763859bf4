import type { Entry } from "../../entry/entry.ts";
import { linksOf } from "../../entry/links.ts";
import { rulesOf } from "../../entry/schema.ts";
import type { CurrentProject } from "../../git/repository.ts";
import type { Catalog } from "../catalog/index.ts";
import { checkedLinks, GONE, recorded } from "../doubts/index.ts";
import { resourceFingerprint } from "../projects/index.ts";
import { isInCurrentProject } from "./placement.ts";

type Draft = Pick<Entry, "key" | "type" | "part_of" | "body" | "resource" | "checked">;

/** `checked` after a write: everything afresh with `refresh`, else only what is missing. */
export function checkedAfterWrite(
  catalog: Catalog,
  draft: Draft,
  refresh: boolean,
  current?: CurrentProject,
) {
  const checked = checkedLinks(catalog, { ...draft, links: linksOf(draft.body) }, refresh);
  const { resource } = draft;
  if (!resource || rulesOf(catalog.schema, draft.type).membership_target) return checked;
  const kept = recorded(draft, resource);
  const checkout = isInCurrentProject(catalog, draft.part_of, current) ? current?.checkout : undefined;
  // Without a checkout the file cannot be read, so the old fingerprint stays.
  const state =
    checkout && (refresh || !kept) ? (resourceFingerprint(checkout, resource) ?? (kept && GONE)) : kept;
  return state ? { ...checked, [resource]: state } : checked;
}
