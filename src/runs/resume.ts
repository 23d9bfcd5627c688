import { join } from "node:path";
import { BUILTIN_CHECKS } from "../checks/kinds.ts";
import { UsageError } from "../errors.ts";
import { lacksVerdict } from "../journal/audits.ts";
import { loadState, reopenJournal } from "../journal/journal.ts";
import { isUndone } from "../journal/queries.ts";
import { Secrets } from "../journal/secrets.ts";
import type { RunState } from "../journal/state.ts";
import { latestRun } from "../journal/state-folder.ts";
import { Reopen } from "../loop/host.ts";
import { resumedSettings } from "../settings/stored.ts";
import { openVersions } from "../workspace/versions.ts";
import { reopenBranch, tidyUp } from "./branch/life.ts";
import { dropStalePauses, waitingInstructions } from "./inbox.ts";
import type { EngineOptions } from "./options.ts";
import { type Located, locate, refuseIfBusy, whileLocked } from "./place.ts";
import { recordsOf } from "./record-folder.ts";
import { RecordKeeper } from "./record-keeper.ts";
import { withResources } from "./resources.ts";
import { type Finished, runToEnd } from "./run-to-end.ts";
import { openSite, refuseMissingFolders } from "./site.ts";
import { trustedState } from "./trust.ts";

/** Brings the records of a run that is not going up to date. The caller holds the lock. Returns the report's path. */
export function rewriteRecords(place: Located, state: RunState, checkKinds = BUILTIN_CHECKS): string {
  const { folder } = place;
  const run = latestRun(folder);
  const dir = recordsOf(place, run, state.settings.records);
  const parts = {
    place,
    state,
    versions: openVersions(folder.versions),
    checkKinds,
    secrets: new Secrets(process.env),
  };
  new RecordKeeper(parts, dir, { live: false, waiting: waitingInstructions(folder, run) }).sync();
  return join(dir, "final_report.md");
}

export function refuseIfUndone(state: RunState): void {
  if (!isUndone(state)) return;
  throw new UsageError(
    'This run was undone, so its finished work is gone. Put it back with "milepost undo --redo", or start again with "milepost run".',
  );
}

/** Goes on with the workspace's latest run. One that has ended stays as it is, unless it was steered or lacks a verdict. */
export async function resumeRun(options: EngineOptions): Promise<Finished> {
  const place = locate(options);
  const { folder } = place;
  latestRun(folder);
  refuseIfBusy(place);

  return whileLocked(place, async (held) => {
    const id = latestRun(folder);
    const state = loadState(folder.journalOf(id));
    refuseIfUndone(state);
    const wanted = resumedSettings(state.settings, options.settings);
    const site = openSite(place, wanted, options);
    dropStalePauses(folder, id);
    const steered = waitingInstructions(folder, id).length > 0;
    const { ended } = state;
    const isOver =
      ["cancelled", "answered"].includes(ended?.outcome ?? "") ||
      (["done", "unfinished"].includes(ended?.outcome ?? "") && !steered && !lacksVerdict(state));
    await trustedState(place, isOver ? "records" : "resume", { ...options, isLocked: true });
    if (ended && isOver) {
      await tidyUp(place, state, options.env);
      const report = rewriteRecords(place, state, site.checkKinds);
      return { outcome: ended.outcome, reason: ended.reason, state, report, waiting: [] };
    }

    refuseMissingFolders(wanted);
    const open = state.branch && (await reopenBranch(place, state.branch, wanted, options));
    return withResources(
      open?.place ?? place,
      open?.site ?? site,
      wanted,
      options,
      ({ settings, secrets, partsFor }) => {
        // All that the journal permits or runs from here on is the user's own, or trusted.
        const journal = reopenJournal(folder.journalOf(id), { secrets, sign: true });
        return runToEnd(partsFor(journal), held, id, options, { opening: { type: "run_resumed", settings }, open });
      },
    );
  }).catch((error: unknown) => resumeIfReopened(error, options));
}

export async function resumeIfReopened(error: unknown, options: EngineOptions): Promise<Finished> {
  if (!(error instanceof Reopen)) throw error;
  const text = `The records go to ${locate(options).folder.records}, because the goal wants one of their names for a file of its own.`;
  options.onProgress?.({ type: "notice", text });
  return resumeRun(options);
}
