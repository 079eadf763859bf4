import manifest from "../../package.json" with { type: "json" };

export const VERSION: string = manifest.version;

/** Every HTTP response has it. A client gives its own version in `User-Agent`. */
export const VERSION_HEADER = "inkwell-version";

/** The oldest Inkwell that this one works with as client or server. Raise it when what they exchange changes. */
const OLDEST_PEER = "0.2.0";

export const isTooOld = (version: string) => version.localeCompare(OLDEST_PEER, "en", { numeric: true }) < 0;
