import { lastUnmet } from "../../journal/audits.ts";
import { plannedSubtasks, subtaskOf } from "../../journal/queries.ts";
import type { SubtaskState, Trigger } from "../../journal/state.ts";
import type { Subtask } from "../../plan/plan.ts";
import type { Revision } from "../../plan/revision.ts";
import { METHOD_STEPS } from "../methods.ts";
import { GiveUp, LARGER_MODEL, type Session } from "../procedure.ts";
import { choose } from "../questions.ts";
import { type Situation, withPlainPaths } from "../situation.ts";
import { idFor, subtasksFor } from "./subtasks.ts";

const SYSTEM = "A job is under way, and the user sends a message. You say what it means for the job's parts.";
const EXAMPLES: [string, string][] = [
  ["Parts: Menu; Seating plan\nMessage: No fish, please.", "change: Menu"],
  ["Parts: Menu; Seating plan\nMessage: Schreib auch eine Tischrede.", "add a new part"],
  ["Parts: Route; Kit list; Letter to parents\nMessage: never mind the kit list", "drop: Kit list"],
  ["Parts: Route; Kit list; Letter to parents\nMessage: Everything should be in Dutch.", "change all"],
];

const kept = (reason: string): Revision => ({ reason, subtasks: [], drop: [] });

/** Finished work stays in the plan, so it is done again by a subtask of its own. */
function redone({ state }: Situation, concerned: SubtaskState[]): Subtask[] {
  const taken = [...state.subtasks.keys()];
  let last = state.plan.subtasks.at(-1)?.id ?? "";
  return concerned.map(({ spec, status }) => {
    if (status !== "done") return spec;
    const again = { ...spec, id: idFor(spec.id, taken), depends_on: [last] };
    taken.push(again.id);
    last = again.id;
    return again;
  });
}

async function afterInstruction(session: Session, situation: Situation, instruction: string): Promise<Revision> {
  const latest = new Map(plannedSubtasks(situation.state).map((subtask) => [subtask.spec.title, subtask]));
  const titles = [...latest.keys()];
  const text = `Parts: ${titles.join("; ")}\nMessage: ${instruction}`;
  const options = [
    "add a new part",
    "change all",
    ...titles.flatMap((title) => [`change: ${title}`, `drop: ${title}`]),
  ];
  const answer = await choose(session, { system: SYSTEM, examples: EXAMPLES, text }, options);
  if (answer === "add a new part") {
    const subtasks = await subtasksFor(session, situation, `Request:\n${instruction}`, instruction);
    return { reason: "The user asked for more.", subtasks, drop: [] };
  }
  const named = latest.get(answer?.replace(/^\w+: /, "") ?? "");
  if (named && answer?.startsWith("drop")) {
    if (named.status === "done") return kept(`"${named.spec.title}" was already done when the user withdrew it.`);
    if (latest.size > 1)
      return { ...kept("The user withdrew this work."), drop: [named.spec.id, ...named.spec.covers] };
  }
  const all = named ? [named] : [...latest.values()];
  // A finished command is run again only if the instruction can be about nothing else.
  const hasRun = ({ status, spec }: SubtaskState) => status === "done" && spec.steps.includes(METHOD_STEPS.run);
  const left = all.every(hasRun) ? [] : all.filter(hasRun);
  const concerned = all.filter((each) => !left.includes(each));
  const reason = [
    "What the instruction bears on is done with it in view.",
    ...left.map(({ spec }) => `The command of "${spec.title}" is not run again: to change that, name it.`),
  ].join(" ");
  return { reason, subtasks: redone(situation, concerned), drop: [] };
}

/** New samples may pass where the last ones failed. Work that was given up would only be given up again. */
function afterFailure({ spec, depth, attempts, gaveUp }: SubtaskState, { state }: Situation): Revision {
  // This reason heads the report, so it repeats the worker's.
  const cause = gaveUp ?? `Its work keeps failing its checks. ${LARGER_MODEL}`;
  if (depth > 0 || attempts.length < state.settings.attempts) throw new GiveUp(cause);
  return { reason: `"${spec.title}" failed its checks, so it is done once more.`, subtasks: [spec], drop: [] };
}

/**
 * A command may not bear repeating. Told the auditor's answer or figure, a worker would copy it, right or wrong, and the
 * next audit would only agree with itself.
 */
const NEVER_MENDED: string[] = [METHOD_STEPS.run, METHOD_STEPS.read, METHOD_STEPS.calculate];

/** The work on each file that the audit faulted is done once more, with the findings. */
function afterAudit(situation: Situation): Revision {
  const { state } = situation;
  const faulted = lastUnmet(state).map(({ path }) =>
    plannedSubtasks(state).filter(({ spec }) => spec.outputs.includes(path ?? "")),
  );
  const isMendable = (authors: SubtaskState[]) =>
    authors.length === 1 && !authors[0]?.spec.steps.some((step) => NEVER_MENDED.includes(step));
  if (state.replans.some(({ trigger }) => trigger.kind === "audit") || !faulted.every(isMendable))
    throw new GiveUp(`A small model cannot settle what the audit found. ${LARGER_MODEL}`);
  const subtasks = redone(situation, [...new Set(faulted.flat())]);
  return { reason: "The audit found fault with some work, so that is done again.", subtasks, drop: [] };
}

async function revisionFor(session: Session, situation: Situation, trigger: Trigger): Promise<Revision> {
  const { state } = situation;
  switch (trigger.kind) {
    case "failure":
      return afterFailure(subtaskOf(state, trigger.subtask), situation);
    case "instruction":
      return afterInstruction(session, situation, withPlainPaths(state.instructions[trigger.index]?.text ?? ""));
    case "final_checks":
      return kept("The work that failed the final checks is done again, with their evidence.");
    case "audit":
      return afterAudit(situation);
    case "finding":
      return kept("A small model cannot weigh this finding, so the plan stands.");
  }
}

export async function revisePlan(session: Session, situation: Situation, trigger: Trigger): Promise<never> {
  // If a worker finishes meanwhile and the revision is refused, the next pass makes another from the new state.
  const { output } = session.call("revise_plan", await revisionFor(session, situation, trigger));
  throw new GiveUp(output.replace(/^.*\n/, "The plan cannot be changed.\n"));
}
