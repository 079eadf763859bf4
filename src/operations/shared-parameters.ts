import { flag, forPeople, list, required, text } from "./parameters.ts";

export const entryId = forPeople(required(text("Id, id prefix or exact title")));

export const expectedVersion = forPeople(text("From recall; fails if the entry changed"));

export const filters = {
  tags: forPeople(list("Has all of these")),
  entry_type: text(),
  part_of: forPeople(list("Directly in all these projects")),
  project: forPeople(text("Name; takes in its parents, children and entries of no project")),
  include_superseded: forPeople(flag("Also superseded and deprecated")),
  as_of: forPeople(text("ISO date: what was true then")),
  since: forPeople(text("ISO date: changed since")),
  stale: forPeople(flag("Only stale entries")),
  code_changed: forPeople(flag("Only those whose code changed")),
  resource: text("Entries about this file"),
};
