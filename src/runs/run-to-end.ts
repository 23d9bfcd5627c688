import { dirname, join } from "node:path";
import { type AgentParts, createAgent } from "../agent/agent.ts";
import { DISK_FULL } from "../agent/drive.ts";
import { rollBackOpenWrites } from "../agent/tool-context.ts";
import { ChangeTracker } from "../changes/tracker.ts";
import { warnOnce } from "../changes/warnings.ts";
import { isDiskFull } from "../errors.ts";
import type { Event, Outcome } from "../journal/events.ts";
import type { RunState } from "../journal/state.ts";
import { Reopen } from "../loop/host.ts";
import type { Said } from "../records/standing.ts";
import { standAside } from "./answered.ts";
import { tidyUp, workplacesOn } from "./branch/life.ts";
import { asUsageError, type OpenBranch } from "./branch/open.ts";
import { deliverMessages, waitingInstructions } from "./inbox.ts";
import type { EngineOptions } from "./options.ts";
import type { Held } from "./place.ts";
import { recordFolder } from "./record-folder.ts";
import { RecordKeeper } from "./record-keeper.ts";
import { guardState } from "./state-guard.ts";
import { watchedSite } from "./watched-site.ts";

export interface Finished {
  /** As in `state.ended`, except on a disk so full that the journal could not take the ending. */
  outcome: Outcome;
  reason: string;
  state: RunState;
  report: string;
  /** What the user sent too late for it. */
  waiting: Said[];
}

interface Extras {
  /** The first event of a resumed run. */
  opening?: Event;
  /** The worktrees of a run on a branch. */
  open?: OpenBranch | undefined;
  warnings?: string[] | undefined;
}

/** Drives a stored run with all that surrounds it: records, inbox, the record of changes and the caller's listeners. */
export async function runToEnd(
  parts: AgentParts,
  place: Held,
  id: string,
  options: EngineOptions,
  { opening, open, warnings = [] }: Extras = {},
): Promise<Finished> {
  const { journal, site, versions, stopper } = parts;
  const { state } = journal;
  const { root, folder } = place;
  const dir = recordFolder(place, state.settings.records);
  const keeper = new RecordKeeper(
    { place, state, versions, checkKinds: site.checkKinds, secrets: journal.secrets },
    dir,
    { live: true },
  );
  const workplaces = open && state.branch && workplacesOn(open, state.branch, parts, id);
  const watched = { journal, run: id, workspace: site.workspace, versions, dir: folder.inventory };
  const tracker = workplaces ? undefined : new ChangeTracker(watched);
  const stopGuarding = guardState(place, { journal, versions, tracker, onMended: () => keeper.mend() });
  const agent = createAgent({
    ...parts,
    tracker,
    workplaces,
    site: watchedSite(site, { journal, tracker, afterCommand: () => keeper.mend() }),
    offLimits: open && [open.repository.places.top, open.repository.places.commonDir, dirname(open.main.folder)],
    mendRecords: () => keeper.mend(),
    readInbox: () => deliverMessages(folder, id, journal, stopper),
  });
  const finished = { state, report: join(dir, "final_report.md") };
  journal.listen((entry) => keeper.follow(entry));
  journal.listen((entry) => options.onEntry?.(entry));

  try {
    if (opening) journal.append(opening);
    keeper.sync();
    const isPriced = (["planner", "worker"] as const).some(
      (role) => parts.model(role).info.price?.output || parts.model(role).info.reportsCost,
    );
    options.onOpen?.({ state, root, confinement: site.shell.description, parallelism: agent.parallelism(), isPriced });
    for (const text of warnings) warnOnce(journal, text);
    if (opening) tracker?.recover();
    if (workplaces) await workplaces.recover().catch(asUsageError);
    else await rollBackOpenWrites(state, site.workspace, versions);
    if (site.shell.available) tracker?.warnOfUnkept();
    const stop = await agent.drive().finally(() => keeper.sync());
    await tidyUp(place, state, options.env);
    if (stop.outcome === "answered") {
      stopGuarding();
      finished.report = join(standAside(place, id, dir), "final_report.md");
    }
    return { ...finished, ...stop, waiting: waitingInstructions(folder, id) };
  } catch (error) {
    if (error instanceof Reopen) keeper.withdraw();
    if (!isDiskFull(error)) throw error;
    return { ...finished, ...DISK_FULL, waiting: [] };
  } finally {
    stopGuarding();
    tracker?.close();
    journal.close();
  }
}
