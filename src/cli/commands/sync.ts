import { invalid } from "../../base/errors.ts";
import { type Command, isOn } from "../command.ts";

/** Adds `--adopt` to the sync command. The MCP tool lacks it: only a person may share private entries. */
export function withAdopt(command: Command): Command {
  return {
    ...command,
    options: {
      ...command.options,
      adopt: { help: "First move local entries to where the routes say, after listing them" },
    },
    examples: [...command.examples, "sync --adopt --sync-repo ~/team-memory"],
    async run(invocation) {
      const { syncRepo, syncConfig, url } = invocation.settings;
      const adopts = isOn(invocation, "adopt");
      if (url && adopts) throw invalid("--adopt moves files; run it on the server, without --url.");
      if (!url && !syncRepo && !syncConfig)
        throw invalid("Sync is not set up; pass --sync-repo or --sync-config.");
      return adopts ? (await import("../adopt.ts")).runAdopt(invocation) : command.run(invocation);
    },
  };
}
