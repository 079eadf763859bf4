/** Sets a variable where C's `getenv` sees it. Bun's `process.env` is only a copy. */
export async function setNativeEnv(name: string, value: string): Promise<void> {
  if (typeof Bun === "undefined") {
    (globalThis as unknown as { Deno: { env: Map<string, string> } }).Deno.env.set(name, value);
    return;
  }
  const { dlopen } = await import("bun:ffi");
  const libc = dlopen(process.platform === "darwin" ? "libSystem.B.dylib" : "libc.so.6", {
    setenv: { args: ["ptr", "ptr", "i32"], returns: "i32" },
  });
  if (libc.symbols.setenv(Buffer.from(`${name}\0`), Buffer.from(`${value}\0`), 1) !== 0) {
    throw new Error(`setenv ${name} failed`);
  }
}
