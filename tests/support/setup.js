import { afterEach } from "bun:test";
import { runCleanups } from "./inkwell.js";

afterEach(runCleanups);
