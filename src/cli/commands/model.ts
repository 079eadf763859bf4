import type { Command } from "../command.ts";

export const MODEL_COMMANDS: Command[] = [
  {
    name: "fetch-model",
    summary: "Download, unpack and try the model now, so that no later start has to",
    examples: ["fetch-model", "fetch-model --embedding-model minishlab/potion-multilingual-128M"],
    run: async (invocation) => (await import("../fetch-model.ts")).fetchModel(invocation),
  },
];
