import { accessSync, constants, existsSync } from "node:fs";
import { join } from "node:path";
import { ioError, isError, isSystemError } from "../base/errors.ts";
import { namesIn, statOf } from "../base/files.ts";
import { stderrLog } from "../base/log.ts";
import { shellLine } from "../setup/shell.ts";

/** The user in the Python server's image. */
const PYTHON_UID = 100;
/** Inkwell's own `index/` is closed to other users, so a file that shows there is not its own. */
const PYTHON_INDEXES = ["index/engram.db", "index/inkwell.db"];
const WRITTEN = ["", "entries", "history", "index", "state"];

/**
 * Says at the start that another user's data path cannot be written. One that the Python server left is refused,
 * since its users expect to go on writing. Any other may be meant only for reading.
 */
export function checkOwner(dataPath: string): void {
  const [uid, gid] = [process.getuid?.(), process.getgid?.()];
  if (uid === undefined) return;
  const teams = join(dataPath, "teams");
  const stores = [dataPath, ...namesIn(teams).map((name) => join(teams, name))];
  const paths = stores.flatMap((store) => WRITTEN.map((name) => join(store, name)));
  const denied = [...paths, teams, join(dataPath, "admin.db")]
    .map((path) => ({ path, owner: ownerIfDenied(path) }))
    .filter(({ owner }) => owner !== undefined && owner !== uid);
  if (!denied[0]) return;
  const [user, folder] = [`${uid}:${gid}`, shellLine([dataPath])];
  const message = `${denied[0].path} belongs to user ${denied[0].owner}, so Inkwell, as user ${uid}, cannot write there; as root, run "chown -R ${user} ${folder}", or for a container "docker run --rm --user 0 -v <volume>:${folder} --entrypoint chown <image> -R ${user} ${folder}".`;
  const isFromPython =
    denied.some(({ owner }) => owner === PYTHON_UID) ||
    stores.some((store) => PYTHON_INDEXES.some((name) => existsSync(join(store, name))));
  if (isFromPython) throw ioError(message);
  stderrLog("warn", message);
}

function ownerIfDenied(path: string): number | undefined {
  try {
    accessSync(path, constants.W_OK);
    return undefined;
  } catch (error) {
    if (!isSystemError(error)) throw error;
    return isError(error, "EACCES") ? statOf(path)?.uid : undefined;
  }
}
