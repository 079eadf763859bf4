import {
  closeSync,
  existsSync,
  fsyncSync,
  mkdirSync,
  mkdtempSync,
  openSync,
  readFileSync,
  writeFileSync,
} from "node:fs";
import { join } from "node:path";
import { ignoring, isSystemError, messageOf } from "../base/errors.ts";
import { removePath, renamePath } from "../base/held-files.ts";
import { isCompiled, readAsset, userCacheFolder } from "../runtime/assets.ts";
import { BUNDLED_MODEL } from "./bundled-model.ts";
import type { Model } from "./model-spec.ts";
import { ONNX_VERSION } from "./onnx-assets.ts";
import { transformer } from "./onnx-model.ts";
import {
  type Binding,
  loadBinding,
  NoNativeRuntime,
  nativeSession,
  type OnnxSession,
  openSession,
  prefersNative,
} from "./onnx-session.ts";
import { packTokenizer, parseTokenizer, type Tokenizer, unpackTokenizer } from "./tokenizer.ts";

const GRAPH = "graph.onnx";
const WEIGHTS = "weights.bin";
const TOKENIZER = "tokenizer.txt";

/** The prepared copy could not be written, or is damaged. ONNX Runtime's own errors have no codes. */
class UnusableCopy extends Error {}

const tokenizerJson = () => readAsset(BUNDLED_MODEL.tokenizer.asset).toString();

const preparedFolder = () =>
  join(
    userCacheFolder(),
    `model-${BUNDLED_MODEL.weights.sha256.slice(0, 16)}-${ONNX_VERSION}-${process.arch}`,
  );

export async function loadBundledModel(): Promise<Model> {
  const isUnavailable = [NoNativeRuntime, UnusableCopy, isSystemError];
  const prepared = prefersNative() ? await openPrepared().catch(ignoring(isUnavailable)) : undefined;
  const [session, tokenizer] = prepared ?? [
    await openSession(readAsset(BUNDLED_MODEL.weights.asset)),
    parseTokenizer(tokenizerJson()),
  ];
  return transformer(session, tokenizer, {
    maxTokens: BUNDLED_MODEL.maxTokens,
    prefixes: { query: "", document: "" },
    lowerCase: false,
    pooling: ["mean"],
    poolsPrefix: true,
    layers: [],
  });
}

/**
 * Saves the optimised graph, with its weights in a file of their own. The runtime maps such a
 * file instead of copying it, and need not optimise at every start. The vectors are the same.
 */
export async function prepareBundledModel(binding?: Binding): Promise<void> {
  const folder = preparedFolder();
  if (!prefersNative() || existsSync(folder)) return;
  mkdirSync(userCacheFolder(), { recursive: true, mode: 0o700 });
  const draft = mkdtempSync(`${folder}.`);
  try {
    const session = await nativeSession(
      binding ?? (await loadBinding()),
      readAsset(BUNDLED_MODEL.weights.asset),
      {
        // The next level, "all", would make the saved graph specific to this processor.
        graphOptimizationLevel: "extended",
        optimizedModelFilePath: join(draft, GRAPH),
        extra: { session: { optimized_model_external_initializers_file_name: WEIGHTS } },
      },
    );
    session.dispose();
    writeFileSync(join(draft, TOKENIZER), packTokenizer(tokenizerJson()));
    for (const name of [GRAPH, WEIGHTS, TOKENIZER]) {
      const file = openSync(join(draft, name), "r+");
      fsyncSync(file);
      closeSync(file);
    }
    renamePath(draft, folder);
  } catch (error) {
    // Another process may have been quicker.
    if (!existsSync(folder)) throw error;
  } finally {
    removePath(draft, { recursive: true, force: true });
  }
}

async function openPrepared(): Promise<[OnnxSession, Tokenizer]> {
  const folder = preparedFolder();
  if (isCompiled && !existsSync(folder)) await prepareInChild();
  const binding = await loadBinding();
  try {
    await prepareBundledModel(binding);
    const tokenizer = unpackTokenizer(readFileSync(join(folder, TOKENIZER), "utf8"));
    return [
      await nativeSession(binding, join(folder, GRAPH), { graphOptimizationLevel: "disabled" }),
      tokenizer,
    ];
  } catch (error) {
    removePath(folder, { recursive: true, force: true });
    throw new UnusableCopy(messageOf(error), { cause: error });
  }
}

/** Unpacking and optimising take about 200 MB, which only the end of a process gives back. */
async function prepareInChild(): Promise<void> {
  const { spawnSync } = await import("node:child_process");
  const env = Object.entries(process.env).filter(([name]) => !/^(?:INKWELL|ENGRAM)_/.test(name));
  spawnSync(process.execPath, ["fetch-model", "--embedding-provider", "local"], {
    env: Object.fromEntries(env),
    stdio: "ignore",
  });
}
