import manifest from "../../package.json" with { type: "json" };

export const ONNX_VERSION = manifest.dependencies["onnxruntime-common"];
export const WASM_ASSET = "npm/onnxruntime-web/dist/ort-wasm-simd-threaded.wasm";

// Only platforms whose library honours ORT_DISABLE_TELEMETRY; the rest use WebAssembly.
const NATIVE_LIBRARIES: Record<string, string> = {
  "linux/x64": "libonnxruntime.so.1",
  "linux/arm64": "libonnxruntime.so.1",
  "darwin/arm64": "libonnxruntime.1.dylib",
};

export const BINDING = "onnxruntime_binding.node";

export function nativeAssets(platform: string, arch: string): string[] {
  const library = NATIVE_LIBRARIES[`${platform}/${arch}`];
  const folder = `npm/onnxruntime-node/bin/napi-v6/${platform}/${arch}`;
  return library ? [`${folder}/${BINDING}`, `${folder}/${library}`] : [];
}
