import { Tokenizer } from "@huggingface/tokenizers";
import { Tensor } from "onnxruntime-common";
import { readAsset } from "../runtime/assets.ts";
import { BUNDLED_MODEL } from "./bundled-model.ts";
import { normalise } from "./embedder.ts";
import { openSession } from "./onnx-session.ts";

// More text than this cannot fit the model, so it is not worth tokenizing.
const CHARACTERS_PER_TOKEN = 8;

/** Loads the model, and returns the function that embeds one text. Batches are no faster, and change the vectors. */
export async function loadModel(): Promise<(text: string) => Promise<Float32Array>> {
  const { maxTokens } = BUNDLED_MODEL;
  const tokenizer = new Tokenizer(JSON.parse(readAsset(BUNDLED_MODEL.tokenizer.asset).toString()), {});
  const session = await openSession(readAsset(BUNDLED_MODEL.weights.asset));

  return async (text) => {
    const { ids } = tokenizer.encode(text.slice(0, maxTokens * CHARACTERS_PER_TOKEN));
    // The tokenizer does not truncate, and the closing token has to stay.
    if (ids.length > maxTokens) ids.splice(maxTokens - 1, ids.length - maxTokens);
    const columns: Record<string, BigInt64Array> = {
      input_ids: BigInt64Array.from(ids, BigInt),
      attention_mask: new BigInt64Array(ids.length).fill(1n),
    };
    const feeds = session.inputs.map((name) => [
      name,
      new Tensor("int64", columns[name] ?? new BigInt64Array(ids.length), [1, ids.length]),
    ]);
    const [hidden] = Object.values(await session.run(Object.fromEntries(feeds)));
    return meanOfRows(hidden?.data as Float32Array, ids.length);
  };
}

function meanOfRows(matrix: Float32Array, rows: number): Float32Array {
  const sum = new Float32Array(matrix.length / rows);
  for (let start = 0; start < matrix.length; start += sum.length) {
    for (let i = 0; i < sum.length; i++) sum[i] = (sum[i] as number) + (matrix[start + i] as number);
  }
  return normalise(sum);
}
