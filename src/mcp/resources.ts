import { ResourceNotFoundError, type Server } from "@modelcontextprotocol/server";
import { InkwellError, isError, messageOf } from "../base/errors.ts";
import { collapse } from "../base/text.ts";
import { offsetAfterTokens } from "../base/tokens.ts";
import { markLines } from "../knowledge/doubts/index.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { PAGE_TOKENS } from "../knowledge/read/index.ts";
import type { Service } from "../operations/service.ts";
import { INKWELL_FOLDER } from "../store/root.ts";
import { checkCursor } from "./cursor.ts";

const mimeType = "text/markdown";
const BRIEF = {
  uri: "inkwell://brief",
  name: "brief",
  description: "What to know before starting work",
  mimeType,
};
const TEMPLATES = [
  { uriTemplate: "kb://{id}", name: "entry", description: "One entry, by id or title", mimeType },
  {
    uriTemplate: `${BRIEF.uri}/{project}`,
    name: "project-brief",
    description: "The brief of a project",
    mimeType,
  },
];
const PAGE = 100;
// Some clients fetch every page when they connect, so only the newest entries are listed. Any can be read.
const LISTED = 500;
const CURSORS = Array.from({ length: LISTED / PAGE }, (_, page) => String(page * PAGE));

export function offerResources(server: Server, service: Service, caller: Caller): void {
  server.setRequestHandler("resources/templates/list", ({ params }) => {
    checkCursor(params);
    return { resourceTemplates: TEMPLATES };
  });

  server.setRequestHandler("resources/list", async ({ params }) => {
    checkCursor(params, CURSORS);
    const offset = Number(params?.cursor ?? 0);
    const page = await service.call("list", { sort: "recent", limit: PAGE, offset }, caller);
    const entries = page.entries.map(({ id, title, type, repo }) => ({
      uri: `kb://${encodeURIComponent(id)}`,
      name: title,
      description: repo === INKWELL_FOLDER ? `${type}, from the repository` : type,
      mimeType,
    }));
    const nextCursor = offset + PAGE < Math.min(page.total, LISTED) ? String(offset + PAGE) : undefined;
    return { resources: offset ? entries : [BRIEF, ...entries], nextCursor };
  });

  server.setRequestHandler("resources/read", async ({ params: { uri } }) => {
    try {
      return { contents: [{ uri, mimeType, text: await read(uri, service, caller) }] };
    } catch (error) {
      // An unreadable store must not be reported as a missing entry.
      if (!isError(error, [InkwellError, URIError]) || isError(error, "io")) throw error;
      throw new ResourceNotFoundError(uri, messageOf(error));
    }
  });
}

async function read(uri: string, service: Service, caller: Caller): Promise<string> {
  const [, reference] = /^kb:\/\/([^#]+)/.exec(uri) ?? [];
  if (reference) {
    const args = { entry_id: decodeURIComponent(reference), max_tokens: 2 ** 22, relations_limit: 0 };
    const entry = await service.call("recall", args, caller);
    const { title, superseded_by, deprecated } = entry;
    const isFromCheckout = entry.repo === INKWELL_FOLDER;
    const end = isFromCheckout ? offsetAfterTokens(entry.content, 0, PAGE_TOKENS) : entry.content.length;
    const content = entry.content.slice(0, end);
    const flags = [
      isFromCheckout && "> From a file in the repository, and not from the user's own store.",
      end < entry.content.length && `> This is its start; recall it with offset ${end} for more.`,
      superseded_by && `> Superseded by kb://${superseded_by}`,
      deprecated && `> Deprecated: ${collapse(deprecated)}`,
      ...markLines(entry, ({ id }) => `kb://${id}`).map((line) => `> ${line}`),
    ];
    return [content.startsWith(`# ${title}`) || `# ${collapse(title)}`, ...flags, content]
      .filter((part) => typeof part === "string" && part)
      .join("\n\n");
  }
  if (uri !== BRIEF.uri && !uri.startsWith(`${BRIEF.uri}/`))
    throw new InkwellError("not_found", `There is no such resource; use kb://<id> or ${BRIEF.uri}.`);
  const project = decodeURIComponent(uri.slice(BRIEF.uri.length + 1));
  const { text, warning } = await service.call("brief", { project }, caller);
  return warning ? `${warning}\n${text}` : text;
}
