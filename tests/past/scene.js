import { existsSync } from "node:fs";
import { join } from "node:path";
import { checkoutAt, project } from "../support/checkouts.js";
import { readFiles } from "../support/inkwell.js";
import { homeEnv, setVariable, useHome, WRITERS } from "./transcripts.js";

export const RETRIES = [
  ["person", "The upstream blocks us with 429s. Can you look at the retry budget?"],
  ["agent", "I will lower the retry budget to 5 attempts."],
  ["person", "No, we measured the window. Seven fit, and eight trips it."],
  ["agent", "Then the retry budget is exactly 7 attempts."],
];
export const QUESTION = "upstream retry budget 429s";

/** A checkout and a home of their own, for this process and its children. By default conversations are read. */
export async function withPast({ consents = true, files } = {}) {
  const home = useHome();
  const cache = join(home, ".cache");
  setVariable("XDG_CACHE_HOME", cache);
  const env = { ...homeEnv(home), XDG_CACHE_HOME: cache };
  const own = project(files);
  // Another HOME, or any variable for an agent, would ask for a child process.
  const shop = { ...checkoutAt(own.root, own.args, own.data, { ...env, HOME: "" }), agent: own.agent };
  if (consents) await shop.json("conversations", "on");
  return {
    ...shop,
    home,
    env,
    talk: (messages, { client = "claude-code", folder = shop.root, ...options } = {}) =>
      WRITERS[client](home, folder, messages, options),
    say: (message) => shop.git("commit", "-q", "--allow-empty", "-m", message),
    /** All that Inkwell has written anywhere. */
    written: () =>
      [shop.data, join(cache, "inkwell/past")]
        .filter(existsSync)
        .flatMap((folder) => Object.values(readFiles(folder, "latin1")))
        .join("\n"),
  };
}

export const excerptsOf = ({ past = [] }) => past.map(({ excerpt }) => excerpt).join("\n");
