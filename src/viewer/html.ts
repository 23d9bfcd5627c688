import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { policyHash } from "../system/hash.ts";
import { plain } from "../text/plain.ts";

const ICON =
  "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E%3Cpath fill='%232f7d5b' d='M3 15V6a5 5 0 0 1 10 0v9z'/%3E%3C/svg%3E";
const DOCUMENTS_TAG = '<script type="application/json" id="documents">';
const STYLE_SHEETS = ["base.css", "standing.css", "overview.css", "timeline.css", "reading.css"];

/** The built page lies in dist/page; package.json's `imports` finds it from the source and from the bundle alike. */
function asset(name: string): string {
  const path = createRequire(import.meta.url).resolve(`#page/${name}`);
  // A browser hashes the text after it has normalised the line ends.
  return readFileSync(path, "utf8").replaceAll("\r\n", "\n");
}

function allowByHash(source: string): string {
  return `'${policyHash(source)}'`;
}

/** JSON with no control characters in its strings, and no `<` that could end the element that holds it. */
export function inertJson(value: unknown): string {
  const json = JSON.stringify(value, (_, each: unknown) => (typeof each === "string" ? plain(each) : each));
  return json.replaceAll("<", "\\u003c");
}

/**
 * The whole page as one file, and the content security policy that it carries: its own script and style, and nothing
 * else. With `documents` it stands alone; without, it asks the server that it came from.
 */
export function pageHtml(documents?: Record<string, unknown>): { html: string; policy: string } {
  const script = asset("page.js");
  const style = STYLE_SHEETS.map(asset).join("\n");
  const policy = [
    "default-src 'none'",
    `script-src ${allowByHash(script)}`,
    `style-src ${allowByHash(style)}`,
    "img-src data:",
    `connect-src ${documents ? "'none'" : "'self'"}`,
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
  const html = `<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="${policy}">
<meta http-equiv="X-DNS-Prefetch-Control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Milepost</title>
<link rel="icon" href="${ICON}">
<style>${style}</style>
</head>
<body>
<noscript>This page of a Milepost run needs JavaScript. The run's final_report.md does not.</noscript>
<div id="page"></div>
${documents ? `${DOCUMENTS_TAG}${inertJson(documents)}</script>` : ""}
<script type="module">${script}</script>
</body>
</html>
`;
  return { html, policy };
}

/** Whether a file is a page that `view --export` wrote. */
export function isExport(bytes: Buffer): boolean {
  return bytes.subarray(0, 2000).includes("<title>Milepost</title>") && bytes.includes(DOCUMENTS_TAG);
}
