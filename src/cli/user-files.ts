import { createReadStream } from "node:fs";
import type { Readable } from "node:stream";
import { codeOf, messageOf, UsageError } from "../errors.ts";
import { decodeLines } from "../text/encoding.ts";

const MAX_MEGABYTES = 8;

const CAUSES: Record<string, string> = {
  ENOENT: "there is no such file. Check the path",
  EISDIR: "it is a folder. Name a file",
  EACCES: "it may not be read. Check its permissions",
};

/** Text in whatever encoding it was saved, with plain line ends. The path `-` is standard input. */
export async function readUserText(path: string, what: string): Promise<string> {
  try {
    const stream: Readable = path === "-" ? process.stdin : createReadStream(path);
    const chunks: Buffer[] = [];
    let size = 0;
    for await (const chunk of stream) {
      size += chunk.length;
      if (size > MAX_MEGABYTES * 2 ** 20) throw new Error(`it is over the limit of ${MAX_MEGABYTES} MB`);
      chunks.push(chunk);
    }
    return await decodeLines(Buffer.concat(chunks));
  } catch (error) {
    const cause = CAUSES[codeOf(error) ?? ""] ?? messageOf(error).replace(/\.$/, "");
    throw new UsageError(`Cannot read the ${what} ${path === "-" ? "from standard input" : path}: ${cause}.`);
  }
}

const ODD_SPACE = /[\p{Zs}\u200b\u2060\ufeff]/gu;

/** Where YAML wants a plain space: in an indent, around a list's dash or comma, after a key, before a comment, at the end. */
const STRUCTURE = /^[\p{Zs}\u200b\u2060\ufeff-]+|\p{Zs}*[:,[{]\p{Zs}+|\p{Zs}+(?=[#\]}:])|[\p{Zs}\u200b]+$/gu;
const QUOTED = /((?<![\p{L}\p{N}])(?:"(?:[^"\\]|\\.)*"|'[^']*'))/u;

const plainSpaces = (found: string) => found.replace(ODD_SPACE, (space) => (/\p{Zs}/u.test(space) ? " " : ""));

/** Within a value, or in quotes, a space that does not break is the writer's own, as before a French colon. */
function withPlainStructure(line: string): string {
  const [, lead = "", value = ""] = /^([^:"']*:\p{Zs}+)([^\s"'[{].*)$/u.exec(line) ?? [];
  if (lead)
    return lead.replace(STRUCTURE, plainSpaces) + value.replace(/\p{Zs}+(?=#\s)|[\p{Zs}\u200b]+$/gu, plainSpaces);
  return line
    .split(QUOTED)
    .map((piece, at) => (at % 2 === 1 ? piece : piece.replace(STRUCTURE, plainSpaces)))
    .join("");
}

/** Text copied from a chat or a web page often keeps its code fence, or has spaces that do not break. */
function unpasted(text: string): string {
  return text.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, "$1$2").replace(/^.*[^\0-\x7f].*$/gm, withPlainStructure);
}

/** Editors allow comments and trailing commas in JSON settings. YAML would take such a comment for part of a key. */
function strictJson(text: string): string {
  const keepStrings = (found: string) => (found.startsWith('"') ? found : "");
  return text
    .replace(/"(?:[^"\\\n]|\\.)*"|\/\/.*|\/\*[\s\S]*?\*\//g, keepStrings)
    .replace(/"(?:[^"\\\n]|\\.)*"|,(?=\s*[}\]])/g, keepStrings);
}

/** YAML or JSON. */
export async function readData(path: string, what: string): Promise<unknown> {
  const text = unpasted(await readUserText(path, what));
  try {
    return JSON.parse(/^\s*[{/]/.test(text) ? strictJson(text) : text);
  } catch {
    const { parse } = await import("yaml");
    try {
      return parse(text, { merge: true, logLevel: "error" });
    } catch (error) {
      throw new UsageError(`The ${what} ${path} is not valid YAML or JSON. Mend it here: ${messageOf(error).trim()}`);
    }
  }
}
