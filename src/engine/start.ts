import { existsSync } from "node:fs";
import { relative, resolve } from "node:path";
import { UsageError } from "../errors.ts";
import { JOURNAL_FORMAT, type RunSettings } from "../journal/events.ts";
import { createJournal, type StartEvent, scratchJournal } from "../journal/journal.ts";
import { listRuns, nextRun } from "../journal/state-folder.ts";
import { Halt } from "../loop/host.ts";
import type { Check, Plan } from "../plan/plan.ts";
import { formatCount } from "../text/amounts.ts";
import { realPath } from "../workspace/paths.ts";
import { carryOut, type Finished, interruptOn } from "./carry-out.ts";
import { openGround, refuseMissingFolders, whileEquipped } from "./equip.ts";
import type { Wanted } from "./models.ts";
import type { EngineOptions, Job } from "./options.ts";
import { ensureWritable, type Located, locate, refuseIfBusy, whileLocked } from "./place.ts";
import { chooseRecordFolder, filesInPlaceOfRecords, moveAside, recordFolder } from "./record-folder.ts";
import { makePlan } from "./roles/planner.ts";
import { earlierRounds } from "./session.ts";
import { asStored, DEFAULTS, overlay } from "./settings.ts";
import type { Stop } from "./stopper.ts";
import { type Ground, listProblems, NO_SHELL, vetPlan } from "./vetting.ts";

const MAX_GOAL_CHARS = 1_000_000;
const MAX_INPUTS_LISTED = 1000;
const NOT_INPUTS = ["AGENTS.md", "milepost.yaml"];

function userChecks({ checkCommands = [] }: Job, { shell }: Ground): Check[] {
  if (checkCommands.some((run) => run.trim() === "")) throw new UsageError("A --check is empty. Give it a command.");
  if (checkCommands.length > 0 && !shell.available) throw new UsageError(`--check was given, but ${NO_SHELL}.`);
  return checkCommands.map((run) => ({ kind: "command", run }));
}

function userPlan({ plan }: Job, ground: Ground): Plan | undefined {
  if (!plan) return undefined;
  const vetted = vetPlan(plan.data, ground);
  if (vetted.ok) return vetted.value;
  throw new UsageError(`${plan.source} cannot be run. Mend this and try again:\n${listProblems(vetted.problems)}`);
}

/** Everything that can be refused without opening a model or writing a file. */
function prepare(job: Job, options: EngineOptions) {
  if (job.goal.trim() === "")
    throw new UsageError('The goal is empty. Say what you want, as in: milepost run "Write…"');
  if (job.goal.length > MAX_GOAL_CHARS) {
    throw new UsageError(
      `The goal is over ${formatCount(MAX_GOAL_CHARS)} characters. Put its material in files, and name them.`,
    );
  }
  const place = locate(options);
  const { records, notice } = chooseRecordFolder(place, options.settings.records);
  const wanted = overlay<Wanted>({ ...DEFAULTS, records }, { ...asStored(options.settings), records });
  refuseMissingFolders(wanted);
  const ground = openGround(place, wanted, options);
  return { place, notice, wanted, ground, checks: userChecks(job, ground), plan: userPlan(job, ground) };
}

async function startEvent(
  job: Job,
  { root, folder }: Located,
  { workspace }: Ground,
  settings: RunSettings,
  checks: Check[],
): Promise<StartEvent> {
  const { goal, session, sourceFiles = [] } = job;
  const excluded = [...NOT_INPUTS, ...sourceFiles.map((path) => relative(root, realPath(resolve(path))))];
  const { paths } = existsSync(root) ? await workspace.list(".", MAX_INPUTS_LISTED) : { paths: [] };
  const inputs = paths.filter((path) => !excluded.includes(path));
  const rounds = earlierRounds(folder, session);
  return { type: "run_started", format: JOURNAL_FORMAT, goal, settings, checks, session, rounds, inputs };
}

/** Throws a `UsageError`, with the workspace as it was, for anything that the user must mend before it can start. */
export async function startRun(job: Job, options: EngineOptions): Promise<Finished> {
  const { place, notice, wanted, ground, checks, plan } = prepare(job, options);
  const { folder } = place;
  refuseIfBusy(place);
  if (existsSync(place.root)) ensureWritable(place.root, "the workspace", "-w");

  return whileEquipped(place, ground, wanted, options, ({ settings, runWith }) =>
    whileLocked(place, async () => {
      const records = recordFolder(place, settings.records);
      ensureWritable(records, "the records' folder", "--records");
      const event = await startEvent(job, place, ground, settings, checks);
      moveAside(records, filesInPlaceOfRecords(records), folder.archiveOf(listRuns(folder).at(-1) ?? "earlier"));
      if (notice) options.onProgress?.({ type: "notice", text: notice });

      const id = nextRun(folder);
      const journal = createJournal(folder.journalOf(id), { ...event, plan }, options.onEntry);
      return carryOut(runWith(journal), id, options);
    }),
  );
}

/** Plans without running, and leaves nothing in the workspace. */
export async function planOnly(job: Job, options: EngineOptions): Promise<{ plan: Plan } | Stop> {
  const { place, wanted, ground, checks } = prepare(job, options);
  return whileEquipped(place, ground, wanted, options, async ({ settings, runWith }) => {
    const run = runWith(scratchJournal(await startEvent(job, place, ground, settings, checks)));
    const unhook = interruptOn(options.signal, run.stopper);
    try {
      const reason = await makePlan(run);
      return reason === undefined ? { plan: run.state.plan } : { outcome: "unfinished", reason };
    } catch (error) {
      if (error instanceof Halt && run.stopper.stop) return run.stopper.stop;
      throw error;
    } finally {
      unhook();
    }
  });
}
