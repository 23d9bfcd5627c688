import { readdir, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { readBytes } from "../documents/bytes.ts";
import { formatByName, whyNoText } from "../documents/extensions.ts";
import { isWholeImage } from "../documents/image.ts";
import { inspect, openDocument } from "../documents/open.ts";
import { readText } from "../documents/text.ts";
import { codeOf, messageOf, Refusal } from "../errors.ts";
import type { CheckContext, CheckResult } from "./check.ts";
import { readIn } from "./files.ts";
import { findLeftover } from "./leftovers.ts";
import { bodyOf } from "./outline.ts";
import { findRepetition } from "./repetition.ts";
import { fail, pass } from "./result.ts";
import { countWords } from "./words.ts";

/** Nobody writes this much prose, and nothing this large is blank. */
const LARGEST_PROSE = 4 * 1024 * 1024;

async function holdsFile(folder: string): Promise<boolean> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (!entry.isDirectory() || (await holdsFile(join(folder, entry.name)))) return true;
  }
  return false;
}

function proseProblem(text: string, path: string, asked: string): string | undefined {
  if (bodyOf(text) === "") return "has no text besides headings.";
  // Placeholders are what a template is for.
  const leftover = /template/i.test(basename(path)) ? undefined : findLeftover(text, asked);
  if (leftover)
    return `still has ${leftover}. Write the real content. (A placeholder that must stay goes in backticks.)`;
  const repetition = findRepetition(text);
  return repetition && `repeats ${repetition}. Say each thing once.`;
}

function textProblem(text: string, path: string, asked: string): string | undefined {
  if (text.trim() === "") return "is empty but for white space.";
  if (/\.(md|markdown)$/i.test(path)) return proseProblem(text, path, asked);
  if (!/\.(txt|text|rst|adoc)$/i.test(path)) return undefined;
  // A text file of a word or two on each line is a list of values, which may repeat.
  const lines = text.trim().split(/\n\s*/).length;
  // In plain text, indentation marks no code and "#" no heading.
  return lines > 3 && countWords(text) < lines * 3
    ? undefined
    : proseProblem(text.replace(/^[ \t#]+/gm, ""), path, asked);
}

const CONTAINERS: Record<string, string> = {
  pptx: "zip",
  odt: "zip",
  ods: "zip",
  odp: "zip",
  doc: "compound",
  xls: "compound",
  ppt: "compound",
  msg: "compound",
};
const KINDS: Record<string, string> = { pdf: "pdf", docx: "word", xlsx: "workbook" };

async function documentProblem(absolute: string, asked: string): Promise<string | undefined> {
  const wanted = formatByName(absolute) ?? "";
  const fake = `is not a real ${extname(absolute).toLowerCase()} file. Make it with a program that writes that format.`;
  const { size, format } = await inspect(absolute);
  if (whyNoText(absolute, "document")) {
    const isReal = format.kind === "image" && format.mediaType === `image/${wanted}`;
    return isReal && isWholeImage(await readBytes(absolute, 0, size), format.mediaType) ? undefined : fake;
  }
  if (!KINDS[wanted]) return format.kind === (CONTAINERS[wanted] ?? "text") ? undefined : fake;
  const document = await openDocument(absolute);
  if (document.kind !== KINDS[wanted]) return fake;
  return document.kind === "word" ? proseProblem(document.text, absolute, asked) : undefined;
}

/** What is wrong with an output, to follow its name in a sentence. */
async function problemOf(absolute: string, asked: string): Promise<string | undefined> {
  const stats = await stat(absolute);
  if (stats.isDirectory()) return (await holdsFile(absolute)) ? undefined : "is a folder with no file in it.";
  if (stats.size === 0) return "is empty.";
  if (formatByName(absolute)) return documentProblem(absolute, asked);
  if (stats.size > LARGEST_PROSE) return undefined;
  // Of a binary file, nothing more can be asked.
  const decoded = await readText(absolute).catch((error) =>
    error instanceof Refusal ? undefined : Promise.reject(error),
  );
  return decoded && textProblem(decoded.text, absolute, asked);
}

/** The rule for every declared output: it exists, it is not empty, and its prose is finished. `asked` is what the user said. */
export async function checkOutput(path: string, context: CheckContext, asked = ""): Promise<CheckResult> {
  try {
    const problem = await readIn(context, path, (absolute) => problemOf(absolute, asked));
    return problem ? fail(`${path} ${problem}`) : pass();
  } catch (error) {
    if (error instanceof Refusal) return fail(error.message);
    if (codeOf(error)) return fail(`${path} cannot be read: ${messageOf(error)}`);
    throw error;
  }
}
