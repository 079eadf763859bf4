export const HTTP_STATUS = {
  invalid: 400,
  unauthorized: 401,
  forbidden: 403,
  not_found: 404,
  ambiguous: 409,
  duplicate: 409,
  version_conflict: 409,
  too_large: 413,
  secret: 422,
  rate_limited: 429,
  io: 500,
} as const;

export type ErrorCode = keyof typeof HTTP_STATUS;
export type Failure = { error: string; code: ErrorCode } & Record<string, unknown>;

/** A failure whose message names the cause and what to do next. */
export class InkwellError extends Error {
  readonly code: ErrorCode;
  readonly details: Record<string, unknown>;
  /** The cause alone, where the remedy does not suit every reader. */
  problem?: string;

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

export const invalid = (message: string) => new InkwellError("invalid", message);
export const ioError = (message: string) => new InkwellError("io", message);

/** A failure whose `advice` only a caller of the tools or the API can follow. The dashboard leaves it out. */
export function toolError(
  code: ErrorCode,
  problem: string,
  advice: string,
  details?: InkwellError["details"],
) {
  return Object.assign(new InkwellError(code, `${problem}; ${advice}.`, details), { problem });
}

const REMEDIES: Record<string, string> = {
  ENOSPC: "the disk is full; free some space and try again",
  EDQUOT: "the disk quota is used up; free some space and try again",
  EFBIG: "the file size limit was reached; raise it and try again",
  EROFS: "the file system is read-only; mount it writable or choose another --data-path",
  EACCES: "permission is denied; make the folder writable or choose another --data-path",
  EPERM:
    "permission is denied, or another program has the file open; close that, make the folder writable or choose another --data-path",
  EBUSY: "another program has the file open; close it and try again",
  ENOTDIR: "a file stands where a folder is needed; move it or choose another --data-path",
  EEXIST: "a file stands where a folder is needed; move it or choose another --data-path",
};

export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

/** Whether the operating system refused, or the path or file is one that it cannot take (a NUL, gigabytes). */
export function isSystemError(error: unknown): boolean {
  return /^(?:E[A-Z\d]+|UNKNOWN|ERR_(?:FS_\w+|INVALID_ARG_VALUE|STRING_TOO_LONG))$/.test(
    systemCode(error) ?? "",
  );
}

/** Nothing is at the path: it is missing, or one of its parents is a file. */
export const ABSENT = ["ENOENT", "ENOTDIR"];
/** This user may not. Windows and macOS often say EPERM. */
export const DENIED = ["EACCES", "EPERM"];

/** A disk, a database or git has failed. */
export const IO_FAILURE = [isSystemError, "ERR_SQLITE_ERROR", "io"];

/** A kind of failure: its code (the system's or an `InkwellError`'s), its class, a test, or a list of those. */
export type Expected =
  string | (new (...args: never[]) => Error) | ((error: unknown) => boolean) | Expected[];

export function isError(error: unknown, expected: Expected): boolean {
  if (typeof expected === "string") return systemCode(error) === expected;
  if (Array.isArray(expected)) return expected.some((kind) => isError(error, kind));
  const isClass = expected.prototype instanceof Error;
  return isClass ? error instanceof expected : (expected as (error: unknown) => boolean)(error);
}

/** The result of `work`, or undefined if it fails as expected. Any other failure is thrown. */
export function attempt<T>(work: () => T, expected: Expected): T | undefined {
  try {
    return work();
  } catch (error) {
    return ignoring(expected)(error);
  }
}

/** `attempt` for a promise: `await work().catch(ignoring("not_found"))`. */
export function ignoring(expected: Expected): (error: unknown) => undefined {
  return (error) => {
    if (!isError(error, expected)) throw error;
  };
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** A programming error, as opposed to bad input or a system failure. */
export function isBug(error: unknown): boolean {
  return isError(error, [TypeError, RangeError, ReferenceError, SyntaxError]);
}

/** Log fields for a failure: its message, and its stack if it was unexpected. */
export function causeOf(error: unknown): { cause: string; stack?: string } {
  const thrown = error instanceof InkwellError ? error.cause : error;
  const isUnexplained = thrown instanceof Error && (isBug(thrown) || !systemCode(thrown));
  return { cause: messageOf(error), ...(isUnexplained && { stack: thrown.stack }) };
}

export function fromFailure({ error, code, ...details }: Failure): InkwellError {
  return new InkwellError(code, error, details);
}

/** The error response for a thrown value, on every transport. */
export function toFailure(error: unknown): Failure {
  if (error instanceof InkwellError) return { error: error.message, code: error.code, ...error.details };
  if (isBug(error)) {
    const remedy = "please report it, with the stack from Inkwell's log (stderr)";
    return { error: `Inkwell failed through a bug of its own (${error}); ${remedy}.`, code: "io" };
  }
  const remedy = REMEDIES[systemCode(error) ?? ""] ?? "try again, and run doctor if it persists";
  return { error: `The store could not be used (${messageOf(error)}): ${remedy}.`, code: "io" };
}
