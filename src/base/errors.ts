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

  constructor(code: ErrorCode, message: string, details: Record<string, unknown> = {}) {
    super(message);
    this.code = code;
    this.details = details;
  }
}

const REMEDIES: Record<string, string> = {
  ENOSPC: "the disk is full; free some space and try again",
  EDQUOT: "the disk quota is used up; free some space and try again",
  EFBIG: "the file size limit was reached; raise it and try again",
  EROFS: "the file system is read-only; mount it writable or choose another --data-path",
  EACCES: "permission is denied; make the folder writable or choose another --data-path",
  EPERM: "permission is denied; make the folder writable or choose another --data-path",
  ENOTDIR: "a file stands where a folder is needed; move it or choose another --data-path",
  EEXIST: "a file stands where a folder is needed; move it or choose another --data-path",
};

export function systemCode(error: unknown): string | undefined {
  const code = (error as { code?: unknown } | null)?.code;
  return typeof code === "string" ? code : undefined;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** What every door sends for a thrown value. */
export function toFailure(error: unknown): Failure {
  if (error instanceof InkwellError) return { error: error.message, code: error.code, ...error.details };
  const remedy = REMEDIES[systemCode(error) ?? ""] ?? "try again, and run doctor if it persists";
  return { error: `The store could not be used (${messageOf(error)}): ${remedy}.`, code: "io" };
}
