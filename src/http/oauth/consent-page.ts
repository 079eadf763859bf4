import { createHash } from "node:crypto";
import type { Context } from "hono";
import { html, raw } from "hono/html";
import type { ContentfulStatusCode } from "hono/utils/http-status";
import { isLoopback } from "../../base/loopback.ts";

// The page stays while the client's own loads, or for good if an app opens. A second click would answer again.
const ANSWER_ONCE = `
const sent = document.getElementById("sent");
const once = (event) => {
  if (!sent.hidden) event.preventDefault();
  sent.hidden = false;
};
addEventListener("submit", once);
document.querySelector("a")?.addEventListener("click", once);
addEventListener("pageshow", ({ persisted }) => persisted && (sent.hidden = true));
`;
const SENT = html`<p id="sent" class="dim small" role="status" hidden>Your answer was sent. To answer again, reload this page.</p>`;

// No `form-action`: browsers apply it to each redirect after the form, and a client may pass the code on.
const HEADERS = {
  "content-security-policy": `default-src 'none'; script-src 'sha256-${createHash("sha256").update(ANSWER_ONCE).digest("base64")}'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'`,
  "x-frame-options": "DENY",
  // With no-referrer the form would be sent with the Origin "null", which the server refuses.
  "referrer-policy": "same-origin",
};

interface Question {
  name: string;
  returnsTo: string;
  issuer: string;
  onlyReads: boolean;
  problem?: string;
}

export function consentPage(c: Context, question: Question, status: ContentfulStatusCode = 200) {
  const { name, returnsTo, issuer, onlyReads, problem } = question;
  const form = html`<form class="card login" method="post">
<h1>Connect <bdi>${name || "a client without a name"}</bdi>?</h1>
<p>It will be able to ${onlyReads ? "read, but not change," : "do all that your key can in"} the memory at ${issuer}.</p>
<p>You will return to <strong>${placeOf(returnsTo)}</strong>, which gets this access:</p>
<p><code>${new URL(returnsTo).href}</code></p>
<p class="dim small">A client chooses its own name. Go on only if you started this yourself and know that address.</p>
<label>Inkwell key <input type="password" name="key" required autocomplete="current-password" autofocus></label>
<p class="dim small">The client does not see the key. With a read-only key, it can only read.</p>
${problem && html`<p class="banner bad" role="alert">${problem}</p>`}
<button type="submit" class="primary">Allow</button>
<button type="submit" name="deny" value="true" formnovalidate>Deny</button>
${SENT}
</form>`;
  return page(c, form, status);
}

/** `back` tells the client of the problem. */
export function problemPage(c: Context, problem: string, back?: string) {
  const card = html`<div class="card login">
<h1>The client cannot connect</h1>
<p class="banner bad" role="alert">${problem}</p>
${back && html`<p><a href="${back}">Return to ${placeOf(back)}</a></p>`}
${SENT}
</div>`;
  return page(c, card, 400);
}

function placeOf(address: string): string {
  const { protocol, host, hostname } = new URL(address);
  if (!/^https?:$/.test(protocol)) return `the app that opens ${protocol} links`;
  return isLoopback(hostname) ? `a program on your computer (${host})` : host;
}

/** Its addresses are relative, so that it works under the path of a --public-url. */
async function page(c: Context, content: ReturnType<typeof html>, status: ContentfulStatusCode) {
  const whole = await html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Connect to Inkwell</title>
<link rel="icon" href="../static/icon.svg">
<link rel="stylesheet" href="../static/main.css">
</head>
<body><main>${content}</main><script>${raw(ANSWER_ONCE)}</script></body>
</html>
`;
  return c.html(whole.toString(), status, HEADERS);
}
