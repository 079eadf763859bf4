import { clip } from "../../base/text.ts";

/** How a finding names a commit. */
export const commitLine = ({ commit, subject }: { commit: string; subject: string }) =>
  clip(`${commit.slice(0, 7)} ${subject}`, 120);
