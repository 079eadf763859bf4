/** The pause that a response asks for, in milliseconds: as seconds, as a date, or in OpenAI's own header. */
export function retryAfter({ headers }: Response): number | undefined {
  const [exact, text] = [headers.get("retry-after-ms"), headers.get("retry-after")];
  const pauses = [
    exact ? Number(exact) : Number.NaN,
    text ? Number(text) * 1000 : Number.NaN,
    Date.parse(text ?? "") - Date.now(),
  ];
  const pause = pauses.find(Number.isFinite);
  return pause === undefined ? undefined : Math.max(0, pause);
}

export function isPassing(status: number): boolean {
  return status === 408 || status === 429 || status >= 500;
}
