import { CAUTION, REMINDER } from "./hook-words.ts";

/** What a client sends in the user's name, such as the news that a background task has ended. */
const CLIENT_BLOCK =
  /<((?:task|agent)-notification|system[-_]reminder|system_notification|system_instruction|(?:local-)?command-[a-z]+|bash-[a-z]+|ide_[a-z_]+|subagent_notification|teammate-message|turn_aborted|environment_context|user-prompt-submit-hook|hook_context|session_context)\b[^>]*>[\s\S]*?(?:<\/\1>|$)|^\[Request interrupted[^\]]*\]|(?<=<\/task-notification>)\n.*\.output(?!\S)/g;

/** The quoted lines that follow a hook's first line, with the headings that earlier releases had between them. */
const QUOTED_LINES = /^(?:\n+(?:>.*|(?:Also recall|Recall) any that fits:))*/;

/** A prompt without what its client and Inkwell's hooks have put in it. A slash command's arguments stay. */
export function withoutWrappers(prompt: string): string {
  const [first = "", ...rest] = prompt
    .replace(/<command-args>([\s\S]*?)<\/command-args>/g, "$1")
    .replace(CLIENT_BLOCK, "")
    .replaceAll(REMINDER, "")
    .split(CAUTION);
  return rest
    .reduce(
      (text, after) => text.slice(0, text.lastIndexOf("\n") + 1) + after.replace(QUOTED_LINES, ""),
      first,
    )
    .trim();
}
