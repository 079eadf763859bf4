import type { Progress } from "../base/async.ts";
import { toolError } from "../base/errors.ts";
import { isoSecond } from "../base/time.ts";
import { countTokens } from "../base/tokens.ts";
import { subjectsOf } from "../search/query/subjects.ts";
import type { Match, SearchRequest } from "../search/request.ts";
import { cacheFolderOf, sweepCaches } from "./cache.ts";
import { Choices } from "./choices.ts";
import { type Excerpt, excerptsOf } from "./excerpts.ts";
import type { Item, TurnItem } from "./items.ts";
import { holds, type Matter, matterOf, mattersIn, sequelIn, sequelQuery } from "./matters.ts";
import { type Moment, momentOf, worthReading } from "./moments.ts";
import type { Repository } from "./repository.ts";
import type { IndexOptions } from "./search-index.ts";
import { bothEnds } from "./shorten.ts";
import { Timeline } from "./timeline.ts";
import { SPEAKERS } from "./turns.ts";

export interface PastOptions extends IndexOptions {
  dataPath: string;
}

export interface PastQuery extends Pick<SearchRequest, "query"> {
  /** Without one, the query is a prompt, and scores are its relevance. */
  mode?: SearchRequest["mode"];
  /** The id of the conversation under way, which would only echo the question. */
  except?: string;
  /** Only what was said between these times. */
  from?: number;
  to?: number;
  waitMs?: number;
}

export interface PastAnswer {
  match: Match;
  best: number;
  excerpts(most: number, tokens: number): Promise<Excerpt[]>;
}

/** Several hits are often of one matter. */
const RANKED = 10;
/** An earlier "yes please" is very like a later one, and tells nothing. */
const TELLING_CHARACTERS = 60;
const SEQUELS = 5;
const MOST_MATTERS = 3;
/** `recall` gives so many turns before a ref's, and after it. */
const AROUND = { before: 3, after: 16 };
/** Earlier turns are shortened, so that a small budget still reaches the one asked for. */
const LONGEST_BEFORE = 600;

/** A repository's past: its commit messages and, with the user's consent, its conversations. */
export class Past {
  readonly repository: Repository;
  readonly timeline: Timeline;
  readonly choices: Choices;
  readonly #dataPath: string;
  readonly #worthReading = new WeakMap<object, Item[]>();

  constructor(repository: Repository, { dataPath, ...options }: PastOptions) {
    this.repository = repository;
    this.choices = new Choices(dataPath);
    this.#dataPath = dataPath;
    this.timeline = new Timeline(repository, cacheFolderOf(dataPath, repository), this.choices, options);
  }

  /** Has the index ready before the first question. */
  async warmUp(): Promise<void> {
    sweepCaches(this.#dataPath, cacheFolderOf(this.#dataPath, this.repository));
    await this.timeline.index();
  }

  async embedAll(progress?: Progress): Promise<void> {
    await (await this.timeline.index())?.engine.embedAll(progress);
  }

  async search({
    query,
    mode,
    except,
    from = -Infinity,
    to = Infinity,
    waitMs,
  }: PastQuery): Promise<PastAnswer> {
    const index = await this.timeline.index(waitMs);
    if (!index?.documents.size) return { match: "none", best: 0, excerpts: async () => [] };
    const { engine, documents } = index;
    const underWay = except
      ? this.timeline.conversations.all.filter(({ session }) => session === except)
      : [];
    const echoes = new Set(underWay.flatMap(({ turns }) => turns.map(({ ref }) => ref)));
    const where = (test: (item: Item) => boolean) => (ref: string) => {
      const item = documents.get(ref);
      return item !== undefined && item.time >= from && item.time <= to && !echoes.has(ref) && test(item);
    };
    const ranking = await (mode
      ? engine.search({ query, mode, limit: RANKED, accepts: where(() => true) })
      : engine.rate(
          subjectsOf(query),
          where(({ body }) => body.length >= TELLING_CHARACTERS),
        ));

    const sequelOf = async (matter: Matter) => {
      const revert = matter.item.kind === "commit" && documents.get(matter.item.revertedBy ?? "");
      if (revert) return matterOf(revert, ranking, true);
      if (ranking.hasExclusion) return undefined;
      const { query, isLater } = sequelQuery(matter);
      return sequelIn(
        await engine.search({ query, mode: "keyword", limit: SEQUELS, accepts: where(isLater) }),
        documents,
      );
    };
    const excerpts: PastAnswer["excerpts"] = async (most, tokens) => {
      const [best, ...others] = mattersIn(ranking, documents, MOST_MATTERS);
      if (!best) return [];
      const sequel = await sequelOf(best);
      const rest = others.filter(({ item }) => !sequel || !holds(sequel, item));
      return excerptsOf([sequel ?? [], best, rest].flat().slice(0, MOST_MATTERS), most, tokens);
    };
    return { match: ranking.match, best: ranking.hits[0]?.score ?? 0, excerpts };
  }

  async find(refs: string[]): Promise<Item[]> {
    await this.timeline.update();
    const [turns, commits] = this.timeline.items;
    return refs.map((ref) => {
      const isMeant = ({ key }: Item) => key.startsWith(ref) || ref.startsWith(key);
      const item = turns.get(ref) ?? commits.get(ref) ?? commits.values().find(isMeant);
      if (item) return item;
      const isOff = ref.startsWith("conversation") && !this.choices.consent;
      throw isOff
        ? toolError("not_found", "Conversations are not read", 'the user can run "inkwell conversations on"')
        : toolError("not_found", `This repository's past has no ${ref}, or no longer`, "search again");
    });
  }

  /** The exchanges around a turn, or a commit's whole message with its files. */
  async read(item: Item): Promise<string> {
    return item.kind === "commit" ? this.timeline.commits.describe(item.commit) : exchangesAround(item);
  }

  /** What `learn` has yet to offer: the conversations from the newest back, and then the commits. */
  async unread(waitMs?: number): Promise<Item[]> {
    await this.timeline.update(waitMs);
    const read = this.choices.readRefs(this.repository.key);
    return this.timeline.items.flatMap((items) => {
      const all = this.#worthReading.get(items) ?? worthReading(items.values());
      this.#worthReading.set(items, all);
      return all.filter(({ key }) => !read.has(key));
    });
  }

  /** Records `done` as read, and gives the next page. `remaining` is what lies beyond that. */
  async learn(done: string[], tokens: number): Promise<{ moments: Moment[]; remaining: number }> {
    this.choices.markRead(this.repository.key, done);
    const unread = await this.unread();
    const moments: Moment[] = [];
    let left = tokens;
    for (const moment of unread.values().map(momentOf)) {
      left -= countTokens(JSON.stringify(moment)) + 1;
      if (left < 0 && moments.length > 0) break;
      moments.push(moment);
    }
    return { moments, remaining: unread.length - moments.length };
  }
}

function exchangesAround({ conversation: { turns }, at }: TurnItem): string {
  const [first, end] = [Math.max(0, at - AROUND.before), at + AROUND.after + 1];
  const shown = turns.slice(first, end).map(({ by, time, text }, i) => {
    const heading = `## ${SPEAKERS[by]}, ${isoSecond(time)}${first + i === at ? " (the one asked for)" : ""}`;
    return `${heading}\n${first + i < at ? bothEnds(text, LONGEST_BEFORE) : text}`;
  });
  const more = turns[end] ? [`The conversation goes on at ${turns[end].ref}.`] : [];
  return [...shown, ...more].join("\n\n");
}
