// Finds the paths, scripts and names in an instruction file, such as AGENTS.md, that the checkout does not have.

export { isInstructionFile, judgeInstructions, judgeInstructionsSince } from "./judge.ts";
