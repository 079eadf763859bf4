import { mkdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import listing from "../../server.json" with { type: "json" };
import { sha256 } from "../../src/base/hash.ts";
import { VERSION } from "../../src/base/version.ts";
import { nativeAssets } from "../../src/embed/onnx-assets.ts";
import { readAsset } from "../../src/runtime/assets.ts";
import { compile } from "../compile.ts";
import { executableName, type Target } from "../targets.ts";
import { mcpBundle } from "./bundle.ts";

/** Writes the files of a release into `folder`, with their checksums in `SHA256SUMS`. */
export async function buildRelease(folder: string, targets: Target[], assets: string[]): Promise<void> {
  mkdirSync(folder, { recursive: true });
  const sums = new Map<string, string>();
  const publish = (name: string, content: string | Uint8Array) => {
    writeFileSync(join(folder, name), content);
    sums.set(name, sha256(content));
  };
  for (const target of targets) {
    const built = join(folder, executableName(target));
    await compile(built, [...assets, ...nativeAssets(target.platform, target.arch)], target);
    const executable = readFileSync(built);
    rmSync(built);
    if (target.platform === "win32") publish(`inkwell-${target.name}.exe`, executable);
    else publish(`inkwell-${target.name}.gz`, Bun.gzipSync(executable));
    // Claude Desktop runs on macOS and Windows, but other programs read the format too.
    publish(`inkwell-${target.name}.mcpb`, mcpBundle(executable, target));
    console.error(`Built ${target.name}`);
  }
  publish("install.sh", readFileSync(join(import.meta.dirname, "../../install.sh")));
  publish("licences.txt", readAsset("licences.txt"));
  const address = process.env.INKWELL_RELEASE_URL?.replace(/\/$/, "");
  if (address) publish("server.json", registryListing(address, sums));
  writeFileSync(join(folder, "SHA256SUMS"), [...sums].map(([name, sum]) => `${sum}  ${name}\n`).join(""));
}

/** The registry wants each bundle's address and checksum, which only a release has. */
function registryListing(address: string, sums: Map<string, string>): string {
  const packages = [...sums]
    .filter(([name]) => name.endsWith(".mcpb"))
    .map(([name, fileSha256]) => ({
      registryType: "mcpb",
      identifier: `${address}/${name}`,
      fileSha256,
      transport: { type: "stdio" },
    }));
  const name = process.env.INKWELL_REGISTRY_NAME || listing.name;
  return `${JSON.stringify({ ...listing, name, version: VERSION, packages }, null, 2)}\n`;
}
