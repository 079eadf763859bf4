import { choiceFlag, pathFlag, switchFlag, textFlag } from "./flags.ts";

export const STORE_FLAGS = {
  dataPath: pathFlag(
    "The folder that holds the memory (default ~/.inkwell/knowledge)",
    "~/.inkwell/knowledge",
  ),
  entriesPath: pathFlag("Serve this existing folder of Markdown in place of <data-path>/entries"),
  project: textFlag("name", "The current project (default: the git repository around the working folder)"),
  fileNames: choiceFlag(["slug", "uuid"], "How new files are named"),
  allowSecrets: switchFlag("Store text that looks like a credential"),
  queryLog: pathFlag("Append each search and recall to this file as JSON Lines"),
};
