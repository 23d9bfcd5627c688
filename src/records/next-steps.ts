/** The commands that a user may want next. They reach the reader as part of a run's standing. */
import { lacksVerdict } from "../journal/audits.ts";
import type { Outcome } from "../journal/events.ts";
import type { Question, RunState } from "../journal/state.ts";
import { totalTokens } from "../model/usage.ts";
import { DEFAULT_MAX_COST } from "../settings/table.ts";
import { quotedForShell } from "../text/plain.ts";
import { changedFiles } from "./file-lists.ts";
import { ENGLISH, type Phrase, type Translate } from "./words/words.ts";

export interface NextStep {
  purpose: string;
  /** To be run one after the other. */
  commands: string[];
}

/** The paths that a command must be given to find the run. One that it finds by itself is left out. */
export interface Whereabouts {
  workspace?: string;
  stateDir?: string;
}

export type Phase = Outcome | "running" | "undone";

interface Situation {
  phase: Phase;
  questions: Question[];
  undelivered: string[];
}

type Step = [purpose: Phrase, ...commands: string[]];

const flag = (name: string, path: string | undefined) => (path ? ` ${name} ${quotedForShell(path)}` : "");

/** Such as ` -w job`. */
export function placeFlags({ workspace, stateDir }: Whereabouts): string {
  return flag("-w", workspace) + flag("--state-dir", stateDir);
}

/** A run that has used up its budget goes on only with a larger one. */
function largerBudget({ settings, usage, knownCost, workedMs }: RunState): string {
  const { maxTokens, maxCost = DEFAULT_MAX_COST, maxTime } = settings;
  const tokens = totalTokens(usage);
  return [
    tokens >= maxTokens ? ` --max-tokens ${2 * tokens}` : "",
    knownCost > 0 && knownCost >= maxCost ? ` --max-cost ${Math.ceil(2 * knownCost)}` : "",
    workedMs >= maxTime ? ` --max-time ${Math.ceil((2 * workedMs) / 60_000)}m` : "",
  ].join("");
}

function branchSteps({ branch }: RunState, { workspace }: Whereabouts): Step[] {
  if (!branch?.commits.length) return [];
  const name = quotedForShell(branch.name);
  const git = `git${flag("-C", workspace)}`;
  return [
    ["To review the changes", `${git} log -p --reverse ${branch.base.slice(0, 12)}..${name}`],
    ["To merge the branch", `${git} merge ${name}`],
    ["To drop the branch", `${git} branch -D ${name}`],
  ];
}

function stepsFor(state: RunState, { phase, questions, undelivered }: Situation, where: Whereabouts): Step[] {
  const command = (name: string, rest = "") => `milepost ${name}${placeFlags(where)}${rest}`;
  const resume = phase === "running" ? [] : [command("resume", largerBudget(state))];
  const steer = (rest = ' "…"') => [command("steer", rest), ...resume];
  const changed = changedFiles(state);
  const undo: Step[] =
    state.branch || changed.length === 0 ? branchSteps(state, where) : [["To take its changes back", command("undo")]];
  const followUp: Step = ["To follow up", command("run", ' --continue "…"')];

  if (phase === "undone") return [["To put the work back", command("undo", " --redo")], followUp];
  if (phase === "cancelled" || phase === "answered") return [followUp, ...undo];
  const [question, second] = questions;
  if (question?.isApproval) {
    return [
      ["To approve the plan", ...steer(" yes")],
      ["To change it", ...steer()],
    ];
  }
  if (question) return [["To answer", ...steer(second ? ` --to ${question.subtask} "…"` : undefined)]];
  if (phase === "running") return [["To steer it", ...steer()]];
  if (undelivered.length > 0) return [["To go on", ...resume]];
  // A new run would start from the user's files, which lack the work.
  if (phase === "done" && state.branch) return [...branchSteps(state, where).slice(0, 2), ["To follow up", ...steer()]];
  if (phase === "done") {
    const hasEdits = changed.some(({ change }) => change !== "added");
    return hasEdits ? [["To review the changes", command("diff")], followUp] : [followUp];
  }
  if (phase === "misconfigured") return [["To go on once that is mended", ...resume]];
  if (phase !== "unfinished") return [["To go on", ...resume]];
  return [lacksVerdict(state) ? ["To audit it again", ...resume] : ["To try again with advice", ...steer()], ...undo];
}

export function nextSteps(state: RunState, situation: Situation, where: Whereabouts, t: Translate): NextStep[] {
  return stepsFor(state, situation, where).map(([purpose, ...commands]) => ({ purpose: t(purpose), commands }));
}

/** `set` marks a command off from the words around it. */
export function stepInWords({ purpose, commands }: NextStep, t = ENGLISH, set = (command: string) => command): string {
  const sequence = commands.map(set).reduce((earlier, later) => t("{0}, then {1}", earlier, later));
  return t("{0}: {1}", purpose, sequence);
}
