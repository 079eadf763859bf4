import { expect, test } from "bun:test";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { connect, ROOT, run, tempFolder, writeFiles } from "../support/inkwell.js";

// These install from the npm registry, so they run in CI and on request.
const wanted = Boolean(process.env.CI || process.env.INKWELL_TEST_INSTALL) && Bun.which("npm");
if (!wanted) console.warn("Skipping the npm install tests: set INKWELL_TEST_INSTALL=1 to run them.");

async function npm(args, cwd) {
  const { status, stdout, stderr } = await run(args, { command: ["npm"], cwd });
  if (status !== 0) throw new Error(`npm ${args.join(" ")}: ${stderr}`);
  return stdout.trim().split("\n").at(-1);
}

const SOURCES = {
  "the packed tarball": async (folder) =>
    join(folder, await npm(["pack", "--pack-destination", folder], ROOT)),
  "a git URL": async () => `git+${pathToFileURL(ROOT)}`,
};

test.skipIf(!wanted).each(Object.keys(SOURCES))(
  "installed from %s, it serves and finds by meaning",
  async (source) => {
    const folder = tempFolder();
    writeFiles(folder, {
      "package.json": "{}",
      ".env": "INKWELL_TRANSPORT=broken",
      "bunfig.toml": 'preload = ["./absent.js"]',
    });
    await npm(["install", "--prefer-offline", await SOURCES[source](folder)], folder);
    const { call, note } = await connect(["--data-path", join(folder, "memory")], {
      command: [join(folder, "node_modules/.bin/inkwell")],
      cwd: folder,
    });
    await note("Garage", "Change the automobile's oil and tyres.");
    expect((await call("search", { query: "car maintenance" })).results[0].title).toBe("Garage");
  },
  400_000,
);
