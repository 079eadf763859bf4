import type { Context } from "hono";

/** The nonce is for the style sheet that the editor adds; scripts come from this server's files alone. */
const policyWith = (nonce: string) =>
  [
    "default-src 'none'",
    "script-src 'self'",
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self'",
    "connect-src 'self'",
    "form-action 'self'",
    "base-uri 'none'",
    "frame-ancestors 'none'",
  ].join("; ");

/** The HTML shell of every page. It holds nothing from the store or the request. */
export function page(c: Context, name: "app" | "login" | "link-login" | "admin"): Response {
  const nonce = crypto.randomUUID().replaceAll("-", "");
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Inkwell</title>
<link rel="icon" href="/static/icon.svg">
<link rel="stylesheet" href="/static/main.css">
<script type="module" blocking="render" src="/static/main.js" nonce="${nonce}"></script>
</head>
<body data-page="${name}"><noscript>The dashboard needs JavaScript; allow it for this address.</noscript></body>
</html>
`;
  return c.html(html, 200, {
    "content-security-policy": policyWith(nonce),
    "referrer-policy": "same-origin",
    "x-dns-prefetch-control": "off",
  });
}
