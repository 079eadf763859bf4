import type { Hook } from "./hook.ts";
import { codexTurn } from "./transcript.ts";

/** Not every event of a run shows it, and a conversation can move between a script and the terminal. */
export function noteHeadless({ input: { headless }, conversation }: Hook): void {
  if (typeof headless === "boolean" && conversation?.isLater("headless", "attended") !== headless)
    conversation?.add(headless ? "headless" : "attended");
}

/** Whether the agent's last message is the result of the run, as under `claude -p` and `codex exec`. */
export function isHeadless({ input, client, conversation }: Hook): boolean {
  if (client) return Boolean(conversation?.isLater("headless", "attended"));
  // Only Codex numbers its turns. It sets no variable, and a conversation can move between `exec` and the terminal.
  // A turn without a record, as under `exec --ephemeral`, counts as headless: a lost reminder is the smaller harm.
  if (input.turn_id) {
    const turn = codexTurn(input);
    return !turn || turn.turn_trigger === "exec";
  }
  const { CLAUDE_CODE_SESSION_ATTENDED: attended, CLAUDE_CODE_ENTRYPOINT: entry = "" } = process.env;
  return attended === "0" || entry.startsWith("sdk-");
}
