import { useEffect, useState } from "preact/hooks";
import { ignoring } from "../../base/errors.ts";
import { ApiError, api } from "../api.ts";
import { store, stored } from "../storage.ts";

const DISMISSED = "model-advice";

/** Asked once for each page load, since it reads every entry. Advice that was dismissed stays away. */
export function ModelAdvice() {
  const [advice, setAdvice] = useState<string>();
  useEffect(() => {
    api.modelAdvice().then(({ advice }) => setAdvice(advice), ignoring(ApiError));
  }, []);
  if (!advice || advice === stored(DISMISSED)) return null;
  const dismiss = () => {
    store(DISMISSED, advice);
    setAdvice(undefined);
  };
  return (
    <aside class="banner paused" aria-label="Model">
      <p>{advice.split('"').map((part, i) => (i % 2 ? <code key={part}>{part}</code> : part))}</p>
      <button type="button" onClick={dismiss}>
        Dismiss
      </button>
    </aside>
  );
}
