import { existsSync } from "node:fs";
import { join } from "node:path";
import { closing, type Progress } from "../base/async.ts";
import { invalid } from "../base/errors.ts";
import { stderrLog } from "../base/log.ts";
import { sparse } from "../base/sparse.ts";
import { plural } from "../base/text.ts";
import { BUNDLED_MODEL } from "../embed/bundled-model.ts";
import { localService } from "../operations/service.ts";
import { HUB_NAME } from "../settings/definitions.ts";
import { expandPath } from "../settings/flags.ts";
import {
  BUNDLED,
  holdsKey,
  keyOfModel,
  type ModelChoice,
  ModelFile,
  modelInSettings,
  type SavedChoice,
} from "../settings/model-file.ts";
import { readSettings, type Settings } from "../settings/settings.ts";
import { presenceOfData } from "../store/data-presence.ts";
import { refuseAway } from "../store/presence.ts";
import { loadSchema } from "../store/schema-file.ts";
import { DEFAULT_ENDPOINT, DEFAULT_ENDPOINT_MODEL } from "../wiring/chosen-model.ts";
import { createEmbedder } from "../wiring/embedder.ts";
import { localCaller, openOwnStore, openService } from "../wiring/service.ts";
import type { Invocation } from "./command.ts";
import { tryModel } from "./fetch-model.ts";
import { printable, progressBar } from "./terminal.ts";

const lines = (...all: (string | false | undefined)[]) => printable(all.filter(Boolean).join("\n"));

export async function runModel(invocation: Invocation): Promise<number | undefined> {
  const { settings, flags, positionals } = invocation;
  if (positionals.length > 1) throw invalid("model takes one name; quote a path that has spaces.");
  // A variable that happens to be set must not be saved.
  const typed = readSettings(flags, {});
  const model = modelNamed(positionals[0], typed);
  if (!model && !typed.language) return settings.url ? showRemote(invocation) : show(invocation);
  if (settings.url)
    throw invalid(
      "A server's model is chosen on its own machine; run this there, or leave out --url and INKWELL_URL.",
    );
  const file = new ModelFile(settings);
  if (file.isOfServer)
    throw invalid(
      "All teams share the server's model; pass the server's --data-path, and not a team's folder.",
    );
  const { saved: before, problem } = file.read();
  if (problem && !model) throw invalid(problem);
  const { provider, model: name, url } = model ?? before;
  const language = typed.language ?? before.language;
  const choice = { provider, model: name, url, language: language === "auto" ? undefined : language };

  const rebuilt = await change(file, choice, settings, progressBar());
  const restart =
    (provider === "none") !== (before.provider === "none") || choice.language !== before.language;
  const warning = overrideOf(readSettings(new Map(), process.env), choice);
  const { success = true, entries_indexed, model_error } = rebuilt ?? {};
  const result = {
    success,
    ...described(choice),
    restart,
    ...sparse({ entries_indexed, model_error, warning }),
  };
  await invocation.print(result, () =>
    lines(
      choiceText(choice),
      model_error ??
        (entries_indexed === undefined
          ? "The server indexes each team's entries at its next call."
          : `Indexed ${plural(entries_indexed, "entry", "entries")}.`),
      !success && 'The choice is saved; "inkwell rebuild" makes the missing vectors.',
      restart
        ? "Restart running servers and agents to take this up."
        : "Running servers follow, unless their own flags or variables name a model.",
      warning,
    ),
  );
  return success ? undefined : 1;
}

function modelNamed(name: string | undefined, typed: Settings): ModelChoice | undefined {
  const { embeddingProvider, embeddingModel, embeddingUrl: url } = typed;
  if (name === undefined && !modelInSettings(typed)) return undefined;
  if (name === "" || (name && embeddingModel)) throw invalid("Name one model, as in: inkwell model bundled.");
  const model = name ?? embeddingModel;
  const provider = embeddingProvider ?? (model === "none" ? "none" : url ? "openai" : "local");
  if (url && holdsKey(url))
    throw invalid("--embedding-url holds a key or password, which is never saved; put it in OPENAI_API_KEY.");
  if (provider === "none") return { provider };
  if (provider === "openai") return { provider, model, url };
  if (!model || model === "bundled" || model === BUNDLED_MODEL.name) return { ...BUNDLED, url };
  return { provider, model: HUB_NAME.test(model) ? model : expandPath(model), url };
}

/** Saves the choice once its model has worked, and then makes the vectors. Teams are left to their server. */
async function change(file: ModelFile, choice: SavedChoice, given: Settings, progress?: Progress) {
  const settings: Settings = {
    ...given,
    embeddingProvider: choice.provider,
    embeddingModel: choice.model,
    embeddingUrl: choice.url,
    language: choice.language ?? "auto",
  };
  const { dataPath, multiTenant } = settings;
  refuseAway(presenceOfData(dataPath));
  const options = { longLived: false, progress, log: stderrLog };
  const embedder = await createEmbedder(settings, options);
  if (embedder) await tryModel(embedder, " Nothing was changed.");
  const hasTeams =
    multiTenant || (existsSync(join(dataPath, "teams")) && !existsSync(join(dataPath, "entries")));
  if (hasTeams) return void (await file.write(choice));
  const common = { schema: await loadSchema(dataPath), embedder };
  await using store = await openOwnStore(settings, { ...options, common });
  await file.write(choice);
  return await localService(store, options).call("rebuild", {}, localCaller(settings));
}

async function show({ settings, print }: Invocation): Promise<undefined> {
  const { saved, problem } = new ModelFile(settings).read();
  const warning = problem ?? overrideOf(settings, saved);
  await print({ ...described(saved), ...sparse({ warning }) }, () => lines(choiceText(saved), warning));
}

async function showRemote({ settings, print }: Invocation): Promise<undefined> {
  await using service = closing(await openService(settings, { longLived: false }));
  const { model, model_error, model_advice } = await service.call("stats", {}, localCaller(settings));
  await print({ model, ...sparse({ model_error, model_advice }) }, () =>
    lines(`Model: ${model}, on the server`, model_error, model_advice),
  );
}

function described({ provider, model, url, language }: SavedChoice) {
  const usual = { local: BUNDLED_MODEL.name, openai: DEFAULT_ENDPOINT_MODEL, none: "none" }[provider];
  const address = provider === "openai" ? (url ?? DEFAULT_ENDPOINT) : undefined;
  return { provider, model: model ?? usual, url: address, language: language ?? "auto" };
}

function choiceText(choice: SavedChoice): string {
  const { model, url, language } = described(choice);
  const note = url
    ? ` at ${url}, which is sent every entry and query, and the prompts that hooks look up`
    : { [BUNDLED_MODEL.name]: " (bundled)", none: " (search is by keyword only)" }[model];
  return `Model: ${model}${note ?? ""}\nLanguage: ${language === "auto" ? "detected for each entry" : language}`;
}

function overrideOf(variables: Settings, saved: SavedChoice): string | undefined {
  const given = modelInSettings(variables);
  const names = [
    given && keyOfModel(given) !== keyOfModel(saved) && "INKWELL_EMBEDDING_*",
    variables.language && variables.language !== (saved.language ?? "auto") && "INKWELL_LANGUAGE",
  ].filter(Boolean);
  return names.length
    ? `Your variables override this; unset ${names.join(" and ")} (or ENGRAM_…).`
    : undefined;
}
