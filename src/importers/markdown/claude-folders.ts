import { existsSync } from "node:fs";
import { basename, dirname, join, parse } from "node:path";
import { claudeNameOf } from "../../base/client-folders.ts";
import { namesIn } from "../../base/files.ts";
import { type CurrentProject, currentProjectAt } from "../../git/repository.ts";
import { isMarkdown } from "../../store/entry-files.ts";

/** Finds Claude Code's `projects/<project>/memory` folders at or below `path`, which may be `~/.claude`. */
export function claudeMemoryFolders(path: string): string[] {
  const below = (projects: string) =>
    namesIn(projects)
      .sort()
      .map((name) => join(projects, name, "memory"));
  const isMemory = (folder: string) => {
    const names = basename(folder) === "memory" ? namesIn(folder) : [];
    const isEncoded = /^(?:-|[A-Z]--)/.test(basename(dirname(folder)));
    const isInPlace = basename(dirname(dirname(folder))) === "projects";
    const isClaudes = basename(dirname(dirname(dirname(folder)))) === ".claude";
    return names.some(isMarkdown) && (isEncoded || (isInPlace && (isClaudes || names.includes("MEMORY.md"))));
  };
  const candidates = [[path], [join(path, "memory")], below(path), below(join(path, "projects"))];
  return candidates.map((folders) => folders.filter(isMemory)).find((folders) => folders.length) ?? [];
}

/** The project that a folder such as `-home-ana-code-billing` stands for. */
export function claudeProject(folder: string): CurrentProject {
  const encoded = basename(folder);
  const drive = /^([A-Z])--/.exec(encoded)?.[1];
  const top = drive ? `${drive}:\\` : parse(folder).root;
  const path = decoded(top, encoded.slice(claudeNameOf(top).length));
  if (path) return currentProjectAt(path) ?? { name: basename(path) };
  return { name: encoded.replace(/^(?:[A-Z]-)?-(?:(?:Users|home)-[^-]+-+)?/, "") || encoded };
}

/** A dash may have been any punctuation, so only the disk can tell which path was meant. */
function decoded(folder: string, rest: string): string | undefined {
  for (const name of namesIn(folder).sort()) {
    const step = claudeNameOf(name);
    if (rest === step && existsSync(join(folder, name, "."))) return join(folder, name);
    const found = rest.startsWith(`${step}-`) && decoded(join(folder, name), rest.slice(step.length + 1));
    if (found) return found;
  }
  return undefined;
}
