import type { Entry } from "../../entry/entry.ts";

/** Every kind of finding, with how to mend it. */
export const REMEDIES = {
  dangling_link: "Correct the link with edit, create its target, or restore the target with history.",
  link_to_superseded:
    "Check that the entry still holds, then link to the successor. fix moves links that nothing relies on.",
  type_outside_schema: "Set entry_type with remember, or add the type to schema.json.",
  missing_required_field: "Set the field with remember, or in the file's frontmatter.",
  missing_body_field: "Add a line that starts **Label:** with edit.",
  high_degree: "Split the entry, or drop the links that say little.",
  tag_type_collision: "Use entry_type in place of the tag. fix removes a tag that repeats its entry's type.",
  missing_part_of: "Put the entry in a project: remember with entry_id and project.",
  part_of_dangling: "Restore the hub with history, or set part_of with remember.",
  part_of_target_not_membership: "Set part_of to a hub with remember, and link to the other entry instead.",
  part_of_on_none_type: "Clear it: remember with entry_id and part_of [].",
  cleanup_candidate: "Read it; forget or deprecate it if it is of no more use.",
  unhelpful:
    "For a person: give it a narrower title, cues or resource, deprecate it, or confirm it with review to keep it.",
  unreadable_file: "Mend the file in an editor, as its detail says.",
  passed_over: "Convert the file to Markdown and name it .md, or list it in .inkwellignore.",
  damaged_encoding: "Open the file in an editor, correct the garbled characters, and save it as UTF-8.",
  folder_away: "Mount the drive, or move the folder back. Until then nothing is written to it.",
  conflict_markers: "Open the file in an editor, keep the right lines, and delete git's marker lines.",
  duplicate_id:
    "Compare the two, and move what the copy adds into the original before you delete the copy; or run fix to give it its own id.",
  near_duplicate:
    "Retire one with review (replace), merge them with remember (replaces), or mark them distinct.",
  unsettled_pair:
    "If one corrects the other, retire it with review (replace); if both hold, say so with review (distinct).",
  stale:
    "list with queue: marked shows what changed; then correct it, or confirm or deprecate it with review.",
  code_changed:
    "list with queue: marked shows the changed lines; then correct it, or confirm it with review.",
  broken_rule: "The entry is pinned, so it is the code that is wrong: mend that, or tell the user.",
  sync_conflict:
    'For a conflict copy, put the right text in the original and forget the copy, or run "inkwell resolve" on it. Of two successors, deprecate one.',
  edited_after_retirement:
    "Add the text to its successor with edit, or confirm a deprecated entry with review; if the text does not hold, delete it from the file.",
  secret: "Revoke the credential, store the entry anew without it, and forget the old one with purge.",
} as const;

export type Kind = keyof typeof REMEDIES;

export interface Finding {
  kind: Kind;
  /** An entry's id, or the path of a file that is no entry. */
  id: string;
  /** The file that `detail` speaks of. */
  path?: string;
  detail: string;
  /** The two entries of a finding about a pair. */
  pair?: [Entry, Entry];
}

export const withPath = ({ path, detail }: Finding) => (path === undefined ? detail : `${path}: ${detail}`);
