// A checkout with notes and a running server, and the records of real conversations.
import { renameSync } from "node:fs";
import { parseJson } from "../../src/base/json.ts";
import { git, oldCheckout, quotesOf, type Subject } from "../history/subjects.ts";
import { Scene } from "../past/scene.ts";
import { scratchFolder } from "../support/measure.ts";

export interface Note {
  key: string;
  title: string;
  content: string;
  entry_type: string;
  cues: string[];
}

export interface Message {
  type: string;
  timestamp: string;
  sessionId: string;
  cwd: string;
  isMeta?: boolean;
  isSidechain?: boolean;
  isCompactSummary?: boolean;
  message?: { content: string | Block[] };
}

export interface Block {
  type: string;
  text?: string;
  id?: string;
  name?: string;
  input?: object;
  tool_use_id?: string;
  is_error?: boolean;
  content?: string | Block[];
}

/** Saves the notes as an agent would. */
export async function withNotes<N extends Note>(
  scene: Scene,
  notes: N[],
  evidenceOf?: (note: N) => object[],
) {
  const server = await scene.serve();
  for (const note of notes) {
    const { title, content, entry_type, cues } = note;
    await server.call("remember", {
      title,
      content,
      entry_type,
      cues,
      evidence: evidenceOf?.(note),
      force: true,
    });
  }
  const wholeIn = (text: string) =>
    notes
      .filter(({ content }) => content.split("\n").every((line) => text.includes(line.trim())))
      .map(({ key }) => key);
  return { scene, server, wholeIn };
}

/** At the commit that the notes were written on. Without `hasPast`, that is the only one. */
export function historyStore(subject: Subject, clones: string, hasPast = false) {
  const scene = new Scene(scratchFolder());
  renameSync(oldCheckout(subject, clones), scene.checkout);
  if (!hasPast) {
    const author = ["-c", "user.name=Bench", "-c", "user.email=bench@example.com"];
    git(
      scene.checkout,
      "reset",
      "-q",
      git(scene.checkout, ...author, "commit-tree", "-m", ".", "HEAD^{tree}").trim(),
    );
  }
  return withNotes(scene, subject.notes, (note) => quotesOf(note, scene.checkout));
}

export const messagesIn = (transcript: string) =>
  transcript.split("\n").flatMap((line) => parseJson<Message>(line) ?? []);

export const textIn = (content: string | Block[] = "") =>
  typeof content === "string" ? content : content.flatMap(({ text }) => text ?? []).join("\n");
