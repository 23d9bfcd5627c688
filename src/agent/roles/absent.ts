import type { Conversation, RunState } from "../../journal/state.ts";
import type { Conversations } from "../../loop/conversations.ts";
import type { JsonSchema } from "../../model/model.ts";
import { type AbsentName, borneOut, MEANINGS, meaningsOf, supplierOf } from "../../plan/absent.ts";
import type { Plan } from "../../plan/plan.ts";
import { absentNow, describeLack } from "../../verify/inputs.ts";
import type { Workspace } from "../../workspace/workspace.ts";

/** A goal with pasted code or logs has any number of names. Those past this are left to the workers' guard. */
const MAX_ASKED = 12;

const ASK = "In absent, say what";

export function namesToExplain(state: RunState, workspace: Workspace): string[] {
  return absentNow(state, workspace).slice(0, MAX_ASKED);
}

/** For the planner's brief. */
export function absentQuestion(names: string[]): string | undefined {
  if (names.length === 0) return undefined;
  return `${names.join(", ")}
${ASK} each is. input: the user takes it to exist already, to be read, run or changed; Milepost will ask them for it. output: the user asks for it to be made. optional: the user says what to do without it. not_a_file: it is the name of something else.
If one is an input, there is nothing to plan yet: give no requirements, and subtasks: [].`;
}

/** The `absent` field of `submit_plan`. It lists no names, or a local model's saved prompt would fit only one goal. */
export const ABSENT_PARAMETER: JsonSchema = {
  type: "array",
  items: {
    type: "object",
    properties: { name: { type: "string" }, is: { enum: MEANINGS, type: "string" } },
    required: ["name", "is"],
  },
  minItems: 1,
};

type Judgement = { stop: string } | { problems: string[]; absent: AbsentName[] };

function doubtAbout({ name, is }: AbsentName, plan: Plan, names: string[]): string | undefined {
  if (is === "input") {
    return `${name} is an input, which only the user can give, yet "${supplierOf(plan, name)}" writes it. ${ASK} it is: output, if the user asks for it to be made.`;
  }
  if (borneOut({ name, is }, plan, names).is !== "unexplained") return undefined;
  const fault = is === "output" ? "is among no subtask's outputs. Add it there, or" : "is not in the workspace, so";
  return `${name} ${fault} look at it again. ${ASK} it is: ${MEANINGS.join(", ")}.`;
}

/**
 * Holds what the planner `stated` about the goal's absent names against its plan, which is undefined if it is faulty.
 * An input stops the run. Anything doubtful is put to the planner once; a name that it still leaves unexplained goes
 * into the workers' briefs and the report, since a model that knows nothing of `absent` may have an honest plan.
 *
 * A call that guidance composed has settled the names by its own questions.
 */
export async function judgeAbsent(
  { state, workspace, conversations }: { state: RunState; workspace: Workspace; conversations: Conversations },
  { turns }: Conversation,
  stated: unknown,
  plan: Plan | undefined,
): Promise<Judgement> {
  if (turns.at(-1)?.composed) return { problems: [], absent: [] };
  const doubted = turns.some(({ calls }) => [...calls.values()].some(({ result }) => result?.output.includes(ASK)));
  const names = namesToExplain(state, workspace);
  const meanings = meaningsOf(names, stated);
  const lacking = meanings
    .filter(({ name, is }) => is === "input" && (doubted || !plan || !supplierOf(plan, name)))
    .map(({ name }) => name);
  if (lacking.length > 0)
    return { stop: `${await describeLack(workspace, lacking)} Add it, or say what to use instead.` };
  if (!plan) return { problems: [], absent: [] };
  // A script that knows nothing of `absent` cannot think again, and an extra turn would put its replies out of step.
  const scripted = stated === undefined && conversations.modelOf("planner").scripted;
  return {
    problems: doubted || scripted ? [] : meanings.flatMap((each) => doubtAbout(each, plan, names) ?? []),
    absent: meanings.map((each) => borneOut(each, plan, names)),
  };
}
