import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { NEW_REPOSITORY, pictureOf, sh } from "../changes/support.ts";
import { folderWith } from "../support/folders.ts";
import { bench, milepost, start } from "../support/milepost.ts";

export const command = (run) => ({ kind: "command", run });

export const hasCommitted = (run, id) =>
  run.journal().some(({ type, subtask }) => type === "subtask_committed" && subtask === id);

/** A {@link bench} whose workspace is a repository, with a home folder of its own. Its runs are on the branch `night`. */
export async function onBranch({ setUp = "", folder = ".", env: more = {}, ...scripts }) {
  const run = await bench(scripts);
  sh(run.root, `${NEW_REPOSITORY}; git config user.name Ada; git config user.email ada@example.com; ${setUp}`);
  const env = { HOME: folderWith(), ...more };
  const options = (own = {}) => ({ cwd: join(run.root, folder), ...own, env: { ...env, ...own.env } });
  const args = (flags) => ["run", "Do the job.", ...run.model, "--branch", "night", ...flags];
  const git = (words) => sh(run.root, `git ${words}`).trimEnd();
  const shelf = join(env.HOME, ".local/state/milepost/worktrees");
  return {
    ...run,
    git,
    start: (flags = [], own?) => start(args(flags), options(own)),
    run: (flags = [], own?) => milepost(args(flags), options(own)),
    command: (...words) => milepost(words, options()),
    worktrees: () => (existsSync(shelf) ? readdirSync(shelf) : []),
    subjects: () => git("log --reverse --format=%s main..night").split("\n"),
    /** All that is the user's. */
    usersOwn: () => [
      pictureOf(run.root),
      git("ls-files -s"),
      git("symbolic-ref HEAD"),
      git("rev-parse HEAD"),
      git("stash list"),
    ],
  };
}
