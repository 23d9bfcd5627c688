import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { basename, join, resolve } from "node:path";
import { ChangeTracker } from "../changes/tracker.ts";
import { type Left, planUndo, type UndoChoice, type UndoPlan, type UndoSource } from "../changes/undo-plan.ts";
import { planRedo, takeRedoSteps, takeSteps } from "../changes/undo-steps.ts";
import { kindOf } from "../checks/kinds.ts";
import { UsageError } from "../errors.ts";
import { changeBetween } from "../journal/changes.ts";
import { type Journal, loadState, reopenJournal, scratchJournal } from "../journal/journal.ts";
import { allCalls } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import { latestRun, type StateFolder } from "../journal/state-folder.ts";
import { isAtOrUnder } from "../text/file-names.ts";
import { quotedForShell } from "../text/plain.ts";
import { allChecks } from "../verify/due-checks.ts";
import { realPath, spelledFrom } from "../workspace/paths.ts";
import { openVersions } from "../workspace/versions.ts";
import type { Place } from "./options.ts";
import { type Located, locate, whileLocked } from "./place.ts";
import { rewriteRecords } from "./resume.ts";
import { openSite } from "./site.ts";
import { type AskTrust, trustedState } from "./trust.ts";

interface UndoOptions extends UndoChoice {
  /** Only says what would be done. */
  dryRun?: boolean;
  /** Takes the last undo back. */
  redo?: boolean;
  askTrust?: AskTrust;
}

export interface Undone extends UndoPlan {
  /** Where what was replaced is kept. */
  aside?: string;
}

/** Where commands may have changed files that the record does not have. */
function blindSpots(state: RunState): Left[] {
  const calls = allCalls(state);
  const ranCommands =
    calls.some(({ name }) => name === "shell") || allChecks(state).some((check) => kindOf(check)?.needs === "shell");
  const unwatched = (ranCommands ? state.unwatched : []).map((folder) => ({
    path: `${folder}/`,
    reason: "it holds too many files to watch, so what commands did in it is not known",
  }));
  const reason = "an earlier release was killed during a command, and did not record what that changed";
  return state.openSnapshot === undefined ? unwatched : [...unwatched, { path: ".", reason }];
}

/** The user's paths as the record spells them. Throws for one that the run did not change. */
function chosenPaths({ root }: Located, state: RunState, given: string[]): string[] {
  const changed = [...state.changes.keys(), ...state.changedFolders.keys(), ...state.restored];
  return given.map((path) => {
    const spellings = [resolve(root, path), resolve(realPath("."), path)].map((absolute) =>
      spelledFrom(root, absolute),
    );
    const known = spellings.find((each) => each === "." || changed.some((name) => isAtOrUnder(each, name)));
    if (known === undefined)
      throw new UsageError(`The run did not change ${path}. "undo --dry-run" shows what it did.`);
    return known;
  });
}

function makeAsideFolder({ undone }: StateFolder): string {
  const taken = existsSync(undone) ? readdirSync(undone).map((name) => Number(name) || 0) : [];
  const aside = join(undone, String(Math.max(0, ...taken) + 1));
  mkdirSync(aside, { recursive: true, mode: 0o700 });
  return aside;
}

async function takeBack(place: Located, journal: Journal, source: UndoSource, options: UndoOptions): Promise<Undone> {
  const plan = await planUndo(source, { ...options, paths: chosenPaths(place, journal.state, options.paths ?? []) });
  if (!options.paths?.length) plan.left.push(...blindSpots(journal.state));
  if (options.dryRun || plan.steps.length === 0) return plan;
  const aside = makeAsideFolder(place.folder);
  const changes = plan.steps.map(({ path, from, to }) => changeBetween(path, from, to));
  journal.append({ type: "undo_started", aside: basename(aside), changes });
  const { steps, left } = await takeSteps(source, plan.steps, aside);
  journal.append({ type: "files_restored", paths: steps.filter(({ whole }) => whole).map(({ path }) => path) });
  return { steps, left: [...plan.left, ...left], aside };
}

async function redo(place: Located, journal: Journal, { workspace }: UndoSource, dryRun = false): Promise<Undone> {
  const last = journal.state.undos.at(-1);
  if (!last) throw new UsageError("The latest run has no undo to take back.");
  const aside = join(place.folder.undone, String(Number(last.aside)));
  const plan = await planRedo(workspace, last, aside);
  if (dryRun) return plan;
  const { steps, left: failed } = await takeRedoSteps(workspace, plan.steps, aside);
  const left = [...plan.left, ...failed];
  const paths = [...last.steps.keys()].filter((path) => !left.some((each) => each.path === path));
  journal.append({ type: "undo_reverted", paths });
  return { steps, left };
}

/** Takes back what the latest run certainly changed. Whatever stays is in `left`, with the reason. */
export async function undo(where: Place, options: UndoOptions = {}): Promise<Undone> {
  const place = locate(where);
  const { folder } = place;
  const { dryRun } = options;
  latestRun(folder);
  return whileLocked(place, async () => {
    const run = latestRun(folder);
    const { branch } = await trustedState(place, "undo", { askTrust: options.askTrust, isLocked: true });
    if (branch) {
      const drop = `git branch -D ${quotedForShell(branch.name)}`;
      throw new UsageError(`The run worked on a branch, and changed none of your files. To drop its work: ${drop}`);
    }
    const journal = dryRun ? scratchJournal(loadState(folder.journalOf(run))) : reopenJournal(folder.journalOf(run));
    const { state } = journal;
    const { workspace } = openSite(place, state.settings, { env: {} });
    const source = { state, workspace, versions: openVersions(folder.versions) };
    const tracker = new ChangeTracker({ ...source, journal, run, dir: folder.inventory });
    try {
      tracker.recover({ dryRun });
      const undone = await (options.redo
        ? redo(place, journal, source, dryRun)
        : takeBack(place, journal, source, options));
      if (!dryRun) rewriteRecords(place, state);
      return undone;
    } finally {
      for (const held of [tracker, source.versions, journal]) held.close();
    }
  });
}
