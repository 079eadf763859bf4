import { expect, test } from "bun:test";
import { createHash } from "node:crypto";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { unzipSync } from "fflate";
import { afterTest, connect, ROOT, run, tempFolder, writeFiles } from "../support/inkwell.js";

const TARGET = `${process.platform}-${process.arch}`;

function serve(respond) {
  const server = Bun.serve({
    hostname: "127.0.0.1",
    port: 0,
    fetch: ({ url }) => respond(new URL(url).pathname.slice(1)),
  });
  afterTest(() => server.stop(true));
  return server.url.href;
}

const install = (env) =>
  run([join(ROOT, "install.sh")], { command: ["sh"], env: { PATH: "/usr/bin:/bin", ...env } });

test("a release installs, upgrades under a running server, and has a bundle and a listing that agree", async () => {
  const release = join(ROOT, "dist/release");
  const address = serve((name) => new Response(Bun.file(join(release, name))));
  const build = await run(["build.ts", "--release", TARGET], {
    command: [process.execPath],
    cwd: ROOT,
    env: { INKWELL_RELEASE_URL: address },
  });
  expect(build.status).toBe(0);

  const home = tempFolder();
  const program = join(home, ".local/bin/inkwell");
  expect((await install({ HOME: home, INKWELL_RELEASE_URL: address })).stdout).toContain(`as ${program}`);
  const running = await connect(["--data-path", join(home, "memory")], { command: [program] });
  await running.note("Garage", "Change the automobile's oil and tyres.");
  const upgrade = await install({
    HOME: tempFolder(),
    PATH: `${home}/.local/bin:/usr/bin:/bin`,
    INKWELL_RELEASE_URL: address,
  });
  expect(upgrade.stdout).toContain(`as ${program}`);
  expect((await running.call("search", { query: "car maintenance" })).results[0].title).toBe("Garage");
  expect(readdirSync(join(home, ".local/bin"))).toEqual(["inkwell"]);

  const bundle = readFileSync(join(release, `inkwell-${TARGET}.mcpb`));
  const files = unzipSync(bundle, { filter: ({ name }) => name === "manifest.json" });
  expect(JSON.parse(Buffer.from(files["manifest.json"])).server).toMatchObject({
    type: "binary",
    entry_point: "server/inkwell",
  });
  expect(JSON.parse(readFileSync(join(release, "server.json"))).packages).toMatchObject([
    {
      identifier: `${address}inkwell-${TARGET}.mcpb`,
      fileSha256: createHash("sha256").update(bundle).digest("hex"),
    },
  ]);
}, 300_000);

test.each([
  [
    "a wrong checksum",
    (name) => new Response(name === "SHA256SUMS" ? `${"0".repeat(64)}  inkwell-${TARGET}.gz\n` : "junk"),
    /does not match SHA256SUMS/,
  ],
  ["a missing release", () => new Response("", { status: 404 }), /could not download/],
  ["no address", undefined, /INKWELL_RELEASE_URL is not set/],
])("%s leaves the installed version alone", async (_, respond, words) => {
  const folder = tempFolder();
  writeFiles(folder, { inkwell: "the old version" });
  const { status, stderr } = await install({
    INKWELL_INSTALL_DIR: folder,
    INKWELL_RELEASE_URL: respond ? serve(respond) : "",
  });
  expect(stderr).toMatch(words);
  expect([status, readdirSync(folder), readFileSync(join(folder, "inkwell"), "utf8")]).toEqual([
    1,
    ["inkwell"],
    "the old version",
  ]);
});
