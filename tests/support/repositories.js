import { join } from "node:path";
import { git } from "../harness/git.ts";
import { openAgent, tempFolder, writeFiles } from "./inkwell.js";
import { hasGit } from "./team.js";
import { repositoryFiles } from "./transfer.js";

export { git, hasGit };

/** A checkout with one commit, in a folder called `name`. Its origin is never contacted. Without git it only looks like one. */
export function repository(name, origin, files = {}) {
  const folder = join(tempFolder(), name);
  writeFiles(folder, { "README.md": name, ...files });
  if (!hasGit) {
    writeFiles(folder, repositoryFiles(origin));
    return folder;
  }
  git(folder, "init", "-q");
  git(folder, "add", ".");
  git(folder, "commit", "-qm", "Start");
  if (origin) git(folder, "remote", "add", "origin", origin);
  return folder;
}

/** Another agent on the same store, working in `cwd`. */
export const agentIn = ({ args }, cwd, options) => openAgent(args, { cwd, ...options });

/** The arguments of `remember` for a well-formed decision. */
export const decision = (title, chosen, more) => ({
  title,
  content: `**Context:** ${title}\n**Chosen:** ${chosen}`,
  entry_type: "decision",
  ...more,
});

/** An entry file. */
export const entryFile = (fields, body) =>
  `---\n${Object.entries(fields)
    .map(([key, value]) => `${key}: ${JSON.stringify(value)}\n`)
    .join("")}---\n\n${body}\n`;

export const titlesOf = (result) => (result.entries ?? result.results).map(({ title }) => title).sort();
