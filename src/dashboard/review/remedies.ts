import type { FindingGroup } from "../api.ts";

/** What a person can do about each kind of finding. Doctor's own remedies name tools and arguments. */
export const REMEDIES: Record<FindingGroup["kind"], string> = {
  dangling_link: "Correct the link, write its target, or restore that from Deleted.",
  link_to_superseded: "Check that the entry still holds, then link to the successor.",
  type_outside_schema: "Choose another type, or add this one to schema.json.",
  missing_required_field: "Fill in the field, here or in the file.",
  missing_body_field: "Add a line that starts with that label in bold.",
  high_degree: "Split the entry, or drop the links that say little.",
  tag_type_collision: "A tag repeats a type. Set the type, and remove the tag.",
  missing_part_of: "Choose a project for the entry.",
  part_of_dangling: "Its project is gone. Restore that from Deleted, or choose another.",
  part_of_target_not_membership: "Choose a project, and link to the other entry instead.",
  part_of_on_none_type: "This type belongs to no project. Set its project to None.",
  cleanup_candidate: "Read it; delete or deprecate it if it is of no more use.",
  unhelpful: "Narrow its title, cues or resource, deprecate it, or keep it as it is.",
  unreadable_file: "Mend the file in an editor.",
  passed_over: "Convert the file to Markdown and name it .md, or list it in .inkwellignore.",
  damaged_encoding: "Correct the garbled characters in an editor, and save the file as UTF-8.",
  folder_away: "Mount the drive, or move the folder back. Until then nothing is written to it.",
  conflict_markers: "Keep the right lines, and delete git's marker lines.",
  duplicate_id:
    "Move what the copy adds into the original, then delete the copy. The safe repairs keep both.",
  near_duplicate: "Keep one of the two, or say that both hold.",
  unsettled_pair: "Say whether the newer entry corrects the older.",
  stale: "See what changed; then correct, confirm or deprecate the entry.",
  code_changed: "See the changed lines; then correct or confirm the entry.",
  broken_rule: "Mend the code, or else change or unpin the rule.",
  sync_conflict: "Choose the side that should stay.",
  edited_after_retirement: "Add the text to the successor, or delete it from the file if it does not hold.",
  secret:
    'Revoke the credential, write the entry anew without it, and erase the old one with "inkwell forget --purge".',
};
