import { zipSync } from "fflate";
import manifest from "../../package.json" with { type: "json" };
import { OPERATIONS } from "../../src/operations/index.ts";
import { readAsset } from "../../src/runtime/assets.ts";
import { executableName, type Target } from "../targets.ts";

// A zip keeps a Unix file's mode in the upper half of its attributes.
const EXECUTABLE = { os: 3, attrs: 0o100755 * 2 ** 16, level: 3 } as const;

/** An `.mcpb` bundle, which Claude Desktop installs with one click. */
export function mcpBundle(executable: Uint8Array, target: Target): Uint8Array {
  const entry = `server/${executableName(target)}`;
  const described = {
    manifest_version: "0.3",
    name: manifest.name,
    display_name: "Inkwell",
    version: manifest.version,
    description: manifest.description,
    author: { name: "The Inkwell maintainers" },
    license: manifest.license,
    server: {
      type: "binary",
      entry_point: entry,
      mcp_config: {
        command: `\${__dirname}/${entry}`,
        args: [],
        env: { INKWELL_DATA_PATH: `\${user_config.data_path}` },
      },
    },
    tools: OPERATIONS.filter(({ description, isOffered }) => description && !isOffered).map(
      ({ name, summary }) => ({ name, description: summary }),
    ),
    user_config: {
      data_path: {
        type: "directory",
        title: "Memory folder",
        description: "Where the entries are kept",
        default: "~/.inkwell/knowledge",
      },
    },
    compatibility: { platforms: [target.platform] },
  };
  return zipSync({
    "manifest.json": Buffer.from(JSON.stringify(described, null, 2)),
    "licences.txt": readAsset("licences.txt"),
    [entry]: [executable, EXECUTABLE],
  });
}
