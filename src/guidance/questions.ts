/**
 * The shapes that an answer can have. Each grammar leaves the model its natural way to stop: a small model that is
 * denied one does not end sooner, it rambles.
 */
import { either, literal } from "../model/local/run/schema-grammar.ts";
import { fenceFor } from "../text/markdown.ts";
import type { Question, Session } from "./procedure.ts";

type Asked = Omit<Question, "grammar" | "maxTokens">;

export function oneOf(texts: readonly string[]): string {
  return either(texts.map(literal));
}

/** The model's choice, or undefined if it answered something else. */
export async function choose<Option extends string>(
  session: Session,
  question: Asked,
  options: readonly Option[],
): Promise<Option | undefined> {
  const grammar = `root ::= ${question.opening ? '" " ' : ""}${oneOf(options)}\n`;
  const { text } = await session.ask({ ...question, grammar, maxTokens: 150 });
  return options.find((option) => option === text.trim());
}

/** {@link choose}, after a few words of the model's own in English, which make its choice far surer in any language. */
export async function classify<Option extends string>(
  session: Session,
  question: Asked,
  options: readonly Option[],
): Promise<Option | undefined> {
  const grammar = `root ::= [a-z] [^:\\n]{2,60} ": " ${oneOf(options)}\n`;
  const { text } = await session.ask({ ...question, grammar, maxTokens: 40 });
  return options.find((option) => text.trim().endsWith(option));
}

/** Whether the model says yes after a sentence of its own. It leans to yes, so code has to bound what that decides. */
export async function agrees(session: Session, question: Asked): Promise<boolean> {
  const grammar = 'root ::= [^\\n]+ "\\n"{1,2} "Answer: " ("yes" | "no")\n';
  const { text } = await session.ask({ ...question, grammar, maxTokens: 120 });
  return text.trim().endsWith("Answer: yes");
}

/** One line, or nothing if the model did not end it. */
export async function askLine(session: Session, question: Asked, maxTokens = 60): Promise<string> {
  const { text, cutOff } = await session.ask({ ...question, grammar: 'root ::= [^\\n]+ "\\n"{0,2}\n', maxTokens });
  return cutOff ? "" : (text.trim().split("\n")[0] ?? "");
}

interface Block {
  language: string;
  /** What the block is likely to repeat, which may hold fences itself. */
  like?: string;
  maxTokens: number;
}

async function askFenced(session: Session, question: Asked, block: Block, fence: string, rules: string) {
  const { text, cutOff } = await session.ask({
    ...question,
    opening: `${fence}${block.language}\n`,
    grammar: `root ::= (line "\\n")+ (line | "${fence}" "\\n"{0,2})\n${rules}\n`,
    maxTokens: block.maxTokens,
  });
  const content = text.trimEnd().endsWith(fence) ? text.trimEnd().slice(0, -fence.length) : text;
  return cutOff || content.trim() === "" ? undefined : content.trimEnd();
}

/** What the model writes in a fenced block, which keeps its chatter out. Undefined if it is empty or has no end. */
export function askBlock(session: Session, question: Asked, block: Block): Promise<string | undefined> {
  const fence = fenceFor(block.like ?? "");
  return askFenced(session, question, block, fence, `line ::= "\`"{0,${fence.length - 1}} ([^\`\\n] [^\\n]*)?`);
}

/** Square brackets only for a box to tick, so that no blank to fill in can open. Code may stand in a fence of its own. */
const PROSE =
  'line ::= "- [ ] "? "`"{0,2} ([^`\\n\\[] [^\\n\\[]*)? | "```" ("bash" | "sh" | "python" | "javascript" | "js" | "json" | "yaml" | "sql") "\\n" (([^`\\n] [^\\n]*)? "\\n")+ "```"';

/** {@link askBlock} for a text that people will read. */
export function askProse(session: Session, question: Asked, block: Block): Promise<string | undefined> {
  return askFenced(session, question, block, "```", PROSE);
}
