/** What a result must hold, in the user's own words: the model copies them out, and code looks for them. */
import { fileNamesIn } from "../../text/file-names.ts";
import { folded } from "../../text/plain.ts";
import { isText } from "../files.ts";
import { oneOf } from "../questions.ts";
import { CHANGES, DETAILS, LIST_CHANGES, LIST_DETAILS } from "./prompts.ts";
import { questionOn, type Task } from "./task.ts";

const ITEMS = '" " item ("; " item){0,11} [.\\n]?\nitem ::= [^;#*\\[\\n ] [^;\\[\\n]*\n';
const SAYS = "\nIt must say:";
/** Wishes for the style have a line of their own, or the model would list them, and then write them into the text. */
const LISTS = {
  details: {
    ...DETAILS,
    instruction: LIST_DETAILS,
    opening: "How:",
    grammar: `root ::= " " [^\\n]+ ${oneOf([SAYS])} ${ITEMS}`,
  },
  changes: { ...CHANGES, instruction: LIST_CHANGES, opening: "Changes:", grammar: `root ::= ${ITEMS}` },
};
/** A word is found by its start, whatever its ending. */
const STEM = 5;

const runsOf = (text: string) => folded(text).match(/\p{L}+|\p{N}+/gu) ?? [];
const isFigure = (run: string) => /\p{N}/u.test(run);

/** The runs of letters or digits in `phrase` that `text` lacks. "7 PM" has all of "7pm". */
export function lacked(text: string, phrase: string): string[] {
  const has = runsOf(text);
  return runsOf(phrase).filter(
    (run) =>
      !has.some((each) =>
        isFigure(run) ? each === run || Number(each) === Number(run) : each.includes(run.slice(0, STEM)),
      ),
  );
}

/** The runs of `phrase` that `text` has. */
export function shared(text: string, phrase: string): string[] {
  const missing = lacked(text, phrase);
  return runsOf(phrase).filter((run) => !missing.includes(run));
}

/** A text may put a detail in other words, but it keeps the figures and at least half of the letters. */
export function mentions(text: string, detail: string): boolean {
  const missing = lacked(text, detail);
  return !missing.some(isFigure) && missing.join("").length * 2 <= runsOf(detail).join("").length;
}

/** The items of the model's list, as far as the user really wrote them. */
async function copied(task: Task, list: keyof typeof LISTS) {
  const { instruction, ...prompt } = LISTS[list];
  const text = questionOn({ ...task, earlier: "", points: [] }, [], instruction);
  const answer = await task.session.ask({ ...prompt, text, maxTokens: 150 });
  const items = (answer.text.split(SAYS).at(-1) ?? "").split(";").map((item) => item.trim().replace(/\.$/, ""));
  return [...new Set(answer.cutOff ? items.slice(0, -1) : items)].filter(
    (item) => runsOf(item).length > 0 && mentions(task.request, item),
  );
}

/** The names, figures and wishes that this text must mention. */
export async function detailsOf(task: Task): Promise<string[]> {
  const details = isText(task.output) ? await copied(task, "details") : [];
  // The model also lists what the text is called, and where it goes.
  const isLabel = (detail: string) =>
    fileNamesIn(detail).some((name) => [task.output, ...task.files].includes(name)) ||
    (!/[\p{Lu}\p{N}]/u.test(detail) && lacked(`${task.title} ${task.output}`, detail).length === 0);
  return details.filter((detail) => !isLabel(detail));
}

export function changesOf(task: Task): Promise<string[]> {
  return copied(task, "changes");
}

export function mentioning(details: string[]): string {
  return details.length > 0 ? `Mention: ${details.join("; ")}.` : "";
}
