/** Asked for some of a file's entries, a small model keeps wrong ones and drops right ones. One at a time, it can tell. */
import type { Source } from "../files.ts";
import { askLine, choose } from "../questions.ts";
import type { Task } from "./task.ts";

const MAX_ENTRIES = 60;
const NO_LIST = "no list";

const TEST = {
  system: `If the request wants a list of some of a file's entries, you give the question that tells whether one entry belongs in it. Otherwise you say: ${NO_LIST}`,
  examples: [
    ["I'm Kit, can you list only my duties from rota.txt", "Is Kit given a duty?"],
    ["how long is the warranty, and who do I ring? see manual.txt", NO_LIST],
    ["Wer hat laut antworten.txt abgesagt? Nur die Namen", "Does the person decline?"],
    ["sum up report.md in three points", NO_LIST],
    ["get the complaints out of reviews.txt into bad.md", "Is something complained about?"],
    ["traduce carta.txt al inglés", NO_LIST],
  ] satisfies [string, string][],
};

const JUDGE = {
  system: "You answer a question about a short text, with yes or no.",
  examples: [
    ["Question: Is Kit given a duty?\nText: Wed: Ola opens, and Bo does the till.", "no"],
    ["Question: Does the person decline?\nText: Lea: shame, I'm working that night", "yes"],
    ["Question: Does the person decline?\nText: Tim: great, should I bring a salad?", "no"],
    ["Question: Is something complained about?\nText: Nice room. The tap dripped all night.", "yes"],
  ] satisfies [string, string][],
};

/** Short paragraphs where the file is made of those, and otherwise its lines. */
function entriesOf(text: string): string[] {
  const blocks = text.trim().split(/\n\s*\n/);
  const areEntries = blocks.length > 3 && blocks.every((block) => block.split("\n").length <= 4 && !/^\s*[-*] /m.test(block));
  return areEntries ? blocks : text.split("\n").filter((line) => line.trim() !== "");
}

/** The entries that the request picks out, or undefined if it wants no such list. */
export async function sifted({ session, request, part }: Task, { path, text }: Source): Promise<Source | undefined> {
  const entries = entriesOf(text);
  if (entries.length < 4 || entries.length > MAX_ENTRIES) return undefined;
  const test = await askLine(session, { ...TEST, text: [request.replace(/^Request:\n/, ""), part].filter(Boolean).join("\nOnly this part: ") });
  if (!test.endsWith("?")) return undefined;
  const kept: string[] = [];
  for (const entry of entries) {
    const answer = await choose(session, { ...JUDGE, text: `Question: ${test}\nText: ${entry}` }, ["no", "yes"]);
    if (answer !== "no") kept.push(entry);
  }
  return kept.length > 0 ? { path, text: kept.join("\n") } : undefined;
}
