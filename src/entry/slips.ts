import { editDistance, fold, words } from "../base/text.ts";

/** A name without case, spaces and joining marks: `Billing API`, `billing-api` and `billing_api` are one. */
export function looseName(name: string): string {
  return fold(name).replace(/[\s_./-]/g, "");
}

/** Tests whether `typed` is a slip of the finger for a known name. `api-v2` and `team-b` differ on purpose. */
export function slipOf(typed: string): (known: string) => boolean {
  const marks = (text: string) =>
    `${words(text).filter((word) => word.length <= 2)} ${text.replace(/[^\d+#\p{So}]/gu, "")}`;
  const loose = looseName(typed);
  const most = loose.length >= 10 ? 2 : 1;
  return (known) =>
    loose.length >= 4 && editDistance(looseName(known), loose, most) <= most && marks(known) === marks(typed);
}
