import { useContext, useEffect, useRef, useState } from "preact/hooks";
import { Revision } from "./live.ts";

export interface Remote<T> {
  /** The last result. It stays while the next one loads, so that nothing flickers. */
  data?: T;
  error?: Error;
  /** Whether `data` belongs to an earlier `key`. */
  isBehind: boolean;
  reload(): void;
}

/** Pause this many times a slow read's duration, so that live reloads use at most a fifth of the server's time. */
const PAUSE_FACTOR = 4;
const QUICK_MS = 100;

/** Loads when `key` changes, and again when the store does. Only one request is in flight at a time. */
export function useRemote<T>(load: () => Promise<T>, key: unknown = ""): Remote<T> {
  const { changes, own } = useContext(Revision);
  const [answer, setAnswer] = useState<{ key?: string; data?: T; error?: Error }>({});
  const name = JSON.stringify(key);
  const job = useRef({ load, name, isWanted: false, isRunning: false, pauseUntil: 0, timer: 0 }).current;
  Object.assign(job, { load, name });

  async function run() {
    clearTimeout(job.timer);
    if (job.isRunning || !job.isWanted) return;
    const pause = job.pauseUntil - performance.now();
    if (pause > 0) {
      job.timer = window.setTimeout(run, pause);
      return;
    }
    const [key, start] = [job.name, performance.now()];
    Object.assign(job, { isRunning: true, isWanted: false, pauseUntil: Number.NaN });
    await job.load().then(
      (data) => setAnswer({ key, data }),
      (error) => setAnswer((last) => ({ key, error, data: last.key === key ? last.data : undefined })),
    );
    const took = performance.now() - start;
    // 0 means that the user asked for a reload meanwhile, which skips the pause.
    if (job.pauseUntil !== 0)
      job.pauseUntil = performance.now() + Math.max(0, took - QUICK_MS) * PAUSE_FACTOR;
    job.isRunning = false;
    run();
  }
  const want = (atOnce: boolean) => {
    job.isWanted = true;
    if (atOnce) job.pauseUntil = 0;
    run();
  };

  const seen = useRef(changes);
  useEffect(() => want(true), [name, own]);
  useEffect(() => {
    if (seen.current !== changes) want(false);
    seen.current = changes;
  }, [changes]);
  useEffect(() => () => void Object.assign(job, { isWanted: false }), [job]);
  return { data: answer.data, error: answer.error, isBehind: answer.key !== name, reload: () => want(true) };
}

const POLL_MS = 3000;

/** Reloads while the server is at work on something for which it sends no event. */
export function usePolling({ reload }: Remote<unknown>, isBusy: boolean): void {
  useEffect(() => {
    if (!isBusy) return;
    const timer = setInterval(() => document.hidden || reload(), POLL_MS);
    return () => clearInterval(timer);
  }, [isBusy]);
}
