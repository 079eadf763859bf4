import { uuidFrom } from "../../base/hash.ts";
import { type Entry, type EntryData, idFromPath } from "../../entry/entry.ts";
import { renderNew } from "../../entry/render.ts";
import { rulesOf } from "../../entry/schema.ts";
import { titleFromKey } from "../../git/project-keys.ts";
import { type CurrentProject, currentProjectAt, headStampOf } from "../../git/repository.ts";
import { type CheckoutFolder, isInUse, obstacleTo } from "../../store/checkout-folder.ts";
import { Confirmations } from "../../store/confirmations.ts";
import { pathInRoot, rootOf } from "../../store/root.ts";
import { SourceFiles } from "../../store/source-files.ts";
import { isTrusted } from "../../store/trust.ts";
import { type Catalog, latestOf, writtenIdOf } from "../catalog/index.ts";
import { hubsBy, hubTypes, type PlannedHub, planHub } from "../projects/index.ts";

const STAND_IN = ".inkwell/project";

/** The id under which a file's confirmations are stored. It is the same in every clone. */
export const confirmedIdOf = (writtenId: string | undefined, key: string) =>
  writtenId ?? idFromPath(pathInRoot(key));

/**
 * The entries and sources of a checkout, as part of a store. They all belong to the checkout's project, whatever
 * their files say: the files may come from a stranger, or from the repository that this one is a fork of.
 */
export class CheckoutMemory {
  readonly folder: CheckoutFolder;
  readonly sources: SourceFiles;
  readonly confirmations: Confirmations;
  readonly #catalog: Catalog;
  readonly #dataPath: string;
  readonly #project: CurrentProject;
  /** The key of an in-memory hub, used until the first write creates the real one. A read must not create files. */
  readonly #standInKey: string;
  #hubId: string;
  #isSettled = false;
  #head: string;

  constructor(folder: CheckoutFolder, catalog: Catalog, dataPath: string) {
    this.#dataPath = dataPath;
    this.folder = folder;
    this.sources = new SourceFiles(folder);
    this.confirmations = new Confirmations(folder);
    this.#catalog = catalog;
    this.#project = currentProjectAt(folder.checkout) ?? { name: folder.checkout };
    this.#standInKey = folder.sourcesRoot.keyOf(STAND_IN);
    this.#hubId = uuidFrom(this.#project.name);
    this.#head = headStampOf(folder.checkout);
  }

  get hubId(): string {
    return this.#hubId;
  }

  get isTrusted(): boolean {
    return isTrusted(this.#dataPath, this.#project);
  }

  /** False on a branch that has no `.inkwell/`. */
  get isWritable(): boolean {
    return isInUse(this.folder) && !obstacleTo(this.folder, []);
  }

  /** The hub that the user's own store needs before anything is written, if it lacks it. */
  get missingHub(): PlannedHub | undefined {
    const { name } = this.#project;
    return this.#ownHub() || hubTypes(this.#catalog).length === 0
      ? undefined
      : planHub(this.#catalog, name, titleFromKey(name));
  }

  isStandIn({ key }: Entry): boolean {
    return key === this.#standInKey;
  }

  /** Whether another commit was checked out since the last time that this was asked. */
  hasSwitched(): boolean {
    const [before, now] = [this.#head, headStampOf(this.folder.checkout)];
    this.#head = now;
    return before !== now;
  }

  /** Puts a checkout's entry in its project, and applies its confirmations. A hub there is superseded by the user's own. */
  adjusted(data: EntryData, key: string): EntryData {
    if (!rootOf(key).isInCheckout || key === this.#standInKey) return data;
    if (rulesOf(this.#catalog.schema, data.type).membership_target)
      return {
        ...data,
        id: undefined,
        resource: undefined,
        aliases: undefined,
        part_of: [],
        superseded_by: this.#hubId,
      };
    if (rootOf(key).isReadOnly) return { ...data, id: undefined, part_of: [this.#hubId] };
    const id = confirmedIdOf(data.id, key);
    const confirmed = this.confirmations.stampOf(id);
    const renewed = confirmed && { ...this.confirmations.applyTo(id, data), confirmed };
    return { ...data, ...renewed, part_of: [this.#hubId] };
  }

  /** Returns the keys to parse again, after their confirmations have come or gone. */
  followConfirmations(): string[] {
    if (!this.confirmations.refresh()) return [];
    const isOutdated = (entry: Entry) =>
      rootOf(entry.key).isRepository &&
      entry.confirmed !== this.confirmations.stampOf(confirmedIdOf(writtenIdOf(entry), entry.key));
    return [...this.#catalog.all().filter(isOutdated)].map(({ key }) => key);
  }

  /** Returns the keys to parse again, after the project's hub has come, gone or been replaced. */
  followHub(): string[] {
    const [hubId, missing] = [this.#ownHub()?.id ?? uuidFrom(this.#project.name), this.missingHub];
    const { virtual } = this.sources;
    if (this.#isSettled && hubId === this.#hubId && virtual.has(STAND_IN) === Boolean(missing)) return [];
    [this.#hubId, this.#isSettled] = [hubId, true];
    if (missing)
      virtual.set(STAND_IN, {
        bytes: renderNew(missing.fields, missing.body),
        modified: Date.now(),
        born: 0,
        stamp: "",
      });
    else virtual.clear();
    const isAstray = (entry: Entry) =>
      rootOf(entry.key).isInCheckout && (entry.part_of[0] ?? entry.superseded_by) !== hubId;
    return [
      this.#standInKey,
      ...this.#catalog
        .all()
        .filter(isAstray)
        .map(({ key }) => key),
    ];
  }

  #ownHub(): Entry | undefined {
    const { name, mainCheckout = name } = this.#project;
    const catalog = this.#catalog;
    const created = catalog.get(uuidFrom(name));
    const hubs = [
      ...hubsBy(catalog, "key", name),
      ...(created ? [latestOf(catalog, created)] : []),
      ...hubsBy(catalog, "key", mainCheckout),
    ];
    return hubs.find(({ key }) => !rootOf(key).isInCheckout);
  }
}
