/** What cosines mean for one model: each spreads its scores differently. */
export interface Calibration {
  /** Typical for two texts that have nothing to do with each other. */
  unrelated: number;
  /** Typical for two wordings of one fact. */
  paraphrase: number;
}

export type Role = "query" | "document";

export interface EmbedOptions {
  role: Role;
  /** Someone is waiting: go ahead of the backlog. */
  urgent: boolean;
  /** Use every core, not one. */
  allCores?: boolean;
}

/** Turns text into unit vectors. One embedder serves every store of a process. */
export interface Embedder {
  /** The name that users see. */
  readonly name: string;
  /** Differs whenever the vectors would, so that two models' vectors never mix. It can change during `embed`. */
  readonly id: string;
  /** For two documents. Like the next two fields, it may be known only after the first `embed`. */
  readonly calibration: Calibration;
  /** Between a query and a document, which a model with prefixes scores differently. */
  readonly queryCalibration: Calibration;
  /** Whether a translation's vector is near its original's; undefined until measured. */
  readonly multilingual: boolean | undefined;
  /** Its texts leave the machine. */
  readonly isEndpoint?: boolean;
  /** How many texts of the backlog to hand over at a time. */
  readonly batchSize: number;
  /** Loads the model on first use. Rejects, saying why, if it cannot be used. */
  embed(texts: string[], options: EmbedOptions): Promise<Float32Array[]>;
}

export type Embed = Embedder["embed"];

/** A temporary state: the model is being downloaded, or its endpoint has asked for a pause. */
export class NotReady extends Error {
  readonly retryInMs: number;

  constructor(message: string, retryInMs: number) {
    super(message);
    this.retryInMs = retryInMs;
  }
}

/** The model answered, and would not embed these texts. One of them may be to blame, or the model. */
export class Refusal extends Error {}

/** A cosine on a scale that holds for any model: 0 for unrelated texts, 1 for paraphrases. */
export function calibrated(cosine: number, { unrelated, paraphrase }: Calibration): number {
  return (cosine - unrelated) / (paraphrase - unrelated);
}

export function normalise(vector: Float32Array): Float32Array {
  const length = Math.sqrt(dot(vector, vector)) || 1;
  return vector.map((value) => value / length);
}

export function dot(a: ArrayLike<number>, b: ArrayLike<number>): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] as number) * (b[i] as number);
  return sum;
}
