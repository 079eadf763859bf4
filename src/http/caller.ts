import type { Context } from "hono";
import { invalid } from "../base/errors.ts";
import { LIMITS, tooLarge } from "../base/limits.ts";
import { clip, collapse, percentDecoded } from "../base/text.ts";
import { isTooOld, VERSION } from "../base/version.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import type { Env } from "./env.ts";

/** The project has no checkout path, so a remote caller can never make the server open its own files. */
export function callerOf(c: Context<Env>): Caller {
  const project = headerText(c, "inkwell-project");
  if (project.length > LIMITS.titleCharacters)
    throw tooLarge("Inkwell-Project", "500 characters", "send the project's name or its repository");
  // Before protocol 2026-07-28 the client's name is only in the handshake, so fall back to User-Agent.
  const agent = /^[\w.-]+/.exec(c.req.header("user-agent") ?? "")?.[0];
  const name = headerText(c, "inkwell-client") || (agent === "Mozilla" ? "browser" : agent);
  const hidesQueries = c.req.header("inkwell-hide-queries") === "true";
  const staysInProject = c.req.header("inkwell-stay-in-project") === "true";
  const isOwner = name === "dashboard" && c.get("access")?.role === "open";
  return {
    machine: isOwner ? undefined : headerText(c, "inkwell-machine") || c.env.peer(),
    staysInProject,
    name: name && clip(name, 100),
    project: project ? { name: project } : undefined,
    hidesQueries,
    lacksTools: name === "dashboard",
  };
}

/** Only Inkwell's own client is held to a version. Any other program uses the documented API. */
export function refuseOldClient(c: Context<Env>): void {
  const version = /^inkwell\/(\d+\.\d+\.\d+\S*)$/.exec(c.req.header("user-agent") ?? "")?.[1];
  if (version && isTooOld(version))
    throw invalid(
      `This Inkwell is version ${version}, too old for the server's ${VERSION}; upgrade it, and restart your agent.`,
    );
}

/** Text beyond ASCII may come percent-encoded or as raw UTF-8. */
function headerText(c: Context<Env>, name: string): string {
  const raw = c.req.header(name);
  if (!raw) return "";
  const utf8 = Buffer.from(raw, "latin1").toString();
  const text = utf8.includes("\ufffd") || /[^\0-\xff]/.test(raw) ? raw : utf8;
  return collapse(percentDecoded(text).replace(/\p{Cc}/gu, " "));
}
