/** One line of the form as a part of the work: its method, its sources and its output. */
import { isTestFile } from "../../text/test-files.ts";
import { isBinary, isTable, isText } from "../files.ts";
import type { Method } from "../methods.ts";
import { GiveUp, type Session } from "../procedure.ts";
import { choose } from "../questions.ts";
import type { Form, Line } from "./form.ts";
import { methodFor } from "./kind.ts";
import type { Paths } from "./paths.ts";

export interface Part {
  title: string;
  method: Method;
  sources: string[];
  /** Undefined where the user named no file. */
  output: string | undefined;
  subject?: Line["subject"];
}

interface Reading {
  session: Session;
  form: Form;
  paths: Paths;
  /** The user's own words. */
  words: string;
  /** The files that those name and that are there. */
  named: string[];
  isOnlyPart: boolean;
}

async function confirms({ session, form: { asked } }: Reading, question: string): Promise<boolean> {
  const text = `${asked.text}\n\n${question} Answer yes or no.`;
  return (await choose(session, { ...asked, text, opening: "Answer:" }, ["no", "yes"])) === "yes";
}

async function kindOf(reading: Reading, { title, subject }: Line, files: string[], barred: Method[]): Promise<Method> {
  const { session, form, words, isOnlyPart } = reading;
  if (subject && files.length === 0) barred.push("read", "edit", "fix", "run");
  if (subject && files.length === 0 && !/\p{N}/u.test(subject)) barred.push("calculate");
  if (files.length > 0 && files.every((path) => isText(path) || isTable(path))) barred.push("fix");
  const part = isOnlyPart && !subject ? undefined : title;
  const kind = await methodFor(session, { words: subject ?? words, part, files, barred });
  if (!kind) throw new GiveUp(`"${title}" cannot be done with the files and commands of this workspace.`);
  // Running a program and repairing one are easily taken for each other. A test among the files speaks for a repair.
  if (kind !== (files.some(isTestFile) ? "run" : "fix")) return kind;
  const question = `${form.asked.text}\n\nDoes the user want code repaired, or only a program run?`;
  const asked = { ...form.asked, text: question, opening: "The user wants" };
  return (await choose(session, asked, ["code repaired", "a program run"])) === "code repaired" ? "fix" : "run";
}

/** A model often gives a file that the request is about as the place for the result. */
async function outputOf(reading: Reading, wanted: string | undefined, existing: string | undefined, isSource: boolean) {
  if (wanted === undefined || existing === undefined) return wanted;
  if (isTestFile(existing) || isSource) return undefined;
  if (!reading.named.includes(existing)) return existing;
  return (await confirms(reading, `Does the user ask for the result to be put into ${existing}?`))
    ? existing
    : undefined;
}

/** Code reads a table better than a command does, and holds a text that draws on one to its figures. */
function withTables(kind: Method, sources: string[], output = ""): Method {
  if (kind === "write" && sources.some(isTable)) return "read";
  const converts = kind === "run" && sources.length > 0 && sources.every(isTable) && /\.(json|csv)$/i.test(output);
  return converts && !sources.includes(output) ? "calculate" : kind;
}

/** Gives up if the part cannot be done, has nothing to work from, or has a result that guidance cannot make. */
export async function partOf(reading: Reading, line: Line, previous?: Part): Promise<Part> {
  const { title, from: names, to = "", subject } = line;
  const { paths, form, words, named, isOnlyPart } = reading;
  const from = names.flatMap((name) => paths.find(name));
  const targets = to ? paths.find(to) : [];
  const existing = targets.length === 1 ? targets[0] : undefined;
  const wanted = paths.asNamed(to);
  const own = [...new Set([...from, ...targets, ...(isOnlyPart ? named : [])])];
  const mayBeEdit = existing !== undefined || (wanted === undefined && from.length <= 1 && targets.length === 0);
  const kind = await kindOf(reading, line, own, mayBeEdit ? [] : ["edit"]);
  // A question that the model gave no file is about what was just made, or about what the user named.
  if (own.length === 0 && (kind === "read" || kind === "calculate"))
    own.push(...(previous?.output ? [previous.output] : previous?.sources.length ? previous.sources : named));
  const needsFile = ["read", "edit", "fix"].includes(kind) || (kind === "calculate" && !/\p{N}/u.test(words));
  if (needsFile && own.length === 0)
    throw new GiveUp(
      `"${title}" needs a file to work from, and the workspace has none that fits. Name it in the goal.`,
    );

  const isChange = kind === "edit" || kind === "fix";
  // What is only looked up in a file does not go back into it.
  const isSource = kind === "read" && own.length === 1;
  const output = isChange ? (existing ?? own[0]) : await outputOf(reading, wanted, existing, isSource);
  if (output && isBinary(output) && kind !== "run")
    throw new GiveUp(`A small model is guided to write text, and cannot make ${output}. Ask for Markdown or CSV.`);
  // One file may say how another is to be read, such as which of its rows count.
  const others = named.filter((path) => !form.lines.some((each) => each.to === path));
  // Where the user named none, the model picked files by their names alone, and the answer may be next door.
  if (kind === "read" && named.length === 0 && isOnlyPart) others.push(...paths.besides(own));
  const sources = isChange || kind === "run" || own.length === 0 ? own : [...new Set([...own, ...others])];
  return { title, method: withTables(kind, sources, output), sources, output, subject };
}
