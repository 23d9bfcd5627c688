/**
 * How a subtask's work gets onto the branch. Each step is journaled before git or a file shows it, and can be taken
 * again, so a kill at any point loses nothing and commits nothing twice.
 */
import { posix, relative } from "node:path";
import { changesBetween } from "../../branch/commits.ts";
import type { Worktree } from "../../branch/worktree.ts";
import { MAX_KEPT_FILE } from "../../changes/keeping.ts";
import { warnOnce } from "../../changes/warnings.ts";
import { messageOf, UsageError } from "../../errors.ts";
import type { Journal } from "../../journal/journal.ts";
import type { BranchState, HeldWorktree } from "../../journal/state.ts";
import type { Subtask } from "../../plan/plan.ts";
import type { Versions } from "../../workspace/versions.ts";
import { keepIgnored } from "./ignored.ts";
import type { OpenBranch } from "./open.ts";

export interface Merging {
  journal: Journal;
  versions: Versions;
  branch: BranchState;
  open: OpenBranch;
}

/** A subtask at work. `held` follows the journal. */
export interface Work {
  id: string;
  held: HeldWorktree;
  worktree: Worktree;
}

/** Brings the user's repository to where the journal has the branch, or takes up what the user has added to it. */
export async function settleBranch(merging: Merging): Promise<void> {
  const { journal, branch } = merging;
  const { repository } = merging.open;
  const { name, tip, previous } = branch;
  const current = await repository.idOf(`refs/heads/${name}`);
  if (current === tip) return;
  if (current === undefined || current === previous) {
    await refuseIfCheckedOut(repository, name);
    repository.unlockBranch(name, tip);
    return repository.moveBranch(name, current, tip);
  }
  if (!(await repository.isAncestor(tip, current))) {
    throw new UsageError(
      `The branch ${name} no longer holds the run's commits. Keep your version under another name, and put it back with: git branch -f ${name} ${tip}`,
    );
  }
  journal.append({ type: "branch_moved", commit: current });
  await updateMain(merging);
}

/** Moving it then would leave the user's index and files behind their HEAD. */
async function refuseIfCheckedOut(repository: OpenBranch["repository"], name: string): Promise<void> {
  const folder = await repository.checkoutOf(name);
  if (folder)
    throw new UsageError(`The branch ${name} is checked out in ${folder}. Switch to another there, then resume.`);
}

export async function updateMain({ branch: { tip }, open: { main } }: Merging): Promise<void> {
  await main.checkOut(tip, tip);
  await main.clean();
}

/** The tree of the subtask's files, unless they are as at its base. */
async function changedTree({ journal, open }: Merging, { id, held, worktree }: Work) {
  const { tree, repositories } = await worktree.snapshot();
  for (const path of repositories)
    warnOnce(journal, `Subtask "${id}" made the git repository ${path}, which a commit cannot hold. It is left out.`);
  return tree === (await open.repository.idOf(`${held.base}^{tree}`)) ? undefined : tree;
}

/** The subtask's work as a commit on no branch, if it has changed anything. */
export async function draftOf(merging: Merging, work: Work): Promise<string | undefined> {
  const tree = await changedTree(merging, work);
  return tree && merging.open.repository.commit(tree, work.held.base, `Unchecked work of ${work.id}\n`);
}

export async function finishMerge({ journal }: Merging, { id, held, worktree }: Work): Promise<void> {
  if (held.arriving === undefined) return;
  await worktree.checkOut(held.arriving, held.base);
  journal.append({ type: "merge_finished", subtask: id });
}

/** Gives the subtask's worktree the branch as it stands, with the work of `draft` on it. */
export async function mergeInto(merging: Merging, work: Work, draft: string | undefined): Promise<void> {
  const { journal, branch, open } = merging;
  const { tip } = branch;
  const { tree, conflicts } = draft ? await open.repository.merge(tip, draft) : { tree: tip };
  const folder = relative(open.main.top, open.main.root);
  const named = conflicts && {
    paths: conflicts.paths.map((path) => posix.relative(`/${folder}`, `/${path}`)),
    messages: conflicts.messages.map((text) =>
      text.replaceAll(tip, "the others' work").replaceAll(draft ?? tip, "yours"),
    ),
    draft,
  };
  journal.append({ type: "merge_started", subtask: work.id, base: tip, tree, conflicts: named });
  await finishMerge(merging, work);
}

const UNSIGNED = "The commits could not be signed";

async function signedIfWanted({ journal, branch, open: { repository } }: Merging, tree: string, message: string) {
  const unsigned = () => repository.commit(tree, branch.tip, message);
  const hasFailed = journal.state.warnings.some((text) => text.startsWith(UNSIGNED));
  if (hasFailed || !(await repository.wantsSignatures())) return unsigned();
  return repository.commit(tree, branch.tip, message, true).catch((error) => {
    warnOnce(
      journal,
      `${UNSIGNED} (${messageOf(error)}). To sign them: git rebase -f -S ${branch.base} ${branch.name}`,
    );
    return unsigned();
  });
}

/** For work that stands on the branch's tip, and has passed its checks there. */
export async function commitWork(merging: Merging, work: Work, spec: Subtask, message: string): Promise<void> {
  const { journal, versions, branch, open } = merging;
  const { repository, main } = open;
  const tree = await changedTree(merging, work);
  await main.adopt(work.worktree);
  await keepIgnored(journal, open, work.worktree, spec);
  if (tree === undefined) return;
  await refuseIfCheckedOut(repository, branch.name);
  const commit = await signedIfWanted(merging, tree, journal.secrets.mask(message));
  const saving = { git: repository.git, versions, folder: relative(main.top, main.root), maxBytes: MAX_KEPT_FILE };
  const changes = await changesBetween(branch.tip, commit, saving);
  journal.append({ type: "subtask_committed", subtask: work.id, commit, changes });
  await settleBranch(merging);
  await updateMain(merging);
}
