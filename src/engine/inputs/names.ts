import { absentNames } from "../../workspace/absent-names.ts";
import { nearNames } from "../../workspace/near-names.ts";
import type { Run } from "../run.ts";

/** The files that the user has named, in the goal or since, and that are not in the workspace now. */
export function absentNow({ state, workspace }: Run): string[] {
  // An answer is kept with its question, which is a worker's wording and not the user's.
  const ownWords = (text: string) =>
    state.questions.reduce((rest, question) => rest.replace(`"${question.text}"`, ""), text);
  const said = [state.goal, ...state.instructions.map(({ text }) => ownWords(text))].join("\n");
  return absentNames(said, workspace, [...state.inputs, ...state.changes.keys()]);
}

/** For the user: which files are lacking, and which may have been meant. */
export async function describeLack({ workspace }: Run, names: string[]): Promise<string> {
  const sentences = names.map(async (name) => {
    const near = await nearNames(workspace, name);
    const hint = near.length > 0 ? ` Did you mean ${near.join(" or ")}?` : "";
    return `The goal needs ${name}, which is not in the workspace.${hint}`;
  });
  return (await Promise.all(sentences)).join(" ");
}
