/** Asked for a result outright, a small model guesses. Let it go through the files aloud first, and it mostly finds it. */
import type { Session } from "../procedure.ts";
import { type Asked, questionOn } from "./task.ts";

const SYSTEM = "You answer from the user's files. You think it through first, in short notes.";
const MAX_TOKENS = 500;
const GRAMMAR = 'root ::= ([^\\n]* "\\n")* [^\\n]*\n';

const OPENING = "Going through them:\n-";

/** The auditor is asked in other words, so that it does not share every slip. A looser question does far worse. */
const INSTRUCTIONS = {
  worker:
    "Go through the entries one by one, and say what each means for the request. A later entry can overrule an earlier one. Then conclude.",
  auditor:
    "Take each entry in turn, and note what it shows for the request. Where two disagree, the later one counts. End with the answer.",
};

/** Empty if they did not come to an end: they would hide the entries that they had not reached. */
export async function notesOn(
  task: Asked & { session: Session },
  material: string[],
  role: keyof typeof INSTRUCTIONS,
): Promise<string> {
  const question = {
    system: SYSTEM,
    text: questionOn(task, material, INSTRUCTIONS[role]),
    opening: OPENING,
  };
  const { text, cutOff } = await task.session.ask({ ...question, grammar: GRAMMAR, maxTokens: MAX_TOKENS });
  return cutOff ? "" : `${OPENING}${text.replace(/^```.*\n?/gm, "")}`.trimEnd();
}
