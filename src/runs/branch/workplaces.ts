/** Each subtask in a worktree of its own. Work is merged one subtask at a time, so what is committed is what was checked. */
import { join } from "node:path";
import type { Stopper } from "../../agent/stopper.ts";
import { rollBackOpenWrites } from "../../agent/tool-context.ts";
import type { HandIn, Workplace, Workplaces } from "../../agent/workplace.ts";
import { commitMessage } from "../../branch/commits.ts";
import { conflictReport, withMarks } from "../../branch/conflicts.ts";
import { ChangeTracker } from "../../changes/tracker.ts";
import { warnOnce } from "../../changes/warnings.ts";
import { isDiskFull, messageOf } from "../../errors.ts";
import { subtaskOf } from "../../journal/queries.ts";
import type { SubtaskState } from "../../journal/state.ts";
import { Halt } from "../../loop/host.ts";
import { allPassed, checkSubtask } from "../../verify/checking.ts";
import { watchedSite } from "../watched-site.ts";
import {
  commitWork,
  draftOf,
  finishMerge,
  type Merging,
  mergeInto,
  settleBranch,
  updateMain,
  type Work,
} from "./merges.ts";

type Examined = Awaited<ReturnType<Workplace["examine"]>>;

export class BranchWorkplaces implements Workplaces {
  readonly #merging: Merging;
  readonly #stopper: Stopper;
  readonly #run: string;
  /** Resolves once all who have asked for the branch have had their turn. */
  #lastTurn: Promise<void> = Promise.resolve();

  constructor(merging: Merging, stopper: Stopper, run: string) {
    this.#merging = merging;
    this.#stopper = stopper;
    this.#run = run;
  }

  isHeldUp = (): boolean => false;

  /** Takes the steps that a kill has left out. */
  async recover(): Promise<void> {
    await settleBranch(this.#merging);
    await updateMain(this.#merging);
    for (const id of [...this.#merging.branch.worktrees.keys()]) await this.#freeIfOver(id);
  }

  async within(subtask: SubtaskState, action: (workplace: Workplace) => Promise<void>): Promise<void> {
    const { journal, versions, open } = this.#merging;
    const work = await this.#orPause(() => this.#take(subtask));
    const bare = open.siteIn(work.worktree);
    const { workspace } = bare;
    const dir = join(work.worktree.folder, "inventory");
    const tracker = new ChangeTracker({ journal, run: this.#run, workspace, versions, dir });
    try {
      if (subtask.worked) tracker.recover();
      await rollBackOpenWrites(journal.state, workspace, versions, [subtask]);
      const site = watchedSite(bare, { journal, tracker });
      await action({ site, tracker, examine: (handIn) => this.#examine(subtask, work, handIn) });
    } finally {
      tracker.close();
      await this.#orPause(() => this.#freeIfOver(work.id));
    }
  }

  /** A failure of git's is no fault of the work. The run waits for the user, and then takes the same step again. */
  async #orPause<T>(step: () => Promise<T>): Promise<T> {
    try {
      return await step();
    } catch (error) {
      if (error instanceof Halt || isDiskFull(error)) throw error;
      this.#stopper.drain({ outcome: "paused", reason: messageOf(error) });
      throw new Halt(messageOf(error));
    }
  }

  async #inTurn<T>(step: () => Promise<T>, excused: HandIn["excused"] = (waiting) => waiting): Promise<T> {
    const earlier = this.#lastTurn;
    let end = () => {};
    this.#lastTurn = new Promise((resolve) => (end = resolve));
    await excused(earlier);
    return step().finally(end);
  }

  #workOf(id: string): Work | undefined {
    const held = this.#merging.branch.worktrees.get(id);
    return held && { id, held, worktree: this.#merging.open.slot(held.slot) };
  }

  async #take({ spec: { id } }: SubtaskState): Promise<Work> {
    const { journal, branch, open } = this.#merging;
    await this.#freeIfOver(id);
    if (!this.#workOf(id)) {
      await this.#inTurn(async () => {
        const taken = new Set([...branch.worktrees.values()].map(({ slot }) => slot));
        let slot = 1;
        while (taken.has(slot)) slot++;
        await open.refill(open.slot(slot), branch.tip);
        journal.append({ type: "worktree_taken", subtask: id, slot, base: branch.tip });
      });
    }
    const work = this.#workOf(id);
    if (!work) throw new Error(`Subtask "${id}" has no worktree.`);
    if (!work.worktree.isWhole) {
      warnOnce(journal, `The worktree of "${id}" was removed while the run was stopped. Its unchecked work is lost.`);
      await this.#inTurn(() => open.refill(work.worktree, work.held.base));
    }
    await finishMerge(this.#merging, work);
    const earlierTry = branch.unmerged.get(id);
    if (earlierTry) await mergeInto(this.#merging, work, earlierTry);
    return work;
  }

  /** A subtask that is only stopped keeps its worktree. Of one that did not pass, the work is saved for its next try. */
  async #freeIfOver(id: string): Promise<void> {
    const { journal } = this.#merging;
    const work = this.#workOf(id);
    const { status, generation } = subtaskOf(journal.state, id);
    if (!work || (["pending", "running", "blocked"].includes(status) && generation === work.held.generation)) return;
    const isSaved = status !== "done" && work.worktree.isWhole;
    if (isSaved) await finishMerge(this.#merging, work);
    const unmerged = isSaved ? await draftOf(this.#merging, work) : undefined;
    journal.append({ type: "worktree_freed", subtask: id, unmerged });
  }

  #conflicts({ id, held: { conflicts } }: Work, { checker: { workspace } }: HandIn): Examined | undefined {
    if (conflicts && !conflicts.told)
      return { results: [conflictReport(id, workspace, conflicts)], files: {}, free: true };
    const paths = withMarks(workspace, this.#merging.branch.conflicted.get(id) ?? []);
    return paths.length > 0
      ? { results: [conflictReport(id, workspace, { paths, messages: [] })], files: {} }
      : undefined;
  }

  async #examine({ spec }: SubtaskState, work: Work, handIn: HandIn): Promise<Examined> {
    const { checker, report, signal, excused } = handIn;
    const merging = this.#merging;
    const check = async () => this.#conflicts(work, handIn) ?? checkSubtask(checker, spec, signal);
    let checked = await check();
    if (!allPassed(checked.results)) return checked;

    return this.#inTurn(async () => {
      signal.throwIfAborted();
      await this.#orPause(() => settleBranch(merging));
      if (work.held.base !== merging.branch.tip) {
        await this.#orPause(async () => {
          await mergeInto(merging, work, await draftOf(merging, work));
          await merging.open.topUp(work.worktree);
        });
        checked = await check();
        if (!allPassed(checked.results)) return { ...checked, free: true };
      }
      signal.throwIfAborted();
      await this.#orPause(() => commitWork(merging, work, spec, commitMessage(spec, report, checked.results)));
      return checked;
    }, excused);
  }
}
