import { homedir } from "node:os";
import { join } from "node:path";

/** For what Inkwell knows about this user's stores, and must not keep inside them. */
export function userStateFolder(): string {
  return join(process.env.XDG_STATE_HOME || join(homedir(), ".local", "state"), "inkwell");
}
