import { store, stored } from "../storage.ts";

export function applyTheme(theme = stored<string>("theme") ?? "dark"): void {
  document.documentElement.dataset.theme = theme;
}

function toggle() {
  const theme = document.documentElement.dataset.theme === "light" ? "dark" : "light";
  store("theme", theme);
  applyTheme(theme);
}

export function ThemeButton() {
  return (
    <button
      type="button"
      class="quiet icon"
      data-key="t"
      aria-label="Switch theme"
      title="Switch theme (t)"
      onClick={toggle}
    >
      <svg viewBox="0 0 16 16" aria-hidden="true">
        <circle cx="8" cy="8" r="6" fill="none" stroke="currentColor" stroke-width="1.5" />
        <path d="M8 2a6 6 0 0 1 0 12z" fill="currentColor" />
      </svg>
    </button>
  );
}
