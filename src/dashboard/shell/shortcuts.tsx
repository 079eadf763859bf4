import { useEffect, useRef } from "preact/hooks";
import { useLocation } from "preact-iso/router";

const KEYS = [
  ["/", "Search"],
  ["j  k", "Next and previous row"],
  ["Enter", "Open the row"],
  ["1 – 4", "Entries, graph, review, analytics"],
  ["n", "New entry"],
  ["e  s  p  h  g", "Edit, supersede, pin, history, graph of the entry"],
  ["x  a", "Select the item, or all, in a review list"],
  ["y  d  e", "Keep, discard or correct it; each list shows its keys"],
  ["u", "Undo the last action"],
  ["Ctrl+Enter", "Save and close the editor"],
  ["Ctrl+S", "Save and go on editing"],
  ["+  -  0", "Zoom in, zoom out, fit the graph"],
  ["t", "Switch theme"],
];

function moveRow(step: number) {
  const rows = [
    ...document.querySelectorAll<HTMLElement>("[data-row]:not([inert] *, details:not([open]) li *)"),
  ];
  const at = rows.findIndex((row) => (row.closest("li") ?? row).contains(document.activeElement));
  (rows[at + step] ?? (step < 0 ? searchBox() : undefined))?.focus();
}

/** In a review list, a key acts on the selection if there is one, and otherwise on the item in focus. */
function buttonFor(key: string): HTMLElement | undefined {
  const all = [...document.querySelectorAll<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)];
  return (
    all.find((button) => !button.closest("[data-item]")) ??
    all.find((button) => button.closest("[data-item]")?.contains(document.activeElement))
  );
}

const searchBox = () => document.querySelector<HTMLInputElement>("input[type=search]");

/** The keyboard shortcuts and their help dialog. A key clicks the element that has it as `data-key`. */
export function Shortcuts() {
  const { route } = useLocation();
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    const onKey = (event: KeyboardEvent) => {
      const { key } = event;
      const target = event.target as HTMLElement;
      if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented) return;
      const isTyping =
        target.isContentEditable || target.matches("input:not([type=checkbox]), select, textarea");
      const arrow = target.matches("[data-row], input[type=search]") && { ArrowDown: 1, ArrowUp: -1 }[key];
      const step = arrow || (!isTyping && { j: 1, k: -1 }[key]);
      // A key that is held down must not settle one item after another.
      const button = !(event.repeat && target.closest("[data-item]")) && buttonFor(key);
      if (step) moveRow(step);
      else if (key === "Escape" && isTyping) target.blur();
      else if (isTyping || target.closest("dialog")) return;
      else if (key === "/") searchBox() ? searchBox()?.select() : route("/");
      else if (button) button.click();
      else return;
      event.preventDefault();
    };
    addEventListener("keydown", onKey);
    return () => removeEventListener("keydown", onKey);
  }, [route]);

  return (
    <>
      <button
        type="button"
        class="quiet icon wide-only"
        data-key="?"
        aria-label="Keyboard shortcuts"
        title="Keyboard shortcuts (?)"
        onClick={() => dialog.current?.showModal()}
      >
        ?
      </button>
      <dialog ref={dialog} aria-label="Keyboard shortcuts">
        <h2>Keyboard shortcuts</h2>
        <dl class="facts">
          {KEYS.map(([keys = "", what]) => (
            <div key={keys}>
              <dt>
                {keys.split("  ").map((name) => (
                  <kbd key={name}>{name}</kbd>
                ))}
              </dt>
              <dd>{what}</dd>
            </div>
          ))}
        </dl>
        <form method="dialog">
          <button type="submit">Close</button>
        </form>
      </dialog>
    </>
  );
}
