import { stemmer } from "@orama/stemmers/english";
import { words } from "../base/text.ts";

/** Turns text into index terms. */
export class Analyser {
  readonly #stems = new Map<string, string>();

  terms(text: string): string[] {
    return words(text).map((word) => this.#stems.get(word) ?? this.#stem(word));
  }

  #stem(word: string): string {
    const stem = word.length > 40 ? word : stemmer(word);
    this.#stems.set(word, stem);
    return stem;
  }
}
