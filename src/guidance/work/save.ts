import { isDeepStrictEqual } from "node:util";
import { change, languageOf, read } from "../files.ts";
import { GiveUp } from "../procedure.ts";
import { classify } from "../questions.ts";
import { lacked } from "./details.ts";
import { onPlacing, PLACES, PLACING } from "./prompts.ts";
import type { Task } from "./task.ts";

const MAX_SHOWN_CHARS = 600;

const linesOf = (text: string) => text.split(/\r?\n/).filter((line) => line.trim() !== "");

/** What the user had in the output before any attempt, if it is theirs. */
function heldIn({ session, output, begun }: Task): string | undefined {
  if (begun?.isUsers) begun.held ??= read(session, output).text.trim();
  return begun?.held;
}

/** Whether the result is the user's file itself, in another order. */
export function rearranges(task: Task, result: string): boolean {
  const [old, now] = [linesOf(heldIn(task) ?? ""), linesOf(result)];
  return !isDeepStrictEqual(old, now) && isDeepStrictEqual(old.toSorted(), now.toSorted());
}

/** The model errs both ways, so its word is taken only if no more than figures change, or the result is of the file's own lines. */
async function supersedes(task: Task, result: string): Promise<boolean> {
  const { session, request, output } = task;
  const held = heldIn(task);
  if (held === undefined) return false;
  if (held === "" || rearranges(task, result)) return true;
  const text = onPlacing(request, output, held.slice(0, MAX_SHOWN_CHARS), result.slice(0, MAX_SHOWN_CHARS));
  const isWanted = (await classify(session, { ...PLACING, text }, PLACES)) === PLACES[1];
  if (!isWanted && !task.begun?.isReplaced) return false;
  const [old, now] = [linesOf(held), linesOf(result)];
  const keepsWords = old.length === now.length && !lacked(result, held).some((run) => /\p{L}/u.test(run));
  const known = new Set(old);
  if (isWanted && (keepsWords || now.every((line) => known.has(line)))) return true;
  throw new GiveUp(`The result would replace what you had in ${output}. Remove that file, or name another.`);
}

/** Writes the output. To a file that was begun it adds the text, in the place of what an earlier attempt added. */
export async function save(task: Task, text: string): Promise<void> {
  const { session, output: path, begun, title } = task;
  if (begun && begun.added === undefined) begun.isReplaced = await supersedes(task, text);
  if (!begun || begun.isReplaced) return change(session, "write_file", { path, content: `${text}\n` });
  const content = `${languageOf(path) === "markdown" ? `## ${title}\n\n` : ""}${text}\n`;
  if (begun.added === undefined) change(session, "write_file", { path, content: `\n${content}`, append: true });
  else if (begun.added !== content) change(session, "edit_file", { path, old_text: begun.added, new_text: content });
  begun.added = content;
}
