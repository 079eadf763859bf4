// Views scroll inside the page and fill in after they load, so the browser can neither restore nor find a place.

import { useLayoutEffect } from "preact/hooks";
import { percentDecoded } from "../../base/text.ts";
import { findPlace } from "../markdown/places.ts";
import { store, stored } from "../storage.ts";

/** How far each pane is scrolled, by its class. */
type Offsets = Record<string, number>;

const KEPT_VISITS = 100;
const USER_EVENTS = ["wheel", "touchstart", "pointerdown", "keydown"];

const panes = () => [...document.querySelectorAll("main, main > *, main > * > *")];
const nameOf = (pane: Element) => pane.classList[0] ?? pane.tagName;

function offsetsNow(): Offsets {
  return Object.fromEntries(
    panes().flatMap((pane) => (pane.scrollTop ? [[nameOf(pane), pane.scrollTop]] : [])),
  );
}

function scrollTo(offsets: Offsets): void {
  for (const pane of panes()) pane.scrollTop = offsets[nameOf(pane)] ?? 0;
}

function reveal(fragment: string, text: Element | null): void {
  const place = (text && findPlace(text, fragment)) || findPlace(document.body, fragment);
  if (!place) return;
  for (let part = place.closest("details"); part; part = part.parentElement?.closest("details") ?? null)
    part.open = true;
  place.scrollIntoView();
  if (!place.hasAttribute("tabindex")) place.tabIndex = -1;
  place.focus({ preventScroll: true });
}

/** Runs `scroll` now and whenever the page changes, until the user does something or the result is aborted. */
function hold(scroll: () => void): AbortController {
  const holding = new AbortController();
  const options = { capture: true, passive: true, signal: holding.signal };
  let held = "";
  const apply = () => {
    scroll();
    held = JSON.stringify(offsetsNow());
  };
  const changes = new MutationObserver(apply);
  changes.observe(document.body, { childList: true, characterData: true, subtree: true });
  holding.signal.onabort = () => changes.disconnect();
  for (const type of USER_EVENTS) addEventListener(type, () => holding.abort(), options);
  addEventListener("scroll", () => held === JSON.stringify(offsetsNow()) || holding.abort(), options);
  apply();
  return holding;
}

/** The entries of the tab's history, each with where it was left. */
class Visits {
  /** Without storage, places last until the page is reloaded. */
  readonly #left = new Map(stored<[string, Offsets][]>("scroll", "sessionStorage"));
  #current = "";
  #holding: AbortController | undefined;

  /** Call it before the page is redrawn for a new address. `text` is searched first for the address's fragment. */
  follow(text: Element | null = null): void {
    if (history.state?.visit === this.#current) return;
    this.#leave();
    this.#holding?.abort();
    if (!history.state?.visit)
      history.replaceState({ ...history.state, visit: Math.random().toString(36) }, "");
    this.#current = history.state.visit;
    const [offsets, fragment] = [this.#left.get(this.#current), percentDecoded(location.hash.slice(1))];
    if (offsets) this.#holding = hold(() => scrollTo(offsets));
    else if (fragment) this.#holding = hold(() => reveal(fragment, text));
  }

  save(): void {
    this.#leave();
    store("scroll", [...this.#left].slice(-KEPT_VISITS), "sessionStorage");
  }

  #leave(): void {
    // A view that is left before it has loaded keeps the place that it was going to.
    const isUnmoved = this.#holding?.signal.aborted === false && this.#left.has(this.#current);
    if (!this.#current || isUnmoved || document.querySelector("main > .loading")) return;
    this.#left.delete(this.#current);
    this.#left.set(this.#current, offsetsNow());
  }
}

const visits = new Visits();

function onClick(event: MouseEvent): void {
  const link = (event.target as Element).closest("a");
  if (!link || event.ctrlKey || event.metaKey || event.shiftKey || event.altKey) return;
  // The router leaves these to the browser, which would do nothing on a second click.
  if (link.getAttribute("href")?.startsWith("#")) {
    event.preventDefault();
    history.pushState({ ...history.state, visit: undefined }, "", link.href);
  }
  visits.follow(link.closest(".prose"));
}

/** Back, Forward and a reload return to where a view was left, and a new address goes to its fragment. */
export function useScrollPlaces(): void {
  visits.follow();
  useLayoutEffect(() => {
    const listening = new AbortController();
    const { signal } = listening;
    addEventListener("click", onClick, { signal });
    addEventListener("popstate", () => visits.follow(), { signal, capture: true });
    addEventListener("pagehide", () => visits.save(), { signal });
    return () => listening.abort();
  }, []);
}
