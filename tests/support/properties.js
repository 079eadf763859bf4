import fc from "fast-check";

/** Seeded; `INKWELL_TEST_SEED` tries other cases. */
export function check(numRuns, ...arbitrariesThenCheck) {
  const seed = Number(process.env.INKWELL_TEST_SEED ?? 1);
  const holds = arbitrariesThenCheck.pop();
  const property = fc.asyncProperty(
    ...arbitrariesThenCheck,
    async (...values) => void (await holds(...values)),
  );
  return fc.assert(property, { numRuns, seed });
}

export function madeOf(pieces, maxLength = 12) {
  return fc.array(fc.constantFrom(...pieces), { maxLength }).map((parts) => parts.join(""));
}

const TROUBLE = [
  ..."\n\n\r\t  #:-\"'\\[]{}&*!|>%@`,?~=.a1é漢😀\0\u001b\u0085\u00a0\u2028\ufeff\u0301",
  ...["---", "...", "\r\n", ": ", " #", "- ", "```", "[[", "]]", "](", "kb://", "# ", "title: ", "tags: "],
  ...["null", "no", "1.10", "0x1f", "2024-02-30", "__proto__", "J\u030c", "İ", "<<", "../"],
];

/** Any Unicode text, with a bias to what YAML and Markdown give a meaning. */
export const anyText = fc.oneof(
  { arbitrary: madeOf(TROUBLE), weight: 4 },
  { arbitrary: fc.string({ unit: "binary" }), weight: 1 },
);
