import { homedir, hostname } from "node:os";
import { InkwellError, invalid } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { isObject } from "../base/json.ts";
import { clip } from "../base/text.ts";
import type { CurrentProject } from "../git/repository.ts";
import type { Checkouts } from "../knowledge/doubts/index.ts";
import { type Caller, insideCheckout } from "../knowledge/projects/index.ts";
import { evidenceList, withScreened } from "../operations/evidence.ts";
import { findOperation } from "../operations/index.ts";
import { CHECKOUT_HEADER, type Question, WORKTREE_HEADER } from "../operations/relay.ts";
import type { ResultFor, Service, Tool } from "../operations/service.ts";
import { answerQuestion } from "./code-checks.ts";
import { ask, ownServerOf, type Remote } from "./connection.ts";
import { askOverMcp, callWithProgress } from "./mcp.ts";

const LONG_TIMEOUT_MS = 240_000;
/** Shorter than any MCP client's startup timeout. */
const TOOLS_TIMEOUT_MS = 8000;

/** The operations of another Inkwell server. `timeoutMs` overrides the timeout of every call. */
export function remoteService(remote: Remote, checkouts: Checkouts, timeoutMs?: number): Service {
  return {
    async tools() {
      const request = { timeoutMs: timeoutMs ?? TOOLS_TIMEOUT_MS, onlyReads: true };
      return (await askOverMcp<{ tools: Tool[] }>(remote, "tools/list", {}, request)).tools;
    },
    async call<Name extends string>(name: Name, args: unknown, caller: Caller) {
      // /api/entries is a route, but not an operation.
      if (!/^[a-z_]+$/.test(name) || name === "entries")
        throw new InkwellError(
          "not_found",
          `There is no operation "${clip(name, 60)}"; use one of the tools.`,
        );
      if (String((args as { private?: unknown } | undefined)?.private) === "true" && !ownServerOf(remote))
        throw invalid(
          "With --url every entry goes to that server; leave out private, or store it without --url.",
        );
      if (name === "rebuild" && caller.progress) {
        const request = { headers: headersOf(caller), timeoutMs: timeoutMs ?? LONG_TIMEOUT_MS };
        return callWithProgress<ResultFor<Name>>(remote, { name, arguments: args }, caller.progress, request);
      }
      const [operation, checker] = [findOperation(name), checkouts.checkerFor(caller)];
      const checkout = ownServerOf(remote) ? caller.project?.checkout : undefined;
      const place = checkout && { [WORKTREE_HEADER]: encodeURIComponent(checkout) };
      const send = (more?: object) =>
        ask<ResultFor<Name> & { code_question?: Question }>(remote, {
          path: `/api/${name}`,
          body: { ...withPortableResource(args ?? {}, caller.project), ...more },
          headers: { ...headersOf(caller), ...(place || {}), ...(checker && { [CHECKOUT_HEADER]: "true" }) },
          timeoutMs: timeoutMs ?? (operation?.isSlow ? LONG_TIMEOUT_MS : undefined),
          onlyReads: operation?.effect === "reads",
        });
      const exchange = async (changes?: object) => {
        const first = await send(changes);
        if (!first.code_question || !checker) return first;
        const { answer, complete } = await answerQuestion(
          first.code_question,
          checker,
          operation?.effect === "writes",
        );
        const result = await send({ ...changes, code_answer: answer });
        await complete(result, !caller.staysInProject);
        return result;
      };
      const given = isObject(args) && args.evidence ? evidenceList("").check.parse(args.evidence) : undefined;
      return given ? withScreened(given, checker, (evidence) => exchange({ evidence })) : exchange();
    },
    close: () => checkouts.close(),
  };
}

function headersOf({ name, project, hidesQueries, staysInProject }: Caller): Record<string, string> {
  const encode = (text: string) => encodeURI(text.toWellFormed());
  return {
    "inkwell-machine": shortHash(`${hostname()} ${homedir()}`),
    ...(name && { "inkwell-client": encode(name) }),
    ...(hidesQueries && { "inkwell-hide-queries": "true" }),
    ...(staysInProject && { "inkwell-stay-in-project": "true" }),
    ...(project && { "inkwell-project": encode(nameOf(project)) }),
  };
}

/** The server recognises a repository by the dot in its host, so mark a dotless host with git://. */
function nameOf({ name, mainCheckout }: CurrentProject): string {
  return mainCheckout && /^[^./\\]+\//.test(name) ? `git://${name}` : name;
}

/** Makes a `resource` path relative to the checkout, as a local store would; the server cannot see it. */
function withPortableResource(args: object, project: CurrentProject | undefined): object {
  const given = args as Record<string, unknown>;
  const isFile = typeof given.resource === "string" && given.resource && given.entry_type !== "hub";
  const resource = isFile && insideCheckout(given.resource as string, project);
  return resource ? { ...args, resource } : args;
}
