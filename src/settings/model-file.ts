import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, isAbsolute, join } from "node:path";
import { ABSENT, attempt, InkwellError, invalid, isSystemError, messageOf } from "../base/errors.ts";
import { shortHash } from "../base/hash.ts";
import { isObject, parseJson } from "../base/json.ts";
import { makePrivateFolder } from "../base/private-files.ts";
import { writeState } from "../base/state-file.ts";
import { userStateFolder } from "../base/user-state.ts";
import { currentProjectAt, realOrGiven } from "../git/repository.ts";
import { parseStemming, type Stemming } from "../search/analysis/languages.ts";
import { MODEL_FILE } from "../store/layout.ts";
import { FLAGS, HUB_NAME } from "./definitions.ts";
import type { Settings } from "./settings.ts";

export interface ModelChoice {
  provider: "local" | "openai" | "none";
  /** For `local`: a hub's name or a folder. Without it, the provider's default. */
  model?: string;
  url?: string;
}

export type SavedChoice = ModelChoice & { language?: Stemming };

export const BUNDLED: ModelChoice = { provider: "local" };

/** A store's `model.json`. Only the data path has one, so no vault, sync repository or `.inkwell/` can choose a model. */
export class ModelFile {
  readonly path: string;
  /** The store is a team's, and the file that of its server. */
  readonly isOfServer: boolean;

  constructor({ dataPath, backend }: Pick<Settings, "dataPath" | "backend">) {
    const root = dirname(dirname(dataPath));
    this.isOfServer =
      basename(dirname(dataPath)) === "teams" &&
      (backend === "postgres" || existsSync(join(root, "admin.db")));
    this.path = join(this.isOfServer ? root : dataPath, MODEL_FILE);
  }

  /** A file that cannot be used counts as none, so that the entries stay in reach; `problem` says why. */
  read(): { saved: SavedChoice; problem?: string } {
    try {
      const text = attempt(() => readFileSync(this.path, "utf8"), ABSENT);
      if (text === undefined) return { saved: BUNDLED };
      const saved = choiceIn(text);
      if (currentProjectAt(dirname(this.path)) && !existsSync(this.#receiptOf(saved)))
        throw invalid("it lies in a git checkout, and you did not choose it there");
      return { saved };
    } catch (error) {
      if (!(error instanceof InkwellError) && !isSystemError(error)) throw error;
      const problem = `The store's ${MODEL_FILE} is ignored, because ${messageOf(error)}; choose again with "inkwell model <name>".`;
      return { saved: BUNDLED, problem };
    }
  }

  async write(choice: SavedChoice): Promise<void> {
    const text = `${JSON.stringify(choice, null, 2)}\n`;
    const receipt = this.#receiptOf(choiceIn(text));
    const keepReceipt = () => {
      makePrivateFolder(dirname(receipt));
      writeState(receipt, {});
    };
    // Outside a checkout it is needed only after a later `git init`, and a service may have no home.
    if (currentProjectAt(dirname(this.path))) keepReceipt();
    else attempt(keepReceipt, isSystemError);
    const { DurableWriter } = await import("../store/durable.ts");
    await new DurableWriter(join(dirname(this.path), "state")).write(this.path, Buffer.from(text), {
      isPrivate: true,
    });
  }

  /** A data path may itself be a clone. This file, which no clone brings along, shows that the choice is the user's. */
  #receiptOf(choice: SavedChoice): string {
    const name = shortHash(JSON.stringify([realOrGiven(dirname(this.path)), choice]));
    return join(userStateFolder(), "models", name);
  }
}

function choiceIn(text: string): SavedChoice {
  const value = parseJson(text.trim());
  if (!isObject(value)) throw invalid("it is no JSON object");
  const field = <T>(key: string, parse: (text: string) => T | undefined) => {
    const given = value[key];
    const parsed = typeof given === "string" ? parse(given) : undefined;
    if (given !== undefined && parsed === undefined) throw invalid(`its "${key}" is not valid`);
    return parsed;
  };
  const provider = field("provider", FLAGS.embeddingProvider.parse) ?? "local";
  // A relative path would be looked up in whichever checkout a process starts.
  const isModel = (name: string) =>
    name && (provider === "openai" || HUB_NAME.test(name) || isAbsolute(name));
  return {
    provider,
    model: field("model", (name) => (isModel(name) ? name : undefined)),
    url: field("url", (url) =>
      provider === "openai" && !holdsKey(url) ? FLAGS.embeddingUrl.parse(url) : undefined,
    ),
    language: field("language", parseStemming),
  };
}

export function holdsKey(address: string): boolean {
  const url = URL.parse(address);
  const names = [...(url?.searchParams.keys() ?? [])];
  return (
    Boolean(url?.username || url?.password) ||
    names.some((name) => /key|token|secret|sig|pass|auth|code/i.test(name))
  );
}

/** The model that flags or variables name. Any one of the three replaces the saved model as a whole. */
export function modelInSettings(settings: Settings): ModelChoice | undefined {
  const { embeddingProvider: provider, embeddingModel: model, embeddingUrl: url } = settings;
  return provider || model || url ? { provider: provider ?? "local", model, url } : undefined;
}

/** The model that a process with these settings uses now. */
export function modelFor(settings: Settings): ModelChoice {
  return modelInSettings(settings) ?? new ModelFile(settings).read().saved;
}

export function stemmingFor(settings: Settings): Stemming | undefined {
  const language = settings.language ?? new ModelFile(settings).read().saved.language;
  return language === "auto" ? undefined : language;
}

export const keyOfModel = ({ provider, model, url }: ModelChoice) => JSON.stringify([provider, model, url]);
