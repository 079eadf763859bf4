// Which of the quotes that a writer gives are really in the checkout.
import { isAbsolute, join, relative } from "node:path";
import { type Evidence, faultOf } from "../../entry/evidence.ts";
import { realOrGiven } from "../../git/repository.ts";
import type { Screened } from "../checker.ts";
import type { Snapshot } from "../repository/index.ts";
import { excerptsOf } from "../source/index.ts";
import { closestLines, textOfLines } from "./closest-lines.ts";
import { mentionOf } from "./quote-claims.ts";
import { newHomeOf, quotedFile } from "./quoted-file.ts";

/** `folder` is where in the checkout the writer is. The result names its file from the top of the repository. */
export async function screenEvidence(given: Evidence, snapshot: Snapshot, folder: string): Promise<Screened> {
  const evidence = { ...given, file: pathMeant(given.file, snapshot, folder) };
  const fault = faultOf(evidence);
  if (fault) return { evidence, fault };
  const file = await quotedFile(evidence.file, snapshot);
  if (file === "not_read")
    return {
      evidence,
      fault: "its file is not read, as it is ignored, in a submodule, binary, over 1 MB or Inkwell's own",
    };
  if (file !== "missing" && excerptsOf(file, mentionOf(evidence)).length > 0) return { evidence };

  const home = evidence.absent ? undefined : await newHomeOf(evidence, snapshot.tree);
  if (home) return { evidence, fault: `it is not in that file, but in ${home.path}` };
  if (file === "missing")
    return { evidence, fault: "there is no such file; give its path from the top of the repository" };
  const lines = closestLines(file, evidence.quote);
  const shown = lines && `from line ${lines.first}:\n${textOfLines(lines)}`;
  if (evidence.absent)
    return { evidence, fault: `it is not absent: the file has it${shown ? `, ${shown}` : ""}` };
  return {
    evidence,
    fault: `it is not in the file's code${shown ? `. The closest lines are ${shown}` : ", nor is anything like it"}`,
  };
}

/** A path may be absolute, start at the writer's folder, or be the end of one. A link stands for its target. */
function pathMeant(written: string, { tree, git }: Snapshot, folder: string): string {
  const root = realOrGiven(git.root);
  const real = (path: string) => relative(root, realOrGiven(path)).replaceAll("\\", "/");
  if (isAbsolute(written)) return real(written);
  const [only, second] = tree.endingIn(written);
  const near = [written, join(folder, written).replaceAll("\\", "/")].find((path) => tree.has(path));
  return real(join(root, near ?? (only && !second ? only : written)));
}
