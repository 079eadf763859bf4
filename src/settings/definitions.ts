import { LANGUAGES, parseStemming, type Stemming } from "../search/analysis/languages.ts";
import { choiceFlag, expandPath, type Flag, numberFlag, pathFlag, switchFlag, textFlag } from "./flags.ts";
import { SERVER_FLAGS } from "./server.ts";

/** `owner/model` or `owner/model@revision`. It never means a folder, which any checkout could bring along. */
export const HUB_NAME = /^(\w[\w.-]*\/\w[\w.-]*)(?:@(\w[\w./-]*))?$/;

const BACKENDS = ["auto", "orama", "packed", "sqlite", "postgres"];

/** A built-in name, or a module's absolute path. */
const backend: Flag<string> = {
  help: "The search engine: auto (default: orama for a small store, else packed), orama, packed, sqlite, postgres, or the path of a module",
  placeholder: "name|path",
  fallback: "auto",
  parse(text) {
    if (BACKENDS.includes(text)) return text;
    return /[\\/]|\.[cm]?[jt]s$/.test(text) ? expandPath(text) : undefined;
  },
  expected: `${BACKENDS.join(", ")}, or the path of a module, such as ./backend.js`,
};

const language: Flag<Stemming | "auto" | undefined> = {
  help: "The stemmer's language, by name or code; none; or auto, to detect it for each entry (default: the store's, else auto)",
  placeholder: "name",
  fallback: undefined,
  parse: (text) => (text === "auto" ? text : parseStemming(text)),
  expected: `auto, none or one of ${LANGUAGES.join(", ")} (Chinese, Japanese, Korean and Thai need no setting)`,
};

const embeddingUrl: Flag<string | undefined> = {
  help: "An OpenAI-compatible endpoint, such as http://localhost:11434/v1; its key is OPENAI_API_KEY",
  placeholder: "url",
  fallback: undefined,
  parse: (text) => (/^https?:\/\//i.test(text) && URL.canParse(text) ? text : undefined),
  expected: "an address that starts with http:// or https://",
};

/** Every setting, in the order of `--help`. */
export const FLAGS = {
  dataPath: pathFlag(
    "The folder that holds the memory (default ~/.inkwell/knowledge)",
    "~/.inkwell/knowledge",
  ),
  entriesPath: pathFlag("Serve this existing folder of Markdown in place of <data-path>/entries"),
  project: {
    ...textFlag("name", "The current project (default: the git repository around the working folder)"),
    // `remember --project ""` stores an entry for everywhere.
    parse: (text: string) => text,
  } as Flag<string | undefined>,
  fileNames: choiceFlag(["slug", "uuid"], "How new files are named"),
  allowSecrets: switchFlag("Store text that looks like a credential"),
  searchFirst: switchFlag("Hooks refuse an agent's first new entry unless it has searched"),
  queryLog: pathFlag("Append each search and recall to this file as JSON Lines"),
  backend,
  // Validated where it is used, since an error here would quote the password.
  databaseUrl: textFlag("url", "The database of --backend postgres; best set as INKWELL_DATABASE_URL"),
  language,
  embeddingProvider: {
    ...choiceFlag(
      ["local", "openai", "none"],
      "Where vectors come from; this and the next two override the store's model",
    ),
    fallback: undefined,
  } as Flag<"local" | "openai" | "none" | undefined>,
  embeddingModel: textFlag(
    "name",
    "An ONNX or Model2Vec model in place of the bundled one, as a Hugging Face name or a folder; with openai, the endpoint's model",
  ),
  embeddingUrl,
  ...SERVER_FLAGS,
  syncRepo: textFlag("path|url", "Share entries through this git clone, or a clone of this URL"),
  syncConfig: pathFlag("A JSON file that routes entries to several repositories"),
  syncInterval: numberFlag(
    "Seconds between pulls and pushes; 0 turns the timer off (default 300)",
    2_000_000,
    300,
  ),
};

export const FLAG_LIST = Object.entries(FLAGS) as [keyof typeof FLAGS, Flag<unknown>][];
