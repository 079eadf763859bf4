import { choiceFlag } from "./flags.ts";

export const SERVER_FLAGS = {
  transport: choiceFlag(["stdio"], "How clients connect"),
};
