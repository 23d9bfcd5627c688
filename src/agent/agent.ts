/** Puts the agent together: each part gets what it needs here, and nowhere else. */
import type { CheckSite } from "../checks/check.ts";
import { prepareProseChecks } from "../checks/output.ts";
import { describeCheck } from "../checks/run.ts";
import type { guideIn } from "../guidance/guide.ts";
import { plannedSubtasks, saidEarlier, startOf } from "../journal/queries.ts";
import type { SubtaskState } from "../journal/state.ts";
import { needsShortPrompts } from "../model/model.ts";
import type { AgentRole } from "../model/roles.ts";
import type { Check } from "../plan/plan.ts";
import { isProse } from "../plan/revision.ts";
import { outlineOf } from "../records/outline.ts";
import { languageOf } from "../text/language.ts";
import { backgroundTool } from "../tools/shell.ts";
import type { Tool } from "../tools/tool.ts";
import { takeBaseline } from "../verify/baseline.ts";
import { allPassed, type Checker } from "../verify/checking.ts";
import { findDoubts } from "../verify/doubts.ts";
import { allChecks } from "../verify/due-checks.ts";
import { checkAgain, checkFinally } from "../verify/final-pass.ts";
import { type Submission, submissionOf } from "../verify/submission.ts";
import { tryChecks } from "../verify/trials.ts";
import { builtInWorker } from "../workers/built-in.ts";
import { noteTool } from "../workers/note-tool.ts";
import type { Worker } from "../workers/worker.ts";
import type { Surroundings } from "../workspace/surroundings/surroundings.ts";
import { supervise } from "./attempts.ts";
import { type ConversationParts, openConversations } from "./conversations.ts";
import { drive } from "./drive.ts";
import { expand } from "./expansion.ts";
import { withProcesses } from "./processes.ts";
import type { AskPerson } from "./questions.ts";
import { isMendedAfter, reopenedBy } from "./retries.ts";
import { audit } from "./roles/auditor.ts";
import { workerBrief } from "./roles/briefs.ts";
import type { RoleContext } from "./roles/context.ts";
import { situationOf } from "./roles/guidance.ts";
import { makePlan } from "./roles/planner.ts";
import { workerPrompt } from "./roles/prompts.ts";
import { replan } from "./roles/replanner.ts";
import { review } from "./roles/reviewer.ts";
import type { Steps } from "./scheduler.ts";
import { sharedFolder } from "./shared-folder.ts";
import type { Workplace, Workplaces } from "./workplace.ts";

export interface AgentParts extends ConversationParts {
  site: CheckSite;
  agentsFile: string | undefined;
  surroundings: Surroundings;
  /** Loaded only if some role is guided. */
  guidance: { roles: AgentRole[]; guideIn: typeof guideIn } | undefined;
  askPerson?: AskPerson;
  /** By default all subtasks are done in `site`. */
  workplaces?: Workplaces | undefined;
}

function roleContextOf(parts: AgentParts): RoleContext {
  const { journal, tools, agentsFile, surroundings, versions, guidance } = parts;
  const conversations = openConversations(parts);
  const briefing = { ...parts.site, state: journal.state, agentsFile, surroundings, versions };
  const guideFor = (role: AgentRole) =>
    guidance?.roles.includes(role) ? guidance.guideIn(situationOf(briefing, conversations.modelOf(role))) : undefined;
  return { ...briefing, journal, conversations, tools, guideFor };
}

/** Which kind of worker does the subtasks. */
function workerFor({ state, journal, conversations, tools, guideFor }: RoleContext): Worker {
  function toolsFor(subtask: string): Tool[] {
    if (needsShortPrompts(conversations.modelOf("worker"))) return tools.working;
    const has = (wanted: string) => tools.working.some(({ name }) => name === wanted);
    const more = [...(has("shell") ? [backgroundTool] : []), noteTool(journal, subtask)];
    return [...tools.working, ...more.filter(({ name }) => !has(name))];
  }
  return builtInWorker(state, conversations, toolsFor, guideFor("worker"));
}

export function createAgent(parts: AgentParts) {
  const { journal, versions, stopper, readInbox, askPerson } = parts;
  const { state } = journal;
  const main = roleContextOf(parts);
  const workplaces = parts.workplaces ?? sharedFolder(journal, stopper, { site: parts.site, tracker: parts.tracker });
  const checkerIn = (context: RoleContext): Checker => ({
    ...context,
    versions,
    review: (request, signal) => review(context, request, signal),
  });

  async function work(
    subtask: SubtaskState,
    { site, tracker, examine }: Workplace,
    signal: AbortSignal,
  ): Promise<void> {
    if (subtask.spec.outputs.some(isProse)) prepareProseChecks();
    const context = roleContextOf({ ...parts, site: { ...parts.site, ...site }, tracker });
    const brief = () => workerBrief(context, subtask, context.conversations.modelOf("worker"));
    const assignment = { subtask, site, instructions: workerPrompt(context), brief };
    await supervise(parts, { ...checkerIn(context), examine }, workerFor(context), assignment, signal);
  }

  async function tryOut(checks: Check[]): Promise<void> {
    const trials = await tryChecks(checkerIn(main), checks, stopper.signal);
    if (trials.length > 0) journal.append({ type: "checks_tried", trials });
  }

  const parallelism = () => state.settings.parallel ?? main.conversations.modelOf("worker").parallel;
  const steps: Steps = {
    parallelism: () => (workplaces.isHeldUp() ? 0 : parallelism()),
    async tryChecks() {
      if (!plannedSubtasks(state).some(startOf)) await tryOut(allChecks(state));
    },
    plan: () => makePlan(main, tryOut, stopper.signal),
    async noteLanguage() {
      if (state.language !== undefined || plannedSubtasks(state).some(startOf)) return;
      const language = await languageOf([state.goal, ...saidEarlier(state)].join("\n"));
      if (language !== undefined) journal.append({ type: "language_detected", language });
    },
    takeBaseline: () => takeBaseline(journal, main.workspace),
    expand: (entry, glob) => expand(journal, main, entry, glob),
    work: (subtask, signal) =>
      workplaces.within(subtask, (workplace) =>
        withProcesses(journal, subtask, workplace.site, signal, (site) =>
          work(subtask, { ...workplace, site }, signal),
        ),
      ),
    replan: (trigger) => replan(main, trigger, tryOut, stopper.signal),
    askPerson,
    outline: () => outlineOf(state.plan, (check) => describeCheck(check, main.checkKinds)),
    async checkFinally() {
      const checked = await checkFinally(checkerIn(main), stopper.signal, (progress) =>
        parts.onActivity?.({ type: "final_checks", ...progress }),
      );
      const holds = allPassed(checked.results) && plannedSubtasks(state).every(({ status }) => status === "done");
      const doubts = holds ? await findDoubts(checkerIn(main), stopper.signal) : [];
      journal.append({ type: "run_checked", ...checked, reopens: reopenedBy(state, checked.results), doubts });
    },
    async audit() {
      const held = await audit(main, submissionOf(checkerIn(main)), stopper.signal);
      // If the user has spoken meanwhile, the job is another one now.
      if (state.finalChecks.current)
        journal.append({ type: "run_audited", audit: held, replans: isMendedAfter(state, held) });
    },
  };
  return {
    parallelism,
    /** A plan to read, of which nothing is run, not even a check. */
    plan: () => makePlan(main, async () => {}, stopper.signal),
    audit: (submission: Submission) => audit(main, submission, stopper.signal),
    drive: () => drive({ journal, stopper, steps, readInbox }),
    /** Every check of the plan, on the files as they are now. It journals nothing but reviews. */
    checkAll: () => checkAgain(checkerIn(main), state.plan.subtasks, stopper.signal),
  };
}
