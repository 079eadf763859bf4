import { choiceFlag, type Flag, numberFlag, switchFlag, textFlag } from "./flags.ts";

export const FIRST_PORT = 8192;
export const FIRST_DASHBOARD_PORT = 8193;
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

export const SERVER_FLAGS = {
  transport: choiceFlag(["stdio", "http", "streamable-http", "sse"], "How clients connect"),
  host: textFlag("address", `Where a network server listens (default ${LOOPBACK})`, LOOPBACK),
  port: numberFlag(`Its port; 0 takes any (default: the first free from ${FIRST_PORT})`, 65_535),
  url: urlFlag("Use this Inkwell server in place of a folder"),
  apiKey: textFlag("key", "The key that a server asks for, or that --url sends; best set as INKWELL_API_KEY"),
  readOnlyKey: textFlag("key", "A second key, which can read but not write"),
  noAuth: switchFlag("Listen beyond this machine without a key"),
  publicUrl: urlFlag("The address that clients use, behind a reverse proxy"),
  multiTenant: switchFlag("Serve teams, each with its own key and folder"),
  adminApiKey: textFlag("key", "The key that manages teams; best set as INKWELL_ADMIN_API_KEY"),
  writeLimit: numberFlag("Writes a minute for each key; 0 lifts the limit (default 600)", 1e9, 600 as number),
  loginLimit: numberFlag("Failed log-ins a minute; 0 lifts the limit (default 20)", 1e9, 20 as number),
  enableDashboard: switchFlag("Serve the dashboard on a port of its own, beside any transport"),
  dashboardHost: textFlag("address", `Where the dashboard listens (default ${LOOPBACK})`, LOOPBACK),
  dashboardPort: numberFlag(`Its port (default: the first free from ${FIRST_DASHBOARD_PORT})`, 65_535),
};
