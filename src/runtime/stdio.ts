// Under Bun, the first use of `process.stdin` or `process.stdout` loads Node's streams, which takes
// as long as starting the process.

export async function readStdin(): Promise<string> {
  return typeof Bun === "undefined"
    ? (await import("node:stream/consumers")).text(process.stdin)
    : Bun.stdin.text();
}

export function writeStdout(text: string): Promise<unknown> {
  return typeof Bun === "undefined"
    ? new Promise((resolve) => process.stdout.write(text, resolve))
    : Bun.write(Bun.stdout, text);
}
