import { homedir } from "node:os";
import { basename, join } from "node:path";
import { namesIn } from "../../base/files.ts";
import type { Client, Message } from "./client.ts";
import { composerLister } from "./cursor-editor.ts";
import { projectNameFilter } from "./cursor-folders.ts";
import { databaseFinder, keyOf } from "./database.ts";
import { jsonLinesTranscript, type Parser } from "./json-lines.ts";
import { objectIn, paragraphs, proseIn, textIn } from "./records.ts";

const BOOKKEEPING = new Set(["turn_ended", "metadata", "error", "system", "tool"]);
const QUERY = /<user_query>([\s\S]*?)<\/user_query>/g;
/** It appends the model's reasoning to a reply, unmarked. Only this stand-in for hidden reasoning can be told apart. */
const LEFT_OUT = /\s*^\[REDACTED\]$/gm;

export const cursor: Client = {
  name: "cursor",
  finder(repository) {
    const ourNames = projectNameFilter(repository);
    const findInEditor = databaseFinder(composerLister(repository, ourNames));
    return () => {
      const database = join(applicationsFolder(), "Cursor", "User", "globalStorage", "state.vscdb");
      const inEditor = findInEditor(database);
      const keys = new Set(inEditor.map(({ key }) => key));
      const projects = join(process.env.CURSOR_DATA_DIR || join(homedir(), ".cursor"), "projects");
      const inFiles = ourNames(namesIn(projects))
        .map((project) => join(projects, project, "agent-transcripts"))
        .flatMap((folder) =>
          namesIn(folder).flatMap((name) => {
            const session = basename(name, ".jsonl");
            // The editor writes both, and only its database has times. Older versions have no folder for each.
            const path = name === session ? join(folder, name, `${name}.jsonl`) : join(folder, name);
            return keys.has(keyOf(database, session)) ? [] : jsonLinesTranscript(path, () => parser(session));
          }),
        );
      return [...inEditor, ...inFiles];
    };
  },
};

function applicationsFolder(): string {
  if (process.platform === "darwin") return join(homedir(), "Library", "Application Support");
  if (process.platform === "win32") return process.env.APPDATA || join(homedir(), "AppData", "Roaming");
  return process.env.XDG_CONFIG_HOME || join(homedir(), ".config");
}

function parser(session: string): Parser {
  const messages: Message[] = [];
  const add = (by: Message["by"], text: string) => text.trim() && messages.push({ by, text: text.trim() });
  return {
    take({ role, type = role, message }) {
      const prose = proseIn(objectIn(message).content);
      if (role === "user")
        add("person", paragraphs([...prose.matchAll(QUERY)].map(([, query = ""]) => query.trim())));
      else if (role === "assistant") add("agent", prose.replace(LEFT_OUT, ""));
      else return BOOKKEEPING.has(textIn(type));
      return true;
    },
    result: () => ({ session, messages: [...messages] }),
  };
}
