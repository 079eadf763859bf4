import { readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { Tensor } from "onnxruntime-common";
import { ignoring, messageOf } from "../base/errors.ts";
import { folderWithAssets, readAsset } from "../runtime/assets.ts";
import { setNativeEnv } from "../runtime/native-env.ts";
import { BINDING, nativeAssets, ONNX_VERSION, WASM_ASSET } from "./onnx-assets.ts";

export interface OnnxSession {
  /** The integer type of each input, by name. */
  inputs: Record<string, "int32" | "int64">;
  outputs: readonly string[];
  run(feeds: Record<string, Tensor>, output: string): Promise<Tensor>;
  dispose(): void;
}

// The package's own loader cannot find its library from inside an executable, so this speaks to
// the binding directly. That API is internal: the version is pinned.
export interface Binding {
  initOrtOnce(logLevel: number, tensor: typeof Tensor, isMainThread: boolean): void;
  InferenceSession: new () => {
    inputMetadata: { name: string; type: number }[];
    outputMetadata: { name: string }[];
    dispose(): void;
    loadModel(path: string, options: object): unknown;
    loadModel(buffer: ArrayBufferLike, offset: number, length: number, options: object): unknown;
    run(feeds: object, fetches: object, options: object): Record<string, Tensor>;
  };
}

// Errors come back as exceptions; the library would also print them, in colour.
const FATAL_ONLY = 4;
const ONNX_INT32 = 6;

export function prefersNative(): boolean {
  return (
    nativeAssets(process.platform, process.arch).length > 0 && process.env.INKWELL_ONNX_RUNTIME !== "wasm"
  );
}

/** The native runtime where it loads, else WebAssembly, which is about four times slower. */
export async function openSession(
  model: string | Uint8Array,
  externalData: string[] = [],
): Promise<OnnxSession> {
  const binding = prefersNative() && (await loadBinding().catch(ignoring(NoNativeRuntime)));
  try {
    return await (binding ? nativeSession(binding, model) : wasmSession(model, externalData));
  } catch (error) {
    throw new Error(`ONNX Runtime cannot load it (${messageOf(error).trim()}); replace its files`);
  }
}

/** The library cannot be unpacked or loaded here, as under musl or with a `noexec` cache folder. */
export class NoNativeRuntime extends Error {}

export async function loadBinding(): Promise<Binding> {
  const module = { exports: {} as Binding };
  const assets = nativeAssets(process.platform, process.arch);
  try {
    await setNativeEnv("ORT_DISABLE_TELEMETRY", "1");
    const folder = folderWithAssets(assets, `onnxruntime-${ONNX_VERSION}-${process.arch}`);
    process.dlopen(module, join(folder, BINDING));
  } catch (error) {
    throw new NoNativeRuntime(messageOf(error), { cause: error });
  }
  module.exports.initOrtOnce(FATAL_ONLY, Tensor, false);
  return module.exports;
}

export async function nativeSession(
  binding: Binding,
  model: string | Uint8Array,
  more: object = {},
): Promise<OnnxSession> {
  const session = new binding.InferenceSession();
  const options = {
    intraOpNumThreads: 1,
    interOpNumThreads: 1,
    logSeverityLevel: FATAL_ONLY,
    // It would plan, and keep, a block of memory for each length of text.
    enableMemPattern: false,
    ...more,
  };
  if (typeof model === "string") await session.loadModel(model, options);
  else await session.loadModel(model.buffer, model.byteOffset, model.byteLength, options);
  return {
    inputs: Object.fromEntries(
      session.inputMetadata.map(({ name, type }) => [name, type === ONNX_INT32 ? "int32" : "int64"]),
    ),
    outputs: session.outputMetadata.map(({ name }) => name),
    run: async (feeds, output) => session.run(feeds, { [output]: null }, {})[output] as Tensor,
    dispose: () => session.dispose(),
  };
}

async function wasmSession(model: string | Uint8Array, externalData: string[]): Promise<OnnxSession> {
  // In Deno's workers `location.origin` is "null", which the library tries to use as a base URL.
  if (globalThis.location?.origin === "null")
    Object.defineProperty(globalThis, "location", { value: undefined });
  const ort = await import("onnxruntime-web/wasm");
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = readAsset(WASM_ASSET);
  ort.env.logLevel = "fatal";
  const session = await (typeof model === "string"
    ? ort.InferenceSession.create(readFileSync(model), {
        externalData: externalData.map((path) => ({ path, data: readFileSync(join(dirname(model), path)) })),
      })
    : ort.InferenceSession.create(model));
  return {
    inputs: Object.fromEntries(
      session.inputMetadata.map((input) => [
        input.name,
        input.isTensor && input.type === "int32" ? "int32" : "int64",
      ]),
    ),
    outputs: session.outputNames,
    async run(feeds, output) {
      const own = Object.entries(feeds).map(([name, { type, data, dims }]) => [
        name,
        new ort.Tensor(type, data, dims),
      ]);
      return (await session.run(Object.fromEntries(own), [output]))[output] as Tensor;
    },
    dispose: () => void session.release(),
  };
}
