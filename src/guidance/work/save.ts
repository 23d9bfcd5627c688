import { change, languageOf, read } from "../files.ts";
import { GiveUp } from "../procedure.ts";
import { classify } from "../questions.ts";
import { lacked } from "./details.ts";
import { onPlacing, PLACES, PLACING } from "./prompts.ts";
import type { Task } from "./task.ts";

const MAX_SHOWN_CHARS = 600;

const linesOf = (text: string) => new Set(text.split("\n").filter((line) => line.trim() !== ""));
const isWithin = (some: Set<string>, all: Set<string>) => [...some].every((line) => all.has(line));

/** Whether the result is the user's file itself, in another order or without its repeats. */
export function rearranges({ session, output, begun }: Task, result: string): boolean {
  if (!begun?.isUsers) return false;
  const [old, now] = [linesOf(read(session, output).text), linesOf(result)];
  return isWithin(old, now) && isWithin(now, old);
}

/** The model errs both ways, so its word is taken only if no more than figures go, or the file's own lines stay. */
async function supersedes(task: Task, result: string): Promise<boolean> {
  const { session, request, output } = task;
  const held = read(session, output).text.trim();
  if (held === "" || rearranges(task, result)) return true;
  const text = onPlacing(request, output, held.slice(0, MAX_SHOWN_CHARS), result.slice(0, MAX_SHOWN_CHARS));
  if ((await classify(session, { ...PLACING, text }, PLACES)) !== PLACES[1]) return false;
  const keepsWords = held.length <= MAX_SHOWN_CHARS && !lacked(result, held).some((run) => /\p{L}/u.test(run));
  if (keepsWords || isWithin(linesOf(result), linesOf(held))) return true;
  throw new GiveUp(`The result would replace what ${output} holds. Remove that file, or name another.`);
}

/** Writes the output. To a file that was begun it adds the text, in the place of what an earlier attempt added. */
export async function save(task: Task, text: string): Promise<void> {
  const { session, output: path, begun, title } = task;
  if (begun?.isUsers) begun.isReplaced ??= await supersedes(task, text);
  if (!begun || begun.isReplaced) return change(session, "write_file", { path, content: `${text}\n` });
  const content = `${languageOf(path) === "markdown" ? `## ${title}\n\n` : ""}${text}\n`;
  if (begun.added === undefined) change(session, "write_file", { path, content: `\n${content}`, append: true });
  else if (begun.added !== content) change(session, "edit_file", { path, old_text: begun.added, new_text: content });
  begun.added = content;
}
