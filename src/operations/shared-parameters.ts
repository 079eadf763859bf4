import { flag, list, required, text } from "./parameters.ts";

export const entryId = required(text("Id, id prefix or exact title"));

export const filters = {
  tags: list("Has all of these"),
  entry_type: text(),
  part_of: list("Directly in all these projects"),
  project: text("Name; takes in its parents, children and entries of no project"),
  include_superseded: flag("Also superseded and deprecated"),
  as_of: text("ISO date: what was true then"),
  since: text("ISO date: changed since"),
  stale: flag("Only stale entries"),
  code_changed: flag("Only those whose code changed"),
  resource: text("Entries that mention this file, or are about a folder above it"),
};
