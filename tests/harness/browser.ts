import { spawn } from "node:child_process";
import { existsSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { createInterface } from "node:readline";
import { type Browser, chromium } from "playwright-core";
import { BINARY } from "./server.ts";

/** The headless shell opens a page for a quarter of the work, since it builds no window around it. */
const NAMES = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"];
/** No GPU, so that figures hold on any machine, and none of the browser's own traffic. */
const FLAGS = [
  "--disable-gpu",
  "--disable-quic",
  "--no-first-run",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

export function findChromium(): string | undefined {
  const folders = process.env.PATH?.split(delimiter) ?? [];
  return NAMES.flatMap((name) => folders.map((folder) => join(folder, name))).find(existsSync);
}

export function launchChromium(): Promise<Browser> {
  const executablePath = findChromium();
  if (!executablePath)
    throw new Error("Chromium is not on PATH; install it, as .ci/install-chromium.sh does.");
  return chromium.launch({ executablePath, args: FLAGS });
}

/** Runs `inkwell dashboard` on a free port, without a key, so that any new browser profile can open it. */
export async function startDashboard(dataPath: string, ...flags: string[]) {
  const child = spawn(BINARY, ["dashboard", "--port", "0", "--no-auth", "--data-path", dataPath, ...flags], {
    cwd: tmpdir(),
    stdio: ["ignore", "pipe", "ignore"],
  });
  const exited = new Promise((resolve) => child.once("exit", resolve));
  process.once("exit", () => child.kill());
  for await (const line of createInterface({ input: child.stdout })) {
    const [url] = /http:\/\/[^\s/]+/.exec(line) ?? [];
    if (!url) continue;
    const call = async <T = { id: string }>(
      operation: string,
      args: object,
      client = "bench",
    ): Promise<T> => {
      const headers = { "content-type": "application/json", "inkwell-client": client };
      const response = await fetch(`${url}/api/${operation}`, {
        method: "POST",
        headers,
        body: JSON.stringify(args),
      });
      if (!response.ok) throw new Error(`${operation}: ${await response.text()}`);
      return response.json();
    };
    return { url, call, stop: () => child.kill() && exited };
  }
  throw new Error(`${BINARY} ended without an address; run "npm run build" first.`);
}
