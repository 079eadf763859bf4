/** The model inside the executable (Apache-2.0). The build downloads exactly these bytes. */
export const BUNDLED_MODEL = {
  name: "Xenova/all-MiniLM-L6-v2",
  revision: "751bff37182d3f1213fa05d7196b954e230abad9",
  weights: {
    asset: "model/model.onnx",
    hubPath: "onnx/model_quantized.onnx",
    sha256: "afdb6f1a0e45b715d0bb9b11772f032c399babd23bfc31fed1c170afc848bdb1",
  },
  tokenizer: {
    asset: "model/tokenizer.json",
    hubPath: "tokenizer.json",
    sha256: "da0e79933b9ed51798a3ae27893d3c5fa4a201126cef75586296df9b4d2c62a0",
  },
  maxTokens: 256,
  calibration: { unrelated: 0.1, paraphrase: 0.85 },
} as const;
