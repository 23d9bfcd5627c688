import type { ChangeTracker } from "../changes/tracker.ts";
import { warnOfGit, warnOnce } from "../changes/warnings.ts";
import type { Journal } from "../journal/journal.ts";
import { followGit } from "../workspace/git/activity.ts";
import type { CommandOptions } from "../workspace/sandbox/confined.ts";
import type { CommandResult, Shell } from "../workspace/shell.ts";
import type { Site } from "../workspace/site.ts";

interface Watchers {
  journal: Journal;
  /** Absent where what commands change is no part of the work. */
  tracker?: ChangeTracker | undefined;
  afterCommand?(): void;
}

/** Tells the user of commits, switches and stashes. What git does between commands, or beside a server, is theirs. */
function gitReporter({ workspace }: Site, journal: Journal) {
  let news: (() => string[]) | undefined;
  let running = 0;
  return async <T>({ subtask, timeoutMs }: CommandOptions, run: () => Promise<T>): Promise<T> => {
    if (timeoutMs === Infinity) return run();
    if (running++ === 0) news = followGit(workspace.root);
    try {
      return await run();
    } finally {
      running--;
      const who = subtask === undefined ? "A check" : `Subtask "${subtask}"`;
      warnOfGit(journal, who, news?.() ?? []);
    }
  };
}

/** A site whose commands' changes and warnings reach the journal, and whose output holds no key. */
export function watchedSite<Each extends Site>(site: Each, { journal, tracker, afterCommand }: Watchers): Each {
  // Before the output is cut, which could leave half of a key.
  const masked = (result: CommandResult) => ({ ...result, output: journal.secrets.maskOutput(result.output) });
  const reportingGit = gitReporter(site, journal);
  const run: Shell["run"] = async (command, limits) => {
    const caller = { subtask: limits.subtask, confined: site.shell.sandbox !== undefined };
    const start = () =>
      reportingGit(limits, () => site.shell.run(command, { ...limits, repositories: tracker?.usersRepositories() }));
    const result = await (tracker ? tracker.watching(caller, start) : start()).finally(afterCommand);
    for (const text of result.warnings ?? []) warnOnce(journal, text);
    if (limits.isCheck && result.hint)
      warnOnce(journal, `A check failed, perhaps for want of a variable. ${result.hint}`);
    return masked(result);
  };
  const runAside: Shell["runAside"] = (command, limits) => site.shell.runAside(command, limits).then(masked);
  return { ...site, shell: { ...site.shell, run, runAside } };
}
