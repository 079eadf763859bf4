import { brief } from "./brief.ts";
import { doctor } from "./doctor.ts";
import { edit } from "./edit.ts";
import { forget } from "./forget.ts";
import { history } from "./history.ts";
import { list } from "./list.ts";
import type { Operation } from "./operation.ts";
import { rebuild } from "./rebuild.ts";
import { recall } from "./recall.ts";
import { remember } from "./remember.ts";
import { retag } from "./retag.ts";
import { review } from "./review.ts";
import { search } from "./search.ts";
import { stats } from "./stats.ts";
import { sync } from "./sync.ts";
import { tags } from "./tags.ts";

export const OPERATIONS: Operation[] = [
  search,
  recall,
  remember,
  edit,
  list,
  tags,
  forget,
  review,
  history,
  brief,
  rebuild,
  doctor,
  sync,
  stats,
  retag,
];
