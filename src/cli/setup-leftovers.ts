import type { Leftovers } from "../setup/leftovers.ts";
import { PLUGIN } from "../setup/plugin.ts";
import { powerShellLine, shellLine } from "../setup/shell.ts";
import { indent } from "./terminal.ts";

const KINDS = {
  memory: ["Your memory", "Deleting this folder loses its entries and their history for good"],
  cache: ["The cache", "It is made again when needed. To delete it"],
  key: ["The key of your own server", "To delete it"],
  program: ["The program", "To delete it"],
  package: ["The program", 'Uninstall this package, with "npm uninstall -g inkwell" if it is global'],
};

export function leftoversText({ clients, paths }: Leftovers): string {
  const lines = [
    ...clients.map(({ client, by }) =>
      by === "plugin"
        ? `${client} still has the plugin; uninstall ${PLUGIN} there.`
        : `${client} still starts Inkwell, and needs what follows.`,
    ),
    ...paths.map(({ kind, path, bytes }) => {
      const [what, how] = KINDS[kind];
      // The memory's folder may hold more of the user's, and a package has links elsewhere, so neither gets an `rm`.
      const isPathOnly = kind === "memory" || kind === "package";
      return `${what}, ${sizeText(bytes)}. ${how}:\n${indent(isPathOnly ? path : deletionOf(path))}`;
    }),
  ];
  return lines.length ? `Left behind:\n${indent(lines.join("\n"))}` : "";
}

const sizeText = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1000)} kB` : `${Math.round(bytes / 1e6)} MB`;

const deletionOf = (path: string) =>
  process.platform === "win32"
    ? powerShellLine(["Remove-Item", path]).concat(" -Recurse")
    : shellLine(["rm", "-r", path]);
