/** The form in which the model lists the results that a request asks for, and the files of each. */
import { GiveUp, LARGER_MODEL, type Question, type Session } from "../procedure.ts";
import { askLine, oneOf } from "../questions.ts";
import { lacked } from "../work/details.ts";
import { EXAMPLES, SUBJECT, SUBJECT_EXAMPLES, SYSTEM } from "./form-prompt.ts";

const MAX_PARTS = 40;
const MAX_TOKENS = 25 * MAX_PARTS;
const NONE = "-";
export const REPORT = "final_report.md";
const REPORT_SYSTEM = "You read a request closely, and answer one question about it.";
const LANGUAGE = '" " [A-Z] [a-zA-Z ]{2,24}';

/** One line of the form. Its paths are as the model wrote them, and may name nothing. */
export interface Line {
  title: string;
  from: string[];
  to: string | undefined;
  /** For a part of the report. It stands in for a request that also says how to keep the records, which a small model would try to write. */
  subject?: string;
}

export interface Form {
  language: string;
  lines: Line[];
  /** The question that was put, for further ones about the same request. */
  asked: Pick<Question, "system" | "examples" | "text">;
}

function grammarFor(names: string[]): string {
  return String.raw`root ::= ${LANGUAGE} ("\n- " part){1,${MAX_PARTS + 1}} "\n"{0,2}
part ::= field " | from: " ("-" | name (", " name){0,11}) " | to: " ("-" | [^|\n -] [^|\n]*)
field ::= [^|\n ] ([^|\n]* [^|\n ])?
name ::= ${oneOf([NONE, ...names])}
`;
}

function lineOf(text: string): Line[] {
  const [, title, from = "", to] = /^- (.+) \| from: (.+) \| to: (.+)$/.exec(text.trim()) ?? [];
  const named = from.split(", ").filter((name) => name !== NONE);
  return title ? [{ title, from: named, to: to === NONE ? undefined : to }] : [];
}

async function fillForm(session: Session, asked: Form["asked"], names: string[]): Promise<Form> {
  for (const temperature of [0, 0.5]) {
    const question = { ...asked, opening: "Language:", grammar: grammarFor(names), maxTokens: MAX_TOKENS, temperature };
    const { text, cutOff } = await session.ask(question);
    const [language = "", ...rest] = text.trim().split("\n");
    const lines = [...new Set(rest)].flatMap(lineOf);
    if (!cutOff && lines.length > 0 && rest.length <= MAX_PARTS) return { language, lines, asked };
  }
  throw new GiveUp(`The model could not list the goal's parts (${MAX_PARTS} at most). ${LARGER_MODEL}`);
}

/** Milepost makes the report from the other results, so what it must contain is what there is to do. */
async function reportForm(session: Session, asked: Form["asked"]): Promise<Form> {
  const text = `${asked.text}\n\nList what ${REPORT} must contain, in the request's own words.`;
  const grammar = `root ::= ${LANGUAGE} "\\n${REPORT} must contain:" ("\\n- " [^|\\n ] [^|\\n]*){1,${MAX_PARTS}} "\\n"{0,2}\n`;
  const answer = await session.ask({
    system: REPORT_SYSTEM,
    text,
    opening: "Language of the request:",
    grammar,
    maxTokens: MAX_TOKENS,
  });
  const [language = "", , ...items] = answer.cutOff ? [] : answer.text.trim().split("\n");
  const titles = items.map((item) =>
    item
      .slice(2)
      .trim()
      .replace(/^\p{Ll}/u, (letter) => letter.toUpperCase()),
  );
  const about = { system: REPORT_SYSTEM, examples: SUBJECT_EXAMPLES, text: `${asked.text}\n\n${SUBJECT}` };
  const subject = (await askLine(session, { ...about, opening: "The subject:" }, 200)) || undefined;
  return { language, lines: [...new Set(titles)].map((title) => ({ title, from: [], to: undefined, subject })), asked };
}

/**
 * The results that a request asks for. `words` are the user's own, without what came before them. The model is shown
 * `files`, and may also draw on the `others` that it names.
 */
export async function formFor(
  session: Session,
  { request, words }: { request: string; words: string },
  files: string[],
  others: string[],
): Promise<Form> {
  const asked = { system: SYSTEM, examples: EXAMPLES, text: `Files: ${files.join(", ") || "none"}\n${request}` };
  const names = [...files, ...others];
  const report = words.includes(REPORT) && !files.includes(REPORT) ? await reportForm(session, asked) : undefined;
  const form = await fillForm(session, asked, names);
  if (!report?.lines.length) return form;
  const inReport = [REPORT, ...report.lines.map(({ title }) => title)].join("\n");
  const isOtherWork = ({ title, from, to }: Line) =>
    to !== REPORT && (from.length > 0 || (to === undefined ? lacked(inReport, title).length > 0 : names.includes(to)));
  // Other work comes first, and the report draws on the same files.
  const from = [...new Set(form.lines.flatMap((line) => line.from))];
  return { ...report, lines: [...form.lines.filter(isOtherWork), ...report.lines.map((line) => ({ ...line, from }))] };
}
