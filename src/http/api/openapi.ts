import { HTTP_STATUS } from "../../base/errors.ts";
import { VERSION } from "../../base/version.ts";
import { outputSchemaOf } from "../../operations/outputs.ts";
import { inputSchemaOf } from "../../operations/parameters.ts";
import type { Route } from "../route.ts";

const FAILURE = {
  type: "object",
  required: ["error", "code", "detail"],
  properties: {
    error: { type: "string", description: "The cause, and what to do next" },
    code: { type: "string", enum: Object.keys(HTTP_STATUS) },
    detail: { type: "string", description: "The same as error" },
    problem: { type: "string", description: "For some failures, the cause alone" },
  },
};

const CALLER_HEADERS = Object.entries({
  "Inkwell-Project": "The current project: a name, or a repository as host/path",
  "Inkwell-Hide-Queries": "With true, the query of a search is not logged",
  "Inkwell-Client": "The default source of what is written",
}).map(([name, description]) => ({ name, in: "header", description, schema: { type: "string" } }));

const json = (schema: object) => ({ "application/json": { schema } });

/** Serves the OpenAPI document of `routes` and of this route itself. */
export function openApiRoute(routes: Route[], hasKeys: boolean): Route {
  const self: Route = {
    method: "get",
    path: "/api/openapi.json",
    summary: "This document",
    key: "any",
    handle: (c) => c.json(documentOf([...routes, self], hasKeys)),
  };
  return self;
}

function documentOf(routes: Route[], hasKeys: boolean) {
  const byPath = Map.groupBy(routes, ({ path }) => path.replace(/:(\w+)/g, "{$1}"));
  const paths = [...byPath].map(([path, methods]) => [
    path,
    Object.fromEntries(methods.map((route) => [route.method, operationOf(route)])),
  ]);
  return {
    openapi: "3.1.0",
    info: { title: "Inkwell", version: VERSION },
    security: hasKeys ? [{ key: [] }] : [],
    paths: Object.fromEntries(paths),
    components: {
      schemas: { Failure: FAILURE },
      securitySchemes: { key: { type: "http", scheme: "bearer" } },
    },
  };
}

function operationOf({ method, path, summary, description, key, query = {}, body, output, produces }: Route) {
  const inPath = [...path.matchAll(/:(\w+)/g)].map(([, name]) => ({
    name,
    in: "path",
    required: true,
    schema: { type: "string" },
  }));
  const inQuery = Object.entries(query).map(([name, { schema, required }]) => ({
    name,
    in: "query",
    description: schema.description,
    required,
    schema,
  }));
  const input = body && inputSchemaOf(body);
  return {
    operationId: [method, ...path.split(/\W+/).filter((word) => word && word !== "api")].join("_"),
    summary,
    description,
    security: key === "none" ? [] : undefined,
    parameters: [...inPath, ...inQuery, ...(key ? [] : CALLER_HEADERS)],
    requestBody: input && {
      required: "required" in input,
      content: json({ ...input, additionalProperties: false }),
    },
    responses: {
      200: {
        description: "Success",
        content: { [produces ?? "application/json"]: { schema: output ? outputSchemaOf(output()) : {} } },
      },
      default: { description: "Failure", content: json({ $ref: "#/components/schemas/Failure" }) },
    },
  };
}
