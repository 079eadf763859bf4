import { expect, test } from "bun:test";
import { cpSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { ROOT, run, tempFolder } from "../support/inkwell.js";

test("setup --remove names the package that npm installed, but no checkout", async () => {
  const installed = join(tempFolder(), "node_modules", "inkwell");
  for (const name of ["src", "plugins", "package.json"])
    cpSync(join(ROOT, name), join(installed, name), { recursive: true });
  for (const name of ["node_modules", ".assets"])
    symlinkSync(join(ROOT, name), join(installed, name), "junction");
  const removeWith = async (root) => {
    const home = tempFolder();
    const { status, stdout } = await run(["setup", "cursor", "--remove"], {
      command: [process.execPath, join(root, "src/main.ts")],
      cwd: home,
      env: { HOME: home, USERPROFILE: home },
    });
    expect(status).toBe(0);
    return stdout;
  };
  const said = await removeWith(installed);
  expect(said).toContain("npm uninstall -g inkwell");
  expect(said).toContain(installed);
  expect(await removeWith(ROOT)).not.toContain("The program");
});
