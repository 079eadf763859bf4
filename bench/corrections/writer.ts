// An agent's calls to one store: through one MCP server, or as a command each.
import { spawnSync } from "node:child_process";
import { StdioServer } from "../../tests/harness/server.ts";
import { scratchFolder } from "../support/measure.ts";

type Named = { id: string };

/** A refusal as a duplicate has no id, and names its candidates. */
export interface Reply {
  id?: string;
  may_replace?: Named[];
  candidates?: Named[];
  suggested_links?: Named[];
}

export interface Hit extends Named {
  newer?: Named;
  stale?: object;
}

export interface Setup {
  /** The executable and its flags. */
  command: string[];
  asCommands: boolean;
}

export type Writer = Awaited<ReturnType<typeof openWriter>>;

export async function openWriter({ command, asCommands }: Setup, root: string, data = scratchFolder()) {
  const [program = "", ...flags] = [...command, "--data-path", data];
  const env = { CLAUDE_PROJECT_DIR: root };
  const server = asCommands ? undefined : await StdioServer.start([program, ...flags], env);
  const call = async <T>(name: string, args: object): Promise<T> => {
    if (server) {
      const { content: [part] = [] } = await server.request("tools/call", { name, arguments: args });
      return JSON.parse(part?.text ?? "");
    }
    const words = Object.entries(args).flatMap(([key, value]) =>
      [value ?? []]
        .flat()
        .map((one) => `--${key.replaceAll("_", "-")}=${typeof one === "object" ? JSON.stringify(one) : one}`),
    );
    const { stdout, stderr } = spawnSync(program, [name, ...words, ...flags, "--json"], {
      cwd: root,
      env: { ...process.env, ...env },
      encoding: "utf8",
    });
    return JSON.parse(stdout || stderr);
  };
  return {
    call,
    async remember(args: object): Promise<Reply> {
      const reply = await call<Reply>("remember", args);
      if (!reply.id && !reply.candidates) throw new Error(JSON.stringify(reply));
      return reply;
    },
    close: async () => server?.close(),
  };
}
