import { BUILT_IN_SCHEMA } from "../entry/schema.ts";
import type { Caller } from "../knowledge/projects/index.ts";
import { parseArguments } from "../operations/parameters.ts";
import { review, reviewEach } from "../operations/review.ts";
import type { ResultFor, Service } from "../operations/service.ts";

/** A server can ask the client's checkout about one entry in a call, so a review of several is sent one by one. */
export function withBulkReview(service: Service): Service {
  return {
    ...service,
    async call<Name extends string>(name: Name, args: unknown, caller: Caller) {
      const result =
        name === "review"
          ? reviewEach(parseArguments(name, review.parameters(BUILT_IN_SCHEMA), args), (one) =>
              service.call<string>(name, one, caller),
            )
          : service.call<string>(name, args, caller);
      return (await result) as ResultFor<Name>;
    },
  };
}
