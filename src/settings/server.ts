import { choiceFlag, type Flag, numberFlag, pathFlag, switchFlag, switchValue, textFlag } from "./flags.ts";

export const LAST_PORT = 65_535;
const LOOPBACK = "127.0.0.1" as string;

function urlFlag(help: string): Flag<string | undefined> {
  const parse = (text: string) => {
    const url = URL.parse(text);
    const isPlain = url && /^https?:$/.test(url.protocol) && !url.username && !url.password;
    return isPlain ? url.origin + url.pathname.replace(/\/+$/, "") : undefined;
  };
  const expected = "an address that starts with http:// or https:// and holds no password";
  return { help, placeholder: "url", fallback: undefined, parse, expected };
}

/** A port that must be free. */
function portFlag(help: string): Flag<number | undefined> {
  return { ...numberFlag(help, LAST_PORT), olderVariable: null };
}

/** The Python server took its ports as the first ones to try. */
function firstPortFlag(flag: string, fallback: number, olderVariable: string): Flag<number> {
  const help = `Without ${flag}, take the first free port from this one (default ${fallback}); also ${olderVariable}`;
  return { ...numberFlag(help, LAST_PORT, fallback), olderVariable };
}

const enableDashboard: Flag<boolean | "auto"> = {
  ...switchFlag(
    "Serve the dashboard on a port of its own, beside any transport; its variable also takes auto, for only if it may listen",
  ),
  parse: (text) => (text === "auto" ? text : switchValue(text)),
  expected: "true, false or auto",
};

export const SERVER_FLAGS = {
  transport: choiceFlag(["stdio", "http", "streamable-http", "sse"], "How clients connect"),
  host: textFlag("address", `Where a network server listens (default ${LOOPBACK})`, LOOPBACK),
  port: portFlag("Its port, which must be free; 0 takes any"),
  firstPort: firstPortFlag("--port", 8192, "ENGRAM_PORT"),
  url: urlFlag("Use this Inkwell server in place of a folder"),
  apiKey: textFlag("key", "The key that a server asks for, or that --url sends; best set as INKWELL_API_KEY"),
  readOnlyKey: textFlag("key", "A second key, which can read but not write"),
  noAuth: switchFlag(
    "Serve without a key, on any address; with --url, trust a loopback server that has none",
  ),
  authPath: pathFlag(
    "The folder for the key that a loopback server makes by itself (default ~/.inkwell/auth)",
    "~/.inkwell/auth",
  ),
  publicUrl: urlFlag("The address that clients use, behind a reverse proxy"),
  multiTenant: switchFlag("Serve teams, each with its own key and folder"),
  adminApiKey: textFlag("key", "The key that manages teams; best set as INKWELL_ADMIN_API_KEY"),
  writeLimit: numberFlag("Writes a minute for each key; 0 lifts the limit (default 600)", 1e9, 600 as number),
  loginLimit: numberFlag("Failed log-ins a minute; 0 lifts the limit (default 20)", 1e9, 20 as number),
  enableDashboard,
  dashboardHost: textFlag("address", `Where the dashboard listens (default ${LOOPBACK})`, LOOPBACK),
  dashboardPort: portFlag("Its port, which must be free"),
  firstDashboardPort: firstPortFlag("--dashboard-port", 8193, "ENGRAM_DASHBOARD_PORT"),
};
