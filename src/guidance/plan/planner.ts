import { checkByCommand } from "../../checks/command.ts";
import { sectionsFor } from "../../plan/revision.ts";
import { GiveUp, type Session } from "../procedure.ts";
import { requestOf, type Situation, userCommands, wordsOf } from "../situation.ts";
import { subtasksFor } from "./subtasks.ts";

export async function makePlan(session: Session, situation: Situation): Promise<never> {
  const { state } = situation;
  const planned = await subtasksFor(session, situation, requestOf(situation), wordsOf(situation));
  const subtasks = planned.map((subtask, at) => ({ ...subtask, covers: [`r${at + 1}`] }));
  const requirements = subtasks.map(({ objective }, at) => ({ id: `r${at + 1}`, text: objective }));
  // The last worker gets their evidence while it still has attempts left.
  const checks = subtasks.at(-1)?.checks ?? [];
  for (const run of userCommands(state))
    if (!checks.some((check) => check.run === run)) checks.push(checkByCommand(run));
  const { output } = session.call("submit_plan", { requirements, subtasks, report: sectionsFor(subtasks) });
  throw new GiveUp(output.replace(/^.*\n/, "The plan cannot run.\n"));
}
