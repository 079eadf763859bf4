import { useQuery } from "../shell/context.ts";

type Bound = { field: string; label: string };

/** A select bound to a URL query parameter. The option with the value "" is the default. */
export function QuerySelect({ field, label, options }: Bound & { options: string[][] }) {
  const { query, set } = useQuery();
  return (
    <select
      aria-label={label}
      value={query[field] ?? ""}
      onChange={({ currentTarget }) => set({ [field]: currentTarget.value, page: 0 })}
    >
      {options.map(([value, name]) => (
        <option key={value} value={value}>
          {name}
        </option>
      ))}
    </select>
  );
}

export function QueryFlag({ field, label }: Bound) {
  const { query, set } = useQuery();
  return (
    <label class="check">
      <input
        type="checkbox"
        checked={Boolean(query[field])}
        onChange={({ currentTarget }) => set({ [field]: currentTarget.checked, page: 0 })}
      />
      {label}
    </label>
  );
}

export function focusOnMount(field: HTMLElement | null): void {
  queueMicrotask(() => field?.focus());
}
