import { afterEach, setDefaultTimeout } from "bun:test";
import { runCleanups } from "./inkwell.js";

setDefaultTimeout(120_000);
afterEach(runCleanups);
