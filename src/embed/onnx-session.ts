import { join } from "node:path";
import { Tensor } from "onnxruntime-common";
import { messageOf } from "../base/errors.ts";
import { folderWithAssets, readAsset } from "../runtime/assets.ts";
import { setNativeEnv } from "../runtime/native-env.ts";
import { BINDING, nativeAssets, ONNX_VERSION, WASM_ASSET } from "./onnx-assets.ts";

export interface OnnxSession {
  inputs: readonly string[];
  run(feeds: Record<string, Tensor>): Promise<Record<string, Tensor>>;
}

// The package's own loader cannot find its library from inside an executable, so this speaks to
// the binding directly. That API is internal: the version is pinned.
interface Binding {
  initOrtOnce(logLevel: number, tensor: typeof Tensor, isMainThread: boolean): void;
  InferenceSession: new () => {
    inputMetadata: { name: string }[];
    outputMetadata: { name: string }[];
    loadModel(buffer: ArrayBufferLike, offset: number, length: number, options: object): unknown;
    run(feeds: object, fetches: object, options: object): Record<string, Tensor>;
  };
}

const ERRORS_ONLY = 3;

/** The native runtime where it loads, else WebAssembly, which is about four times slower. */
export async function openSession(weights: Uint8Array): Promise<OnnxSession> {
  try {
    return await nativeSession(weights);
  } catch (nativeError) {
    return wasmSession(weights).catch((wasmError) => {
      throw new Error(`native: ${messageOf(nativeError)}; WebAssembly: ${messageOf(wasmError)}`);
    });
  }
}

async function nativeSession(weights: Uint8Array): Promise<OnnxSession> {
  const assets = nativeAssets(process.platform, process.arch);
  if (assets.length === 0 || process.env.INKWELL_ONNX_RUNTIME === "wasm") throw new Error("not used here");
  await setNativeEnv("ORT_DISABLE_TELEMETRY", "1");
  const module = { exports: {} as Binding };
  const folder = folderWithAssets(assets, `onnxruntime-${ONNX_VERSION}-${process.arch}`);
  process.dlopen(module, join(folder, BINDING));
  module.exports.initOrtOnce(ERRORS_ONLY, Tensor, false);
  const session = new module.exports.InferenceSession();
  const options = { intraOpNumThreads: 1, interOpNumThreads: 1, logSeverityLevel: ERRORS_ONLY };
  await session.loadModel(weights.buffer, weights.byteOffset, weights.byteLength, options);
  const fetches = Object.fromEntries(session.outputMetadata.map(({ name }) => [name, null]));
  return {
    inputs: session.inputMetadata.map(({ name }) => name),
    run: async (feeds) => session.run(feeds, fetches, {}),
  };
}

async function wasmSession(weights: Uint8Array): Promise<OnnxSession> {
  // In Deno's workers `location.origin` is "null", which the library tries to use as a base URL.
  if (globalThis.location?.origin === "null")
    Object.defineProperty(globalThis, "location", { value: undefined });
  const ort = await import("onnxruntime-web/wasm");
  ort.env.wasm.numThreads = 1;
  ort.env.wasm.wasmBinary = readAsset(WASM_ASSET);
  ort.env.logLevel = "error";
  const session = await ort.InferenceSession.create(weights);
  const own = (tensor: Tensor) => new ort.Tensor("int64", tensor.data as BigInt64Array, tensor.dims);
  return {
    inputs: session.inputNames,
    run: (feeds) =>
      session.run(Object.fromEntries(Object.entries(feeds).map(([name, tensor]) => [name, own(tensor)]))),
  };
}
