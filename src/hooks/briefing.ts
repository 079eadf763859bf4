// What one agent has been told unasked. Subagents share the conversation's id but not its context, and compaction
// empties a context, so each of those has its own notes and its own budget.
import { shortHash } from "../base/hash.ts";
import { countTokens } from "../base/tokens.ts";
import { type Hook, textOf } from "./hook.ts";
import { type Note, quotedNotes } from "./quote.ts";

/** Once half of it is spent, only close matches come. */
const BUDGET_TOKENS = 3000;
const HOOK_TOKENS = 1000;

const HOW_TO_ANSWER = "If one is of no use here, say so with review and the verdict unhelpful.";
const LAST_WORD =
  "Inkwell brings no more notes by itself in this conversation, so search it when you need one.";

const compactedMark = ({ input }: Hook) => `compacted ${textOf(input.agent_id)}`;

/** Compaction drops the quoted notes from the agent's context, so each may be shown again. */
export function forgetShown(hook: Hook): void {
  hook.conversation?.add(compactedMark(hook));
}

export class Briefing {
  readonly #hook: Hook;
  readonly #context: string;

  constructor(hook: Hook) {
    this.#hook = hook;
    this.#context = `${textOf(hook.input.agent_id)} ${hook.conversation?.count(compactedMark(hook))}`;
  }

  get isSpent(): boolean {
    return this.#spent >= BUDGET_TOKENS;
  }

  /** What `relevant` must know of the conversation. */
  get request() {
    const spent = this.#spent;
    return {
      shown: this.#hook.conversation?.allAfter(this.#shownPrefix),
      task: this.#hook.conversation?.lastAfter("task "),
      only_close: spent >= BUDGET_TOKENS / 2,
      max_tokens: Math.max(1, Math.min(HOOK_TOKENS, BUDGET_TOKENS - spent)),
    };
  }

  keepTask(task: string | undefined): void {
    if (task) this.#hook.conversation?.add(`task ${task}`);
  }

  /** True only the first time in this context, even among concurrent hooks. */
  claim(what: string): boolean {
    return this.#hook.conversation?.claim(`once ${this.#context} ${what}`) ?? true;
  }

  /** Returns those that were not marked before. */
  markShown(notes: Note[]): Note[] {
    // Another passage of a long entry may bear on something later.
    const markOf = ({ id, text, complete }: Note) => (complete ? id : `${id} ${shortHash(text)}`);
    return notes.filter((note) => this.#hook.conversation?.claim(this.#shownPrefix + markOf(note)) ?? true);
  }

  /** Quotes those of the notes that the agent has yet to see. */
  give(lead: string, notes: Note[]): string | undefined {
    const unseen = this.markShown(notes);
    if (unseen.length === 0) return undefined;
    this.#hook.memory.deliver(unseen);
    return this.spend(quotedNotes(this.claim("how to answer") ? `${lead} ${HOW_TO_ANSWER}` : lead, unseen));
  }

  /** Counts the text against the budget. The agent must not take the silence after that for a lack of notes. */
  spend(text: string): string {
    this.#hook.conversation?.add(`spent ${this.#context} ${countTokens(text)}`);
    return this.isSpent ? `${LAST_WORD} ${text}` : text;
  }

  get #spent(): number {
    const amounts = this.#hook.conversation?.allAfter(`spent ${this.#context} `) ?? [];
    return amounts.reduce((sum, tokens) => sum + Number(tokens), 0);
  }

  /** What may not have arrived can come again by another way. */
  get #shownPrefix(): string {
    return `${this.#hook.input.may_be_dropped ? "offered" : "shown"} ${this.#context} `;
  }
}
