import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { uuidFrom } from "../../src/base/hash.ts";
import { normalise } from "../../src/embed/embedder.ts";
import { OnnxEmbedder } from "../../src/embed/onnx-embedder.ts";
import { renderNew } from "../../src/entry/render.ts";
import { textsToEmbed } from "../../src/search/passages.ts";
import { quantise, type Vector } from "../../src/search/vector.ts";
import { VectorCache } from "../../src/search/vector-cache.ts";
import { seededRandom, wordSource } from "../../tests/harness/random.ts";
import type { RetrievalSet } from "../quality-sets.ts";

export interface Note {
  id: string;
  title: string;
  tags: string[];
  type: string;
  part_of?: string[];
  body: string;
}

/** Notes of 40 to 140 words; one in twenty is five times as long. */
export function makeNotes(count: number, seed = 1): Note[] {
  const [words, random] = [wordSource(seed), seededRandom(seed + 1)];
  return Array.from({ length: count }, (_, i) => {
    const sentences = Math.floor(4 + random() * 11) * (i % 20 === 19 ? 5 : 1);
    const body = Array.from({ length: sentences }, () => `${words(10)}.`).join(" ");
    return {
      id: uuidFrom(`note ${seed} ${i}`),
      title: words(6),
      tags: [`topic-${i % 50}`],
      type: "note",
      body,
    };
  });
}

/** A set's passages, as they are. */
export function notesOf({ corpus }: RetrievalSet): Note[] {
  return corpus.map(({ _id, title, text, conversation }) => ({
    id: uuidFrom(_id),
    title: title || _id,
    tags: [],
    // A type can be filtered by, and unlike a tag it is not searched.
    type: conversation ?? "note",
    body: text,
  }));
}

/** Any number of notes of about 100 words, each of four of a set's sentences drawn at random. */
export function recombinedNotes({ corpus }: RetrievalSet, count: number, seed = 1): Note[] {
  const random = seededRandom(seed);
  const sentences = corpus
    .flatMap(({ text }) => text.split(/(?<=\.) /))
    .filter(({ length }) => length > 60 && length < 250);
  const sentence = () => sentences[Math.floor(random() * sentences.length)] as string;
  return Array.from({ length: count }, (_, i) => ({
    id: uuidFrom(`note ${seed} ${i}`),
    title: `${sentence().split(" ").slice(0, 7).join(" ").trim()} ${seed}-${i}`,
    tags: [`topic-${i % 50}`],
    type: "note",
    body: Array.from({ length: 4 }, sentence).join(" "),
  }));
}

/** Queries of 3 to 10 neighbouring words, each from one of the notes. */
export function makeQueries(notes: Note[], count: number, seed = 1): string[] {
  const random = seededRandom(seed + 2);
  return Array.from({ length: count }, () => {
    const words = notes[Math.floor(random() * notes.length)]?.body.replaceAll(".", "").split(" ") ?? [];
    const start = Math.floor(random() * (words.length - 10));
    return words.slice(start, start + 3 + Math.floor(random() * 8)).join(" ");
  });
}

/** Writes the notes as Inkwell would have. */
export function writeNotes(entriesFolder: string, notes: Note[]): void {
  mkdirSync(entriesFolder, { recursive: true });
  for (const { body, ...fields } of notes) {
    writeFileSync(
      join(entriesFolder, `${fields.id}.md`),
      renderNew({ created: "2026-03-02T09:14:00Z", ...fields }, body),
    );
  }
}

/** Fills the vector cache with random vectors: they cost a search what real ones do, without the hour of embedding. */
export function cacheRandomVectors(dataPath: string, notes: Note[]): void {
  const cache = new VectorCache(join(dataPath, "index"), new OnnxEmbedder().id);
  const random = seededRandom(7);
  const vector = () => {
    const values = new Float32Array(384);
    for (let i = 0; i < values.length; i++) values[i] = random() - 0.5;
    return quantise(normalise(values));
  };
  cache.put(notes.flatMap((note) => textsToEmbed(note)).map((text): [string, Vector] => [text, vector()]));
  cache.close();
}
