/** The parts of a request: what the model says of them, as far as the workspace and the user's words bear it out. */
import { brief } from "../../text/clip.ts";
import { fileNamesIn } from "../../text/file-names.ts";
import { folded } from "../../text/plain.ts";
import { isTestFile } from "../../text/test-files.ts";
import { isBinary, isTable, isText } from "../files.ts";
import type { Method } from "../methods.ts";
import { GiveUp, type Session } from "../procedure.ts";
import { choose } from "../questions.ts";
import { requestOf, type Situation } from "../situation.ts";
import { type Form, formFor, type Line } from "./form.ts";
import { EXAMPLES, SYSTEM } from "./form-prompt.ts";
import { withoutLooseLines } from "./loose-lines.ts";
import { type Part, partOf } from "./part.ts";
import { Paths } from "./paths.ts";

/** Each of these can do the work of those before it. */
const STRENGTH: Method[] = ["write", "read", "calculate", "run"];

/** A file that the user names, that is not there and that no part makes, is never passed over without a question. */
async function isToBeMade(
  session: Session,
  situation: Situation,
  { asked }: Pick<Form, "asked">,
  name: string,
): Promise<boolean> {
  // `Node.js` and `example.com` may be something else; `notes.txt` is a file.
  const isFile = isText(name) || isTable(name) || isBinary(name) || name.endsWith(".json");
  const options = ["an existing file", "a new file", ...(isFile ? [] : ["not a file"])];
  const text = `${asked.text}\n\nWhat is ${name} in this request: ${options.join(", or ")}?`;
  const answer = await choose(session, { ...asked, text, opening: `${name} is` }, options);
  if (answer === "an existing file" || answer === undefined) throw new GiveUp(await situation.describeLack(name));
  return answer === "a new file";
}

/** Gives up if the goal needs a file that is not there, and that another's plan has passed over. */
export async function refuseUnexplained(session: Session, situation: Situation): Promise<void> {
  const { absent, instructions } = situation.state;
  const asked = { system: SYSTEM, examples: EXAMPLES, text: requestOf(situation, 0) };
  for (const { name, is } of absent) {
    const isOpen = is === "unexplained" && !instructions.some(({ text }) => text.includes(name));
    if (isOpen && situation.absentNames(name).length > 0) await isToBeMade(session, situation, { asked }, name);
  }
}

function place(name: string, parts: Part[], named: string[]): void {
  const unnamed = parts.filter(({ output }) => output === undefined);
  if (unnamed.length === 0)
    parts.push({ title: name, method: named.length > 0 ? "read" : "write", sources: named, output: name });
  for (const part of unnamed.length === parts.length ? unnamed : unnamed.slice(-1)) part.output = name;
}

/** A title that names a new file, for which no line is meant, says where the line's result goes. */
function aimed(line: Line, unplaced: string[]): Line {
  const to = unplaced.find((name) => folded(line.title).includes(folded(name)));
  return to ? { ...line, to } : line;
}

/** A line for each of some files that the user never named is one job on all of them, which the model has unrolled. */
function rolledUp(lines: Line[], paths: Paths, words: string): Line[] {
  const isOnOneFile = ({ from, to }: Line) =>
    from.length === 1 && to && ![...from, to].some((path) => paths.isNamed(path));
  // An edit takes one file at a time.
  if (lines.length < 3 || !lines.every(isOnOneFile) || lines.every(({ from, to }) => from[0] === to)) return lines;
  return [{ title: brief(words, 100), from: lines.flatMap(({ from }) => from), to: undefined }];
}

/** The method that does two neighbours at one go, if they fill one file, ask about the same figures or are one repair. */
function sharedMethod(a: Part, b: Part): Method | undefined {
  // Making a test pass is no second repair.
  if (a.method === "fix" && b.method === "fix" && isTestFile(b.output ?? "")) return "fix";
  if (a.output !== b.output) return undefined;
  if (a.method === b.method) return a.output || !["write", "budget"].includes(a.method) ? a.method : undefined;
  const ranks = [a, b].map(({ method }) => STRENGTH.indexOf(method));
  return a.output && !ranks.includes(-1) ? STRENGTH[Math.max(...ranks)] : undefined;
}

function joined(parts: Part[]): Part[] {
  const all: Part[] = [];
  for (const part of parts) {
    const last = all.at(-1);
    const method = last && sharedMethod(last, part);
    if (!last || !method) all.push(part);
    else {
      const sources = [...new Set([...last.sources, ...part.sources.filter((path) => path !== part.output)])];
      Object.assign(last, { title: `${last.title}; ${part.title}`, method, sources });
    }
  }
  return all;
}

/**
 * The parts of a request, in order. `words` are the user's own, without what came before them. Gives up if a part
 * cannot be done, or needs a file that is not there.
 */
export async function partsOf(session: Session, situation: Situation, request: string, words: string) {
  const paths = new Paths(situation, request, await situation.listFiles());
  const named = fileNamesIn(words).flatMap((name) => paths.find(name));
  // One that starts with a dot is more often an extension.
  const absent = situation.absentNames(words).filter((name) => !name.startsWith(".") && !paths.isRecord(name));
  const form = await formFor(session, { request, words }, paths.shown(), [...paths.namedFolders(), ...absent]);
  const unplaced = absent.filter((name) => !form.lines.some(({ from, to }) => [...from, to].includes(name)));
  const listed = rolledUp(form.lines, paths, words)
    .map((line) => aimed(line, unplaced))
    .filter(({ to = "" }) => !paths.isBookkeeping(to));
  const lines = listed.some(({ subject }) => subject) ? listed : await withoutLooseLines(session, listed, words);
  if (lines.length === 0)
    throw new GiveUp("The goal speaks only of the records, which Milepost keeps itself. Say what is to be done.");

  const parts: Part[] = [];
  for (const line of lines) {
    const { from, to } = line;
    const lacking = from.find((name) => paths.find(name).length === 0);
    if (lacking && (lacking !== to || !(await isToBeMade(session, situation, form, lacking))))
      throw new GiveUp(await situation.describeLack(lacking));
    // A file that is made from nothing, or that only a title names, may be one that the user takes to be there.
    const target = paths.asNamed(to ?? "");
    const isDoubtful = from.length === 0 || unplaced.includes(to ?? "");
    if (target && isDoubtful && paths.find(target).length === 0 && folded(words).includes(folded(target)))
      await isToBeMade(session, situation, form, target);
    const part = await partOf(
      { session, form, paths, words, named, isOnlyPart: lines.length === 1 },
      line,
      parts.at(-1),
    );
    parts.push(part);
    if (part.output) paths.add(part.output);
  }
  for (const name of absent)
    if (paths.find(name).length === 0 && (await isToBeMade(session, situation, form, name))) place(name, parts, named);
  return { form, parts: joined(parts) };
}
