import { fenced } from "../text/markdown.ts";
import { plain } from "../text/plain.ts";
import { inert } from "./inert.ts";
import { withoutStatus } from "./markdown.ts";

/** Puts a checked file into the report, where it must neither pass for a record's own line nor swallow what follows. */

const FENCE = /^( {0,3})(`{3,}(?!.*`)|~{3,})/;
const HEADING = /^ {0,3}(#{1,6})(?:[ \t]+(.*))?$/;
const UNDERLINE = /^ {0,3}(=+|-+)[ \t]*$/;
const OPENS_A_BLOCK = /^(\s*$| {4}|\t| {0,3}([>|]|([-+*]|\d+[.)])(\s|$)))/;

interface Line {
  text: string;
  code: boolean;
  level?: number;
}

/** Code is shown as it is, so a space is all that keeps its lines from being a record's. */
function asCode(text: string): string {
  return text.replace(/^(?=#+\s*status\b)/gim, " ");
}

export function embedCode(text: string, language: string): string {
  return fenced(asCode(plain(text)), language);
}

function addProse(lines: Line[], text: string): void {
  const above = lines.at(-1);
  const heading = HEADING.exec(text);
  const underlines =
    above && !above.code && !above.level && !OPENS_A_BLOCK.test(above.text) && !UNDERLINE.test(above.text);
  if (heading) lines.push({ text: heading[2] ?? "", code: false, level: heading[1]?.length });
  else if (underlines && UNDERLINE.test(text)) above.level = text.includes("=") ? 1 : 2;
  else lines.push({ text, code: false });
}

function scan(markdown: string): Line[] {
  const lines: Line[] = [];
  let open: { indent: string; fence: string } | undefined;
  for (const text of markdown.split("\n")) {
    const [, indent = "", fence] = FENCE.exec(text) ?? [];
    if (open === undefined && fence === undefined) {
      addProse(lines, text);
      continue;
    }
    lines.push({ text, code: true });
    if (open === undefined) open = fence === undefined ? undefined : { indent, fence };
    else if (fence?.startsWith(open.fence) && text.trim() === fence) open = undefined;
  }
  return open === undefined ? lines : [...lines, { text: open.indent + open.fence, code: true }];
}

function wordsOf(text: string): string[] {
  return text.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];
}

/** A file's own title goes if the section's says it all. If it says more it stays, but not as a second heading. */
function withoutOwnTitle(lines: Line[], title: string): Line[] {
  const [first, ...rest] = lines;
  if (!first?.level) return lines;
  const [own, section] = [wordsOf(first.text), wordsOf(title)];
  if (own.join(" ") === section.join(" ")) return rest;
  if (first.level > 1 || rest.some(({ level }) => level === 1)) return lines;
  if (own.every((word) => section.includes(word))) return rest;
  const bold = { text: `**${withoutStatus(first.text.replaceAll("**", "").trim())}**`, code: false };
  return rest[0]?.text === "" ? [bold, ...rest] : [bold, { text: "", code: false }, ...rest];
}

/** Markdown as the body of the second-level section `title`: its headings move below that level. */
export function embed(markdown: string, title: string): string {
  const lines = withoutOwnTitle(scan(plain(markdown).trim()), title);
  const top = lines.reduce((least, { level }) => Math.min(least, level ?? 6), 6);
  const rendered = lines.map(({ text, code, level }) => {
    if (code) return asCode(text);
    return level ? `${"#".repeat(Math.min(6, level - top + 3))} ${withoutStatus(text)}` : text;
  });
  return inert(rendered.join("\n").trim());
}
