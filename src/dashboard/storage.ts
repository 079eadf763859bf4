/** What this browser keeps. Where storage is full or switched off, the page works on without it. */
export function stored<T>(key: string): T | undefined {
  try {
    return JSON.parse(localStorage.getItem(`inkwell:${key}`) ?? "null") ?? undefined;
  } catch {
    return undefined;
  }
}

/** Says whether it was kept. `undefined` removes the key. */
export function store(key: string, value: unknown): boolean {
  try {
    if (value === undefined) localStorage.removeItem(`inkwell:${key}`);
    else localStorage.setItem(`inkwell:${key}`, JSON.stringify(value));
    return true;
  } catch {
    return false;
  }
}

/** Drafts hold a team's text, which must not outlast its log-in. */
export function clearDrafts(): void {
  try {
    for (const key of Object.keys(localStorage))
      if (key.startsWith("inkwell:draft:")) localStorage.removeItem(key);
  } catch {
    // Then none were kept.
  }
}
