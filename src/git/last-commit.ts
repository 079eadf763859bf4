import { gitText, runGit } from "./run.ts";

/** A file as HEAD has it, with the last commit that changed it. None if HEAD lacks the file. */
export async function lastCommitOf(top: string, path: string) {
  const text = (...args: string[]) => gitText(top, args);
  const commit = await text("rev-list", "--ignore-missing", "--max-count=1", "HEAD", "--", path);
  if (!commit || !(await text("ls-tree", commit, "--", path))) return undefined;
  const [bytes, about, email] = await Promise.all([
    runGit(top, ["cat-file", "--filters", `${commit}:${path}`]),
    text("show", "--no-patch", "--no-show-signature", "--format=%ct %ae", commit),
    text("config", "--default=", "user.email"),
  ]);
  const [seconds, author] = about.split(" ");
  return {
    bytes,
    time: Number(seconds) * 1000,
    isByUser: author === (process.env.GIT_AUTHOR_EMAIL || email),
  };
}
