/** What a subtask has written and git ignores. No commit holds it, and the worktrees are removed at the end. */
import { mkdirSync, readFileSync } from "node:fs";
import { isAbsolute, join, posix, relative } from "node:path";
import { copyAll, makeRoomFor } from "../../branch/copies.ts";
import { exitsWithOne } from "../../branch/repository.ts";
import type { Worktree } from "../../branch/worktree.ts";
import { warnOnce } from "../../changes/warnings.ts";
import type { Journal } from "../../journal/journal.ts";
import type { Subtask } from "../../plan/plan.ts";
import { entryAt, isFile } from "../../system/files.ts";
import { fieldsOf } from "../../workspace/git/git.ts";
import { isInNoise } from "../../workspace/list.ts";
import type { OpenBranch } from "./open.ts";

async function ignoredAmong(paths: string[], worktree: Worktree): Promise<string[]> {
  const folder = relative(worktree.top, worktree.root);
  const isWork = (path: string) => !isAbsolute(path) && !isInNoise(path);
  const names = paths.filter(isWork).map((path) => `./${join(folder, path)}\0`);
  if (names.length === 0) return [];
  const ignored = await worktree.git(["check-ignore", "-z", "--stdin"], names.join(""), exitsWithOne);
  return fieldsOf(ignored).map((path) => posix.relative(`/${folder}`, `/${path}`));
}

/** `main` has taken over the worktree's ignored files by now, unless they are too large. */
export async function keepIgnored(journal: Journal, open: OpenBranch, worktree: Worktree, { id, outputs }: Subtask) {
  const written = [...(journal.state.changesBySubtask.get(id) ?? [])].filter(([, { latest }]) => latest.hash !== null);
  // The record of changes marks only what a command wrote as ignored.
  const meant = new Set([...outputs, ...written.flatMap(([path, { ignored }]) => (ignored ? [] : path))]);
  const paths = (await ignoredAmong([...new Set([...meant, ...written.map(([path]) => path)])], worktree)).filter(
    (path) => entryAt(join(meant.has(path) ? worktree.root : open.main.root, path)),
  );
  if (paths.length === 0) return;
  function holdsSecret(path: string): boolean {
    const file = join(open.main.root, path);
    const text = isFile(file) ? readFileSync(file, "utf8") : "";
    return journal.secrets.maskOutput(text) !== text;
  }
  journal.append({ type: "ignored_written", subtask: id, paths });
  for (const path of paths.filter((each) => meant.has(each) || !holdsSecret(each))) {
    mkdirSync(open.ignoredOutputs, { recursive: true });
    for (const to of [open.ignoredOutputs, open.main.root])
      if (makeRoomFor(path, to)) copyAll(path, { from: worktree.root, to });
    warnOnce(
      journal,
      `The run wrote files that git ignores, so they are not on the branch. They are kept in ${open.ignoredOutputs}.`,
    );
  }
}
