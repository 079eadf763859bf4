import { gzipSync } from "node:zlib";
import type { Handler } from "hono";
import { InkwellError } from "../../base/errors.ts";
import { shortHash } from "../../base/hash.ts";
import { findAsset } from "../../runtime/assets.ts";

const MEDIA_TYPES: Record<string, string> = {
  js: "text/javascript; charset=utf-8",
  css: "text/css; charset=utf-8",
  svg: "image/svg+xml",
};

function load(name: string) {
  const [, extension = ""] = /^[\w-]+\.(js|css|svg)$/.exec(name) ?? [];
  const type = MEDIA_TYPES[extension];
  const bytes = type && findAsset(`dashboard/${name}`);
  if (!bytes)
    throw new InkwellError(
      "not_found",
      'The dashboard has no such file; reload the page or, in a checkout, run "npm run build".',
    );
  return {
    type,
    plain: new Uint8Array(bytes),
    gzipped: new Uint8Array(gzipSync(bytes)),
    tag: `W/"${shortHash(bytes)}"`,
  };
}

export function assetHandler(): Handler {
  const loaded = new Map<string, ReturnType<typeof load>>();
  return (c) => {
    const name = c.req.param("name") ?? "";
    const asset = loaded.get(name) ?? load(name);
    loaded.set(name, asset);
    // The browser revalidates each time, so an upgrade shows at the next reload.
    const headers = {
      "content-type": asset.type,
      etag: asset.tag,
      "cache-control": "no-cache",
      vary: "accept-encoding",
    };
    if (c.req.header("if-none-match") === asset.tag) return c.body(null, 304, headers);
    if (!c.req.header("accept-encoding")?.includes("gzip")) return c.body(asset.plain, 200, headers);
    return c.body(asset.gzipped, 200, { ...headers, "content-encoding": "gzip" });
  };
}
