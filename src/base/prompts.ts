import onboarder from "../../plugins/inkwell-hooks/agents/inkwell-project-onboarder.md" with { type: "text" };
import learn from "../../plugins/inkwell-hooks/skills/learn/SKILL.md" with { type: "text" };
import reviewStale from "../../plugins/inkwell-hooks/skills/review-stale/SKILL.md" with { type: "text" };
import saveMemories from "../../plugins/inkwell-hooks/skills/save-memories/SKILL.md" with { type: "text" };
import tidyMemory from "../../plugins/inkwell-hooks/skills/tidy-memory/SKILL.md" with { type: "text" };

/** The plugin's skills and agent, which clients without plugins get as MCP prompts. */
export const PROMPTS = [saveMemories, learn, reviewStale, tidyMemory, onboarder].map((file) => {
  const [, frontmatter = "", text = ""] = /^---\r?\n(.*?)\n---\s*(.*)$/s.exec(file) ?? [];
  const field = (key: string) => new RegExp(`^${key}: (.+)`, "m").exec(frontmatter)?.[1] ?? "";
  return { name: field("name"), description: field("description"), text };
});
