import type { ComponentChildren } from "preact";
import { useLocation } from "preact-iso/router";
import { number } from "../format.ts";
import { LogOut } from "../teams/log-out.tsx";
import { useApp } from "./context.ts";
import type { Liveness } from "./live.ts";
import { Shortcuts } from "./shortcuts.tsx";
import { ThemeButton } from "./theme.tsx";

const SECTIONS = [
  ["/", "Entries"],
  ["/graph", "Graph"],
  ["/review", "Review"],
  ["/analytics", "Analytics"],
] as const;

const STATES: Record<Liveness["state"], string> = {
  Connecting: "Changes will appear in a moment",
  Live: "Changes appear as they happen",
  Reconnecting: "Check that Inkwell is still running",
  Paused: "This page may be out of date",
};

export function Bar({ children }: { children?: ComponentChildren }) {
  return (
    <header class="bar">
      <span class="brand">
        <img src="/static/icon.svg" alt="" />
        <span>Inkwell</span>
      </span>
      {children}
    </header>
  );
}

export function AppBar({ state }: Pick<Liveness, "state">) {
  const { session, overview } = useApp();
  const { path } = useLocation();
  // A server without a key of one's choosing offers no OAuth.
  const sections = session.role === "open" ? SECTIONS : [...SECTIONS, ["/clients", "Clients"] as const];
  const [current] = sections.findLast(([start]) => path.startsWith(start)) ?? [];
  return (
    <Bar>
      <nav aria-label="Views">
        {sections.map(([href, name], i) => (
          <a key={href} href={href} data-key={i + 1} aria-current={href === current ? "page" : undefined}>
            {name}
            {href === "/review" && overview.stale > 0 && (
              <span class="pill warn" title="Stale entries">
                {number(overview.stale)}
              </span>
            )}
          </a>
        ))}
      </nav>
      <div class="tools">
        <span class={state === "Live" ? "live" : "live off"} title={STATES[state]}>
          {state}
        </span>
        {session.team && (
          <span class="pill team-name" title={session.team}>
            {session.team}
          </span>
        )}
        {session.read_only ? (
          <span class="pill">read-only</span>
        ) : (
          <a class="button primary" href="/new" data-key="n">
            New entry
          </a>
        )}
        <ThemeButton />
        <Shortcuts />
        {session.role !== "open" && <LogOut drafts={session.team ?? ""} />}
      </div>
    </Bar>
  );
}
