import { join } from "node:path";
import { execute, NO_MODEL, readFiles, run, tempFolder, writeFiles } from "./inkwell.js";

/** A store that is driven from the command line. `attempt` runs the binary; `json` stays in this process, and expects success. */
export function commandStore(files = {}, flags = []) {
  const data = tempFolder();
  const entries = join(data, "entries");
  writeFiles(entries, files);
  const args = ["--data-path", data, ...NO_MODEL, ...flags];
  const attempt = (line, options) => run([...line, ...args], options);
  const json = async (...line) => {
    const { status, stdout, stderr } = await execute([...line, "--json", ...args]);
    if (status !== 0) throw new Error(`${line.join(" ")} failed: ${stdout}${stderr}`);
    return JSON.parse(stdout);
  };
  return { data, entries, args, attempt, json, files: () => readFiles(entries, "latin1") };
}

export function folderOf(files) {
  const folder = tempFolder();
  writeFiles(folder, files);
  return folder;
}

/** What makes a folder a git repository to Inkwell. */
export function repositoryFiles(origin, prefix = "") {
  return {
    [`${prefix}.git/HEAD`]: "ref: refs/heads/main\n",
    [`${prefix}.git/config`]: origin ? `[remote "origin"]\n\turl = ${origin}\n` : "",
  };
}
