/** The model lists what the work must hold, before it sees the work. */
import { paragraphs } from "../../text/markdown.ts";
import { isTable, type Source } from "../files.ts";
import { askProse, oneOf } from "../questions.ts";
import { notesOn } from "../work/notes.ts";
import { excerpts } from "../work/passages.ts";
import { READING, withNotes } from "../work/prompts.ts";
import { questionOn, shown } from "../work/task.ts";
import { CLAIMS, listClaims } from "./prompts.ts";
import type { Scene } from "./scene.ts";

const MAX_CLAIMS = 12;
const MAX_ANSWER_TOKENS = 400;

export interface Claim {
  file: Source;
  text: string;
}

/** A list made from the notes themselves would ask for their reasons and asides too. */
async function ownAnswer({ session, request }: Scene, material: string[]): Promise<string | undefined> {
  const asked = { session, request, earlier: "", points: [], part: undefined };
  const text = questionOn(asked, material, withNotes(await notesOn(asked, material, "auditor")));
  return askProse(session, { ...READING, text }, { language: "text", maxTokens: MAX_ANSWER_TOKENS });
}

/** With `readsSources`, the model first finds the answer in them for itself. */
export async function claimsOf(scene: Scene, readsSources: boolean): Promise<Claim[]> {
  const { session, request, work, earlier, sources, room } = scene;
  const paths = work.map(({ path }) => path);
  const material = excerpts(
    [...sources.filter(({ path }) => readsSources || !isTable(path)), ...earlier],
    request,
    room,
  ).map(shown);
  const answer = readsSources ? await ownAnswer(scene, material) : undefined;
  const text = paragraphs(
    ...(answer ? [shown({ path: "The right answer", text: answer })] : material),
    request,
    listClaims(paths),
  );
  const grammar = `root ::= claim ("\\n" claim){0,${MAX_CLAIMS - 1}} "\\n"{0,2}\nclaim ::= "- " ${oneOf(paths)} ": " [^\\n]+\n`;
  const list = await session.ask({ ...CLAIMS, text, grammar, maxTokens: 30 * MAX_CLAIMS });
  const lines = list.text
    .trim()
    .split("\n")
    .slice(0, list.cutOff ? -1 : undefined);
  return [...new Set(lines)].flatMap((line) => {
    const file = work.find(({ path }) => line.startsWith(`- ${path}: `));
    return file ? [{ file, text: line.slice(file.path.length + 4).trim() }] : [];
  });
}
