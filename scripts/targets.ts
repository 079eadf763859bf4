export interface Target {
  /** As in the release's file names. */
  name: string;
  platform: NodeJS.Platform;
  arch: string;
  bun: Bun.Build.CompileTarget;
}

export const TARGETS: Target[] = [
  { name: "linux-x64", platform: "linux", arch: "x64", bun: "bun-linux-x64" },
  { name: "linux-arm64", platform: "linux", arch: "arm64", bun: "bun-linux-arm64" },
  { name: "darwin-arm64", platform: "darwin", arch: "arm64", bun: "bun-darwin-arm64" },
  { name: "darwin-x64", platform: "darwin", arch: "x64", bun: "bun-darwin-x64" },
  { name: "windows-x64", platform: "win32", arch: "x64", bun: "bun-windows-x64" },
];

export function targetNamed(name: string): Target {
  const target = TARGETS.find((known) => known.name === name);
  if (!target)
    throw new Error(
      `There is no target "${name}"; pass one of ${TARGETS.map((known) => known.name).join(", ")}.`,
    );
  return target;
}

export function executableName({ platform }: Pick<Target, "platform">): string {
  return platform === "win32" ? "inkwell.exe" : "inkwell";
}
