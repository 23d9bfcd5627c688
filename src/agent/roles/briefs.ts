/** The first message of each role's conversation. It is all that the model knows of the run. */

import { adviceOn, describeCheck } from "../../checks/run.ts";
import { plannedSubtasks, saidEarlier, subtaskOf, subtasksBehind } from "../../journal/queries.ts";
import { describeRounds } from "../../journal/rounds.ts";
import type { RunState, SubtaskState, Trigger } from "../../journal/state.ts";
import { describeRules, rulesFor } from "../../loop/folder-rules.ts";
import { ACCOUNTS } from "../../loop/withheld.ts";
import { type ModelInfo, needsShortPrompts } from "../../model/model.ts";
import { ancestors } from "../../plan/graph.ts";
import type { Check, Subtask } from "../../plan/plan.ts";
import { checkLabel, reportSections } from "../../plan/revision.ts";
import { withIdsFolded, withItemsFolded } from "../../records/folding.ts";
import { firstFew } from "../../text/amounts.ts";
import { clip, headAndTail } from "../../text/clip.ts";
import { bullets, paragraphs } from "../../text/markdown.ts";
import { foldedTree } from "../../tools/list-files.ts";
import { outputLimit } from "../../tools/tool.ts";
import type { ReviewRequest } from "../../verify/checking.ts";
import { checksOf, runWideChecks } from "../../verify/due-checks.ts";
import { unexpectedlyAbsent } from "../../verify/inputs.ts";
import { absentQuestion, namesToExplain } from "./absent.ts";
import type { Briefing } from "./briefing.ts";
import { changesBy, notesLeft } from "./earlier-work.ts";
import { workspaceFacts } from "./place.ts";

const FILES_FOR_PLANNER = 200;
const FILES_FOR_WORKER = 30;
const FARTHER_DEPENDENCIES = 3;
const MAX_OTHERS_NAMED = 10;
const MAX_SUMMARY_CHARS = 2000;
const MIN_SUMMARY_CHARS = 200;
const MAX_CHARS_FOR_REVIEWER = 4000;

const ABSENT = "Named by the user, but not in the workspace";

export function part(heading: string, body: string | string[] | undefined): string {
  const text = Array.isArray(body) ? bullets(body) : body;
  return text ? `# ${heading}\n${text}` : "";
}

export function instructionsPart({ instructions }: RunState): string {
  return part(
    "The user has since added (this overrides the goal)",
    instructions.map(({ text }) => text),
  );
}

function sincePart({ since }: RunState): string {
  const { added = [], changed = [], removed = [] } = since ?? {};
  const marked = Object.entries({ new: added, changed, removed }).filter(([, paths]) => paths.length > 0);
  return part(
    "Files that differ since the last round ended",
    marked.map(([mark, paths]) => `${mark}: ${firstFew(paths, FILES_FOR_WORKER)}`),
  );
}

/** What every role but the reviewer is told. It comes first, so that a cache can share it among subtasks. */
function background({ state, agentsFile }: Briefing): string {
  return paragraphs(
    part("The workspace's rules (AGENTS.md)", agentsFile),
    part("Earlier in this conversation", describeRounds(state.rounds)),
    sincePart(state),
    part(`Goal (given on ${state.startedAt.slice(0, 10)})`, state.goal.trim()),
    instructionsPart(state),
    part("Protected by the user, and read-only", state.settings.protect?.join(", ")),
  );
}

/** Where not all fit, those nearest the top say most about the workspace: as a tree, or for a small model by name. */
async function inputsPart(
  { state: { inputs }, surroundings }: Briefing,
  limit: number,
  model: ModelInfo,
): Promise<string> {
  if (inputs.length <= limit) return part("Files at the start", inputs.join(", ") || "None.");
  if (!needsShortPrompts(model)) {
    const { paths, more } = await surroundings.files();
    const tree = paths.length <= limit ? paths : foldedTree(paths, more, ({ length }) => length <= limit);
    return part("Files at the start, less what .gitignore rules out", tree.join(", "));
  }
  const depth = (path: string) => path.split("/").length;
  const nearest = inputs.toSorted((a, b) => depth(a) - depth(b)).slice(0, limit);
  return part("Files at the start", `${nearest.join(", ")}, and more: list_files shows them`);
}

async function workspacePart(briefing: Briefing, limit: number, model: ModelInfo): Promise<string> {
  const facts = needsShortPrompts(model) ? [] : await workspaceFacts(briefing);
  return paragraphs(part("The workspace", facts), await inputsPart(briefing, limit, model));
}

function notesPart({ state }: Briefing, model: ModelInfo): string {
  return part(ACCOUNTS.notes, notesLeft(state, outputLimit(model.contextTokens) / 4));
}

function absentPart(briefing: Briefing): string {
  const others = briefing.state.absent.filter(({ is }) => is === "not_a_file").map(({ name }) => name);
  const names = unexpectedlyAbsent(briefing.state, briefing.workspace).filter((name) => !others.includes(name));
  const rule = "If the work needs one, the user must be asked for it. Never make up what it holds.";
  return part(ABSENT, names.length > 0 ? `${names.slice(0, FILES_FOR_WORKER).join(", ")}\n${rule}` : undefined);
}

function describeAll(briefing: Briefing, checks: Check[]): string[] {
  return checks.map((check) => describeCheck(check, briefing.checkKinds));
}

function finalChecksPart(briefing: Briefing): string {
  return part(
    "The user's checks, which must pass when the whole job ends",
    describeAll(briefing, runWideChecks(briefing.state)),
  );
}

export async function plannerBrief(briefing: Briefing, model: ModelInfo): Promise<string> {
  const userChecks = finalChecksPart(briefing);
  const early = "Give each also to the subtask after which it should pass, so that its worker sees a failure.";
  return paragraphs(
    background(briefing),
    await workspacePart(briefing, FILES_FOR_PLANNER, model),
    part(ABSENT, absentQuestion(namesToExplain(briefing.state, briefing.workspace))),
    userChecks && `${userChecks}\n${early}`,
  );
}

export function describeWork({ spec, status, note }: SubtaskState, maxChars = MAX_SUMMARY_CHARS): string {
  const files = spec.outputs.length > 0 ? ` [${spec.outputs.join(", ")}]` : "";
  return `${spec.title}${status === "done" ? "" : ` (${status})`}${files}: ${clip(note, maxChars)}`;
}

function assumedBy({ assumptions = [] }: SubtaskState, maxChars: number): string {
  return assumptions.length > 0 ? ` It assumed: ${clip(assumptions.join("; "), maxChars)}` : "";
}

/** Without it a worker cannot tell which of the goal's other demands are somebody's, and may do them too. */
function othersPart({ state }: Briefing, { id }: Subtask, model: ModelInfo): string {
  const others = plannedSubtasks(state).filter(({ spec, status }) => spec.id !== id && status !== "done");
  if (needsShortPrompts(model) || state.plan.subtasks.length > MAX_OTHERS_NAMED) return "";
  return part(
    "Other workers' subtasks",
    others.map(({ spec }) => `${spec.title} [${firstFew(spec.outputs, 3)}]`),
  );
}

async function dependenciesPart(briefing: Briefing, { id, depends_on }: Subtask, room: number): Promise<string> {
  if (depends_on.length === 0) return "";
  const direct = depends_on.map((each) => subtaskOf(briefing.state, each));
  const farther = ancestors(briefing.state.plan, id).filter((each) => !depends_on.includes(each));
  const shown = direct.slice(0, Math.max(1, Math.floor(room / MIN_SUMMARY_CHARS)));
  const share = Math.min(MAX_SUMMARY_CHARS, Math.floor(room / shown.length));
  const left = direct.length - shown.length;
  const summaries = [
    ...shown.map((each) => describeWork(each, share) + assumedBy(each, share)),
    ...(left > 0 ? [`${left} more that you depend on: list_files shows their files`] : []),
    ...farther
      .slice(0, FARTHER_DEPENDENCIES)
      .map((each) => describeWork(subtaskOf(briefing.state, each), MIN_SUMMARY_CHARS)),
  ];
  return paragraphs(
    part(ACCOUNTS.summaries, summaries),
    part("What they changed", await changesBy(briefing, direct, room)),
  );
}

/** A file that becomes a section of the report is written for its reader, and needs no second title. */
function describeOutputs({ state }: Briefing, { outputs }: Subtask): string[] {
  const sections = reportSections(state.plan);
  return outputs.map((path) => {
    const isEdited = state.inputs.includes(path) && state.plan.report.length === 0;
    const title = isEdited ? undefined : sections.find(({ from }) => from === path)?.title;
    return title === undefined ? path : `${path} (shown whole in the final report, under "${title}")`;
  });
}

function checksPart(briefing: Briefing, spec: Subtask): string {
  const checks = checksOf(briefing.state, spec);
  return [part("Checks", describeAll(briefing, checks)), ...adviceOn(checks, briefing.checkKinds)].join("\n");
}

export async function workerBrief(
  briefing: Briefing,
  { spec, setback }: SubtaskState,
  model: ModelInfo,
): Promise<string> {
  const { requirements, subtasks } = briefing.state.plan;
  const covered = requirements.filter(({ id }) => spec.covers.includes(id)).map(({ text }) => text);
  const others = subtasks.length > 1 ? " (other workers do the rest of the goal)" : "";
  const room = outputLimit(model.contextTokens);
  const lines = [spec.title, spec.objective, ...spec.steps.map((step, index) => `${index + 1}. ${step}`)];
  return paragraphs(
    background(briefing),
    await workspacePart(briefing, FILES_FOR_WORKER, model),
    absentPart(briefing),
    finalChecksPart(briefing),
    notesPart(briefing, model),
    ...(await rulesFor(briefing, spec.outputs, room / 2)).map(describeRules),
    await dependenciesPart(briefing, spec, room),
    othersPart(briefing, spec, model),
    part(`Your subtask: ${spec.id}${others}`, lines.join("\n")),
    part("It must deliver", covered),
    part("Outputs", describeOutputs(briefing, spec)),
    checksPart(briefing, spec),
    part(ACCOUNTS.setback, setback),
  );
}

const ASKS: Record<Trigger["kind"], string> = {
  failure: "Replace or split that subtask, so that the next try differs where it must.",
  finding: "Change the rest of the plan to fit.",
  instruction:
    "Running and later workers are told this too. Change the plan only if it does not cover it. If it overrules a requirement, reword that in requirements, under its id; if it overrules a check, of finished work too, list that in retire; if it makes a title untrue, give the new one in retitle.",
  audit:
    "Add a subtask that mends this, with the files to change as its outputs, the subtasks that wrote them in depends_on, and any test of the auditor's as a check. If it cannot be mended, give_up.",
  final_checks: "Add a subtask that mends this, or replace the broken one. If you change nothing, it is run again.",
};

export async function replannerBrief(briefing: Briefing, trigger: Trigger, model: ModelInfo): Promise<string> {
  const { plan, replans, userChecks } = briefing.state;
  const broken = trigger.kind === "final_checks" ? trigger.subtasks : [];
  const concerned = new Set(
    subtasksBehind(trigger)
      .slice(0, MAX_OTHERS_NAMED)
      .map((id) => subtaskOf(briefing.state, id)),
  );
  const shown = withItemsFolded(briefing.state, plannedSubtasks(briefing.state));
  const subtasks = [...new Set([...shown, ...concerned])].map((subtask) => {
    const { status, items, note } = subtask;
    const spec = { ...subtask.spec, depends_on: withIdsFolded(briefing.state, subtask.spec.depends_on) };
    if (items) {
      const { title, for_each, outputs, checks } = spec;
      const use = "Its id stands for them all in depends_on and drop, and cannot be replaced";
      return `${spec.id} is now a subtask for each match (${note}). ${use}. ${JSON.stringify({ title, for_each, outputs, checks })}`;
    }
    if (status === "done" && !broken.includes(spec.id)) {
      const checks = describeAll(briefing, spec.checks).map(
        (check, index) => `\n  ${checkLabel(spec, index)}: ${check}`,
      );
      return `${spec.id} (done) ${describeWork(subtask, 400)}${checks.join("")}`;
    }
    const filled = Object.entries(spec).filter(([, value]) => value.length > 0);
    return `${spec.id} (${status}) ${JSON.stringify(Object.fromEntries(filled))}`;
  });
  const fixed = new Set(userChecks.flatMap(({ subtask }) => subtask ?? []));
  return paragraphs(
    background(briefing),
    await workspacePart(briefing, FILES_FOR_WORKER, model),
    absentPart(briefing),
    finalChecksPart(briefing),
    part(
      "Requirements",
      plan.requirements.map(({ id, text }) => `${id}: ${text}`),
    ),
    notesPart(briefing, model),
    part("The plan now", subtasks),
    trigger.kind === "instruction" &&
      part(
        "The report's sections",
        plan.report.map(({ title, from }) => `${from}: ${title}`),
      ),
    part("Subtasks whose checks are the user's", withIdsFolded(briefing.state, [...fixed]).join(", ")),
    part(
      "Earlier replans",
      replans.map(({ reason }) => clip(reason, 300)),
    ),
    part(ACCOUNTS.trigger, `${trigger.detail}\n${ASKS[trigger.kind]}`),
  );
}

/** The user's words and the file, without any worker's account of it. */
export function reviewerBrief({ state }: Briefing, { path, text, criteria }: ReviewRequest): string {
  const earlier = saidEarlier(state).join("\n\n");
  return paragraphs(
    part("What the user said earlier", headAndTail(earlier, MAX_CHARS_FOR_REVIEWER)),
    part("The job that the file is part of", headAndTail(state.goal.trim(), MAX_CHARS_FOR_REVIEWER)),
    instructionsPart(state),
    `<file path="${path}">\n${text}\n</file>`,
    part("Criteria", criteria),
  );
}
