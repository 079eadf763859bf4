/** The files that are measured. They are fixed here, so that a change to `init` does not move the figures. */
export const SOURCES = [
  "**/AGENTS.md",
  "**/CLAUDE.md",
  ".*/**/AGENTS.md",
  ".*/**/CLAUDE.md",
  "GEMINI.md",
  ".claude/rules/**/*.md",
  ".cursor/rules/**/*.mdc",
  ".cursorrules",
  ".github/copilot-instructions.md",
  ".github/instructions/**/*.md",
];
