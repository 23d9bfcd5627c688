import { existsSync, mkdtempSync } from "node:fs";
import { rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, relative, resolve } from "node:path";
import { createAgent } from "../agent/agent.ts";
import type { Stop } from "../agent/stopper.ts";
import { removeWorktrees } from "../branch/worktrees.ts";
import type { CheckSite } from "../checks/check.ts";
import { checkByCommand } from "../checks/command.ts";
import { UsageError } from "../errors.ts";
import { JOURNAL_FORMAT } from "../journal/events.ts";
import { createJournal, type StartEvent, scratchJournal } from "../journal/journal.ts";
import type { RunState } from "../journal/state.ts";
import { nextRun } from "../journal/state-folder.ts";
import { Halt } from "../loop/host.ts";
import { type AbsentName, borneOut, meaningsOf } from "../plan/absent.ts";
import type { Check, Plan } from "../plan/plan.ts";
import { listProblems } from "../plan/schema.ts";
import { newSettings } from "../settings/stored.ts";
import type { RunSettings, WantedSettings } from "../settings/types.ts";
import { formatCount } from "../text/amounts.ts";
import { NO_SHELL, vetPlan, wrongCopyProblem } from "../verify/vetting.ts";
import { absentNames } from "../workspace/absent-names.ts";
import { repositoryAt } from "../workspace/git/repository.ts";
import { realPath } from "../workspace/paths.ts";
import { protectedPaths } from "../workspace/protect.ts";
import { archiveOfLastJob } from "./answered.ts";
import { planBranch, startBranch } from "./branch/life.ts";
import { filesSince, inheritedSettings } from "./follow-up.ts";
import type { EngineOptions, RunRequest } from "./options.ts";
import { ensureWritable, type Held, type Located, locate, refuseIfBusy, whileLocked } from "./place.ts";
import { chooseRecordFolder, filesInPlaceOfRecords, moveAside, recordFolder } from "./record-folder.ts";
import { type Resources, withResources } from "./resources.ts";
import { resumeIfReopened } from "./resume.ts";
import { type Finished, runToEnd } from "./run-to-end.ts";
import { earlierRounds } from "./session.ts";
import { openSite, refuseMissingFolders } from "./site.ts";

const MAX_GOAL_CHARS = 1_000_000;
const MAX_INPUTS_LISTED = 1000;
const NOT_INPUTS = ["AGENTS.md", "CLAUDE.md", "milepost.yaml"];

function userChecks({ checkCommands = [] }: RunRequest, site: CheckSite): Check[] {
  if (checkCommands.some((run) => run.trim() === "")) throw new UsageError("A --check is empty. Give it a command.");
  if (checkCommands.length > 0 && !site.shell.available) throw new UsageError(`--check was given, but ${NO_SHELL}.`);
  const [problem] = checkCommands.flatMap((run) => wrongCopyProblem(run, site) ?? []);
  if (problem) throw new UsageError(`A --check cannot be used: ${problem}`);
  return checkCommands.map(checkByCommand);
}

function userPlan({ plan }: RunRequest, site: CheckSite): Plan | undefined {
  if (!plan) return undefined;
  const vetted = vetPlan(plan.data, site);
  if (vetted.ok) return vetted.value;
  throw new UsageError(`${plan.source} cannot be run. Mend this and try again:\n${listProblems(vetted.problems)}`);
}

/** The goal's names that the workspace lacks, as the user's own plan explains them or fails to. */
function absentUnder(plan: Plan, request: RunRequest, { workspace }: CheckSite, inputs: string[]): AbsentName[] {
  const names = absentNames(request.goal, workspace, inputs);
  return meaningsOf(names, Object(request.plan?.data).absent).map((each) => borneOut(each, plan, names));
}

function unmatchedGlobs({ workspace }: CheckSite, { protect }: WantedSettings): string | undefined {
  const globs = protect.filter((glob) => protectedPaths(workspace, glob).length === 0);
  return globs.length > 0 ? `--protect matches no file yet: ${globs.join(", ")}` : undefined;
}

export function refuseBadGoal(goal: string): void {
  if (goal.trim() === "") throw new UsageError('The goal is empty. Say what you want, as in: milepost run "Write…"');
  if (goal.length > MAX_GOAL_CHARS) {
    throw new UsageError(
      `The goal is over ${formatCount(MAX_GOAL_CHARS)} characters. Put its material in files, and name them.`,
    );
  }
}

/** Everything that can be refused without opening a model or writing a file. */
async function prepare(request: RunRequest, options: EngineOptions) {
  refuseBadGoal(request.goal);
  const place = locate(options);
  const inherited = request.continues ? await inheritedSettings(place, request, options) : undefined;
  const asked = options.settings.records ?? inherited?.records;
  const keepsOut = request.branch !== undefined && asked === undefined;
  const { records, notice } = keepsOut ? { records: null } : chooseRecordFolder(place, asked);
  const wanted = inherited ? { ...inherited.settings, records } : newSettings(options.settings, records);
  refuseMissingFolders(wanted);
  const usersCopy = request.branch === undefined ? undefined : repositoryAt(place.root)?.top;
  const site = { ...openSite(place, wanted, options), usersCopy };
  return { place, notice, wanted, site, checks: userChecks(request, site), plan: userPlan(request, site) };
}

export async function startEvent(
  request: RunRequest,
  { root, folder }: Located,
  { workspace }: CheckSite,
  settings: RunSettings,
  checks: Check[],
): Promise<StartEvent> {
  const { goal, confirm, sourceFiles = [] } = request;
  const excluded = [...NOT_INPUTS, ...sourceFiles.map((path) => relative(root, realPath(resolve(path))))];
  const { paths } = existsSync(root) ? await workspace.list(".", MAX_INPUTS_LISTED) : { paths: [] };
  const inputs = paths.filter((path) => !excluded.includes(path));
  const { lastJob, ...earlier } = earlierRounds(folder, request);
  const isWhole = (lastJob?.inputs.length ?? 0) < MAX_INPUTS_LISTED - excluded.length;
  const since = lastJob && filesSince(root, lastJob, inputs, isWhole);
  const extras = { ...(since && { since }), ...(confirm && { confirm }) };
  return { type: "run_started", format: JOURNAL_FORMAT, goal, settings, checks, ...earlier, inputs, ...extras };
}

type Prepared = Awaited<ReturnType<typeof prepare>>;
type OnBranch = Awaited<ReturnType<typeof startBranch>>;

/** Makes the journal, and runs it. The caller holds the lock. */
async function begin(
  request: RunRequest,
  { place, notice, wanted, site: usersSite, checks, plan }: Prepared,
  { held, resources, onBranch }: { held: Held; resources: Resources; onBranch?: OnBranch },
  options: EngineOptions,
): Promise<Finished> {
  const { settings, secrets, partsFor } = resources;
  const { folder } = place;
  const site = onBranch?.open.site ?? usersSite;
  const records = recordFolder(place, settings.records);
  ensureWritable(records, "the records' folder", "--records");
  const event = await startEvent(request, place, site, settings, checks);
  moveAside(records, filesInPlaceOfRecords(records), archiveOfLastJob(place));
  for (const text of [notice, unmatchedGlobs(site, wanted)]) if (text) options.onProgress?.({ type: "notice", text });

  const id = nextRun(folder);
  const absent = plan && absentUnder(plan, request, site, event.inputs);
  const first = { ...event, plan, ...(absent?.length && { absent }), ...(onBranch && { branch: onBranch.start }) };
  const journal = createJournal(folder.journalOf(id), first, { secrets, onFirst: options.onEntry });
  return runToEnd(partsFor(journal), held, id, options, onBranch);
}

/** Its worktree comes before the models and tool servers, which start there. */
async function startOnBranch(request: RunRequest, name: string, prepared: Prepared, options: EngineOptions) {
  const { place, wanted } = prepared;
  const planned = await planBranch(place, name, options.env);
  return whileLocked(place, async (held) => {
    const run = nextRun(place.folder);
    removeWorktrees(place.folder.root, options.env);
    try {
      const onBranch = await startBranch(place, planned, wanted, options);
      return await withResources(onBranch.open.place, onBranch.open.site, wanted, options, (resources) =>
        begin(request, prepared, { held, resources, onBranch }, options),
      );
    } finally {
      if (nextRun(place.folder) === run) removeWorktrees(place.folder.root, options.env);
    }
  });
}

/** Throws a `UsageError`, with the workspace as it was, for anything that the user must mend before it can start. */
export async function startRun(request: RunRequest, options: EngineOptions): Promise<Finished> {
  const prepared = await prepare(request, options);
  const { place, wanted, site } = prepared;
  refuseIfBusy(place);
  if (existsSync(place.root)) ensureWritable(place.root, "the workspace", "-w");
  const started =
    request.branch === undefined
      ? withResources(place, site, wanted, options, (resources) =>
          whileLocked(place, async (held) => {
            const finished = await begin(request, prepared, { held, resources }, options);
            // Only the latest job can be resumed.
            if (finished.outcome !== "answered") removeWorktrees(place.folder.root, options.env);
            return finished;
          }),
        )
      : startOnBranch(request, request.branch, prepared, options);
  return started.catch((error: unknown) => resumeIfReopened(error, options));
}

type Planned = Pick<RunState, "plan" | "absent"> | Stop;

/** Plans without running. The planner's commands need a state folder: where there is none, they get one for the while. */
export async function planOnly(request: RunRequest, options: EngineOptions): Promise<Planned> {
  if (existsSync(locate(options).folder.root)) return planIn(request, options);
  const stateDir = mkdtempSync(join(tmpdir(), "milepost-plan-"));
  try {
    return await planIn(request, { ...options, stateDir });
  } finally {
    await rm(stateDir, { recursive: true, force: true }).catch(() => {});
  }
}

async function planIn(request: RunRequest, options: EngineOptions): Promise<Planned> {
  const { place, wanted, site, checks } = await prepare(request, options);
  return withResources(place, site, wanted, options, async ({ settings, secrets, partsFor }) => {
    const parts = partsFor(scratchJournal(await startEvent(request, place, site, settings, checks), secrets));
    try {
      const reason = await createAgent(parts).plan();
      return reason === undefined ? parts.journal.state : { outcome: "unfinished", reason };
    } catch (error) {
      if (error instanceof Halt && parts.stopper.stop) return parts.stopper.stop;
      throw error;
    }
  });
}
