import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { dirname } from "node:path";
import { messageOf } from "../src/base/errors.ts";
import { sha256 } from "../src/base/hash.ts";
import { BUNDLED_MODEL } from "../src/embed/bundled-model.ts";
import { sourcePathOf } from "../src/runtime/assets.ts";

/** Downloads the bundled model into `.assets/` unless it is there, and returns its asset names. */
export async function fetchModel(): Promise<string[]> {
  const hub = (process.env.HF_ENDPOINT || "https://huggingface.co").replace(/\/$/, "");
  const files = [BUNDLED_MODEL.weights, BUNDLED_MODEL.tokenizer];
  for (const file of files) {
    const path = sourcePathOf(file.asset);
    if (existsSync(path) && sha256(readFileSync(path)) === file.sha256) continue;
    const url = `${hub}/${BUNDLED_MODEL.name}/resolve/${BUNDLED_MODEL.revision}/${file.hubPath}`;
    console.error(`Downloading ${url}`);
    const bytes = await download(url);
    if (sha256(bytes) !== file.sha256) {
      throw new Error(`${url} does not have the expected SHA-256; check HF_ENDPOINT and any proxy.`);
    }
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(`${path}.part`, bytes);
    renameSync(`${path}.part`, path);
  }
  return files.map((file) => file.asset);
}

async function download(url: string, triesLeft = 3): Promise<Uint8Array> {
  try {
    const response = await fetch(url, { signal: AbortSignal.timeout(300_000) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return new Uint8Array(await response.arrayBuffer());
  } catch (error) {
    if (triesLeft > 1) return download(url, triesLeft - 1);
    throw new Error(`Could not download ${url} (${messageOf(error)}); check the network or set HF_ENDPOINT.`);
  }
}
