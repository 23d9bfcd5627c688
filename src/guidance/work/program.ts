/** The model writes a program, and the program works out the figures. */

import { digest } from "../../system/hash.ts";
import { isBinary, isTable, isText, read, type Source, shell } from "../files.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import { askBlock } from "../questions.ts";
import { unstated } from "./figures.ts";
import { excerpts, opening, passagesOf } from "./passages.ts";
import { PRINT, PROGRAMS } from "./prompts.ts";
import { type Table, tablesIn } from "./tables.ts";
import { type Asked, heat, questionOn, shown, type Task, TRIES } from "./task.ts";

const SAMPLE_ROWS = 4;
const MAX_CATEGORIES = 12;
const SAMPLE_CHARS = 1500;
/** Well within what one command may hold, in any script. */
const PIECE_CHARS = 30_000;

type Sum = Asked & Pick<Task, "session" | "sources" | "output" | "fault" | "room">;

const variableOf = (at: number, all: unknown[]) => (all.length > 1 ? `rows${at + 1}` : "rows");

/** The columns, a few rows and the values that a filter could name. */
function describe({ name, header, rows }: Table, at: number, all: Table[]): string {
  const sample = rows
    .slice(0, SAMPLE_ROWS)
    .map((row) => JSON.stringify(Object.fromEntries(header.map((title, at) => [title, row[at]]))));
  const values = header.flatMap((title, at) => {
    const distinct = [...new Set(rows.map((row) => row[at]))];
    if (distinct.some((value) => typeof value === "number"))
      return distinct.includes("") ? [`"${title}" is "" in some rows.`] : [];
    return distinct.length <= MAX_CATEGORIES && distinct.length < rows.length
      ? [`"${title}" is one of ${JSON.stringify(distinct)}.`]
      : [];
  });
  return [
    `${name} is already loaded as \`${variableOf(at, all)}\`, a list of ${rows.length} dicts that begins:`,
    ...sample,
    ...values,
  ].join("\n");
}

function hereDocument(command: string, text: string): string {
  const end = `END_${digest(text).slice(0, 6)}`;
  return `${command} <<'${end}'\n${text}\n${end}`;
}

/** Lines of Python that define the tables' variables. Rows that one command cannot hold go to a temporary file first. */
function loaderOf(session: Session, tables: Table[]): string {
  if (tables.length === 0) return "";
  const lines = tables.flatMap(({ header, rows }, at) => [
    `${variableOf(at, tables)} = [dict(zip(${JSON.stringify(header)}, row)) for row in [`,
    ...rows.map((row) => `${JSON.stringify(row)},`),
    "]]",
  ]);
  const code = lines.join("\n");
  if (code.length <= PIECE_CHARS) return `${code}\n`;
  const name = `milepost-${digest(code)}.py`;
  for (const [at, piece] of passagesOf(code, PIECE_CHARS).entries())
    session.call("shell", {
      command: hereDocument(
        `cat ${at === 0 ? ">" : ">>"} "\${TMPDIR:-/tmp}/${name}"`,
        `# Part ${at + 1}\n${piece.trimEnd()}`,
      ),
    });
  return `import os; exec(open(os.environ.get("TMPDIR", "/tmp") + "/${name}", encoding="utf-8").read())\n`;
}

async function inputsOf(task: Sum) {
  const sources = task.sources.map((path) => read(task.session, path));
  const tables = (await Promise.all(sources.filter(({ path }) => isTable(path)).map(tablesIn))).flat();
  // A program cannot open a PDF or a DOCX, so the model takes the figures from its text.
  const fit = (source: Source) =>
    isBinary(source.path) ? excerpts([source], task.request, task.room) : [opening(source, SAMPLE_CHARS)];
  const texts = sources.filter(({ path }) => !isTable(path)).flatMap(fit);
  return { material: [...tables.map(describe), ...texts.map(shown)], loader: loaderOf(task.session, tables) };
}

/** Binary fractions leave tails such as 0.30000000000000004. */
function tidied(output: string): string {
  return output.replace(/\d+\.\d{9,}/g, (figure) => String(Number(Number(figure).toFixed(6))));
}

/** What is wrong with a program before it runs. */
function flawOf(code: string, { sources, part, request }: Sum, isFirst: boolean): string | undefined {
  // It has seen only the first rows, and would add up those alone.
  if (sources.some(isTable) && /=\s*\[\s*\{/.test(code)) return "It typed rows in. Use those that are already loaded.";
  // Not every figure of a request need count, so one that was passed over is pointed out only once.
  const unused = sources.length === 0 && !part && isFirst ? unstated(code.replaceAll(", ", " "), request) : [];
  return unused.length > 0 ? `It did not use these figures of the request: ${unused.join("; ")}.` : undefined;
}

const FORGOTTEN_IMPORTS = "import csv, json, math\nfrom datetime import date, datetime, timedelta\n";

/** The user's request names a file to write, and a model's program obeys. Here all that it writes is printed. */
const WRITING_PRINTS = `import builtins, os, sys
def open(path, mode="r", *more, **named):
    sys.stdout.flush()
    return builtins.open(os.dup(1), "w") if set(mode) & set("wax") else builtins.open(path, mode, *more, **named)
`;

/** What the program printed, or undefined if it wrote the output itself. With `how`, which says more, it may only print. */
export async function compute(task: Sum, how?: string): Promise<string | undefined> {
  const { session, output } = task;
  const { material, loader } = await inputsOf(task);
  const asked = isText(output) ? PRINT : `Write a program that works this out, and writes it to ${output}.`;
  const instruction = how ? `${asked} ${how}` : asked;
  const prelude = FORGOTTEN_IMPORTS + (how ? WRITING_PRINTS : "");
  let { fault } = task;
  for (let tries = 0; tries < TRIES; tries++) {
    const question = { ...PROGRAMS, text: questionOn(task, material, instruction, fault), temperature: heat(fault) };
    const code = await askBlock(session, question, { language: "python", maxTokens: 600 });
    fault = code === undefined ? "It did not come to an end. Keep it short." : flawOf(code, task, fault === undefined);
    if (fault || code === undefined) continue;
    const { printed, failed, changed, whole } = shell(session, hereDocument("python3 -", loader + prelude + code));
    if (!failed && changed.some(({ path }) => path === output)) return undefined;
    if (!failed && isText(output) && printed && whole) return tidied(printed);
    fault = failed ? `It failed with ${printed.split("\n").at(-1)}` : "It gave no result.";
  }
  throw new GiveUp(`The model's program did not work out the figures. ${fault ?? ""} ${LARGER_MODEL}`);
}
