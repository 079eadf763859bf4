// A ref names one message of a conversation, or one commit.

export const REF_KINDS = ["conversation", "commit"] as const;
export type RefKind = (typeof REF_KINDS)[number];

const DIGITS = 10;
/** Git prints the id of a commit at other lengths too. */
const REF = /^(?:conversation:[0-9a-f]{10}|commit:[0-9a-f]{7,64})$/;

export const refOf = (kind: RefKind, hash: string) => `${kind}:${hash.slice(0, DIGITS)}`;

export const isRef = (text: unknown): text is string => typeof text === "string" && REF.test(text);
