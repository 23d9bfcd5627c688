/** Shown a faulty line, a small model copies it. Shown only the lines above, it often writes the line that should be. */
import { languageOf, type Source } from "../files.ts";
import type { Question, Session } from "../procedure.ts";
import { askLine } from "../questions.ts";

const MAX_LINES = 8;

/** The lines within a function's body, those first whose function the clues name. Indentation shows where one starts. */
function suspectLines(lines: string[], clues: string): number[] {
  const isBody = (line: string) => /^\s+[\p{L}_]/u.test(line);
  const isNamed = (at: number) => {
    const head = lines.slice(0, at).findLast((line) => /^\S/.test(line)) ?? "";
    return clues.includes(/(\w+)\s*(\(|=)/.exec(head)?.[1] ?? "\0");
  };
  const body = [...lines.keys()].filter((at) => isBody(lines[at] ?? ""));
  return [...body.filter(isNamed), ...body.filter((at) => !isNamed(at))].slice(0, MAX_LINES);
}

/** Versions of the passage, in each of which the model has written one line without having seen it. */
export async function* refilled(session: Session, file: Source, passage: string, clues: string, question: Pick<Question, "system" | "text">) {
  const lines = passage.split("\n");
  for (const at of suspectLines(lines, clues)) {
    const opening = `\`\`\`${languageOf(file.path)}\n${lines.slice(0, at).join("\n")}\n`;
    const line = await askLine(session, { ...question, opening });
    if (line !== "" && line !== lines[at]?.trim()) yield lines.with(at, `${/^\s*/.exec(lines[at] ?? "")?.[0]}${line}`).join("\n");
  }
}
