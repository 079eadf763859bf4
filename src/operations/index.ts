import { brief } from "./brief.ts";
import { check } from "./check.ts";
import { delivered } from "./delivered.ts";
import { doctor } from "./doctor.ts";
import { edit } from "./edit.ts";
import { forget } from "./forget.ts";
import { history } from "./history.ts";
import { learn } from "./learn.ts";
import { list } from "./list.ts";
import { marked } from "./marked.ts";
import type { Operation } from "./operation.ts";
import type { InputOf } from "./parameters.ts";
import { pin, unpin } from "./pin.ts";
import { rebuild } from "./rebuild.ts";
import { recall } from "./recall.ts";
import { recover } from "./recover.ts";
import { relevant } from "./relevant.ts";
import { remember } from "./remember.ts";
import { repair } from "./repair.ts";
import { resolve } from "./resolve.ts";
import { retag } from "./retag.ts";
import { review } from "./review.ts";
import { rules } from "./rules.ts";
import { search } from "./search.ts";
import { share } from "./share.ts";
import { stats } from "./stats.ts";
import { sync } from "./sync.ts";
import { tags } from "./tags.ts";

const ALL = [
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
  learn,
  rebuild,
  doctor,
  check,
  sync,
  stats,
  retag,
  relevant,
  delivered,
  marked,
  resolve,
  share,
  pin,
  unpin,
  rules,
  recover,
  repair,
];

export const OPERATIONS: Operation[] = ALL;

type ByName = { [O in (typeof ALL)[number] as O["name"]]: O };
export type OperationName = keyof ByName;
/** What a caller passes to an operation. */
export type Input<Name extends OperationName> = InputOf<ReturnType<ByName[Name]["parameters"]>>;
export type Output<Name extends OperationName> = Awaited<ReturnType<ByName[Name]["run"]>>;

export function findOperation(name: string): Operation | undefined {
  return OPERATIONS.find((operation) => operation.name === name);
}
