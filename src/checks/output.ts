import { readdir, stat } from "node:fs/promises";
import { basename, extname, join } from "node:path";
import { readBytes } from "../documents/bytes.ts";
import type { Document } from "../documents/document.ts";
import { formatByName } from "../documents/extensions.ts";
import { isWholeImage } from "../documents/image.ts";
import { libreOffice } from "../documents/libreoffice.ts";
import { inspect, openDocument } from "../documents/open.ts";
import { textOf } from "../documents/read.ts";
import { readText } from "../documents/text.ts";
import type { Workbook } from "../documents/workbook.ts";
import { codeOf, messageOf, Refusal } from "../errors.ts";
import { hashJson } from "../system/hash.ts";
import type { CheckContext, CheckResult } from "./check.ts";
import { readIn } from "./files.ts";
import { findLeftover } from "./leftovers.ts";
import { bodyOf } from "./outline.ts";
import { findRepetition } from "./repetition.ts";
import { fail, listed, pass } from "./result.ts";
import { countWords } from "./words.ts";

/** Nobody writes this much prose, and nothing this large is blank. */
const LARGEST_PROSE = 4 * 1024 * 1024;

/** What is wrong with an output, to follow its name in a sentence; or what could not be checked. */
type Finding = string | { remark: string } | undefined;

async function holdsFile(folder: string): Promise<boolean> {
  for (const entry of await readdir(folder, { withFileTypes: true })) {
    if (!entry.isDirectory() || (await holdsFile(join(folder, entry.name)))) return true;
  }
  return false;
}

/** The hashes of prose that has passed. The final checks, and each round of them, judge the same texts again. */
const sound = new Set<string>();

function proseProblem(text: string, path: string, asked: string): string | undefined {
  const key = hashJson([text, path, asked]);
  const problem = sound.has(key) ? undefined : judgeProse(text, path, asked);
  if (problem === undefined) sound.add(key);
  return problem;
}

function judgeProse(text: string, path: string, asked: string): string | undefined {
  if (bodyOf(text) === "") return "has no text besides headings.";
  // Placeholders are what a template is for.
  const leftover = /template/i.test(basename(path)) ? undefined : findLeftover(text, asked);
  if (leftover)
    return `still has ${leftover}. Write the real content. (A placeholder that must stay goes in backticks.)`;
  const repetition = findRepetition(text);
  return repetition && `repeats ${repetition}. Say each thing once.`;
}

const SAMPLE = "# Title\n\nA sentence of several plain words, with a comma.\n\n- An item\n";
/** By then the first workers have sent their requests. */
const THINKING_MS = 300;
let isPrepared = false;

/** Soon loads and compiles what judging prose needs. That takes long enough to be worth doing while a model thinks. */
export function prepareProseChecks(): void {
  if (!isPrepared) setTimeout(proseProblem, THINKING_MS, SAMPLE, "", "").unref();
  isPrepared = true;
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

const MAKE_IT = "Make it with render, or with a program that writes that format.";

async function workbookProblem(workbook: Workbook): Promise<Finding> {
  if (workbook.sheets.every(({ rows, extras = [] }) => rows.length + extras.length === 0))
    return "has no cell with anything in it.";
  const { faults, uncalculated } = (await import("../documents/sheets/faults.ts")).workbookFaults(workbook);
  if (faults.length > 0) return `has faults:\n${listed(faults, 12, "\n")}`;
  return uncalculated.length > 0 ? { remark: `not calculated, so not checked: ${listed(uncalculated, 4)}` } : undefined;
}

async function contentProblem(document: Document, absolute: string, asked: string): Promise<Finding> {
  if (document.kind === "workbook") return workbookProblem(document);
  if (document.kind === "slides") {
    const text = await textOf(document);
    // A deck may well be all titles and pictures.
    return text.trim() === ""
      ? "has no slide with anything on it."
      : proseProblem(text.replace(/^#+ /gm, ""), absolute, asked);
  }
  return document.kind === "prose" && document.format !== "ipynb"
    ? proseProblem(document.text, absolute, asked)
    : undefined;
}

async function documentProblem(absolute: string, wanted: string, asked: string): Promise<Finding> {
  const fake = `is not a real ${extname(absolute).toLowerCase()} file. ${MAKE_IT}`;
  const { size, format } = await inspect(absolute);
  if (format.kind === "text" && wanted !== "ipynb") return fake;
  if (format.kind === "compound" && ["doc", "xls", "ppt"].includes(wanted) && !libreOffice()) {
    return { remark: "its content is not checked, since LibreOffice is not installed" };
  }
  const document = await openDocument(absolute);
  if (document.format !== wanted) return fake;
  if (document.kind !== "image") return contentProblem(document, absolute, asked);
  return isWholeImage(await readBytes(absolute, 0, size), document.mediaType) ? undefined : fake;
}

async function problemOf(absolute: string, asked: string): Promise<Finding> {
  const stats = await stat(absolute);
  if (stats.isDirectory()) return (await holdsFile(absolute)) ? undefined : "is a folder with no file in it.";
  if (stats.size === 0) return "is empty.";
  const wanted = formatByName(absolute);
  if (wanted) return documentProblem(absolute, wanted, asked);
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
    return typeof problem === "string" ? fail(`${path} ${problem}`) : pass(problem?.remark);
  } catch (error) {
    if (error instanceof Refusal) return fail(error.message);
    if (codeOf(error)) return fail(`${path} cannot be read: ${messageOf(error)}`);
    throw error;
  }
}
