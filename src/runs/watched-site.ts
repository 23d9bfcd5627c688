import type { ChangeTracker } from "../changes/tracker.ts";
import { warnOnce } from "../changes/warnings.ts";
import type { Journal } from "../journal/journal.ts";
import type { CommandResult, Shell } from "../workspace/shell.ts";
import type { Site } from "../workspace/site.ts";

interface Watchers {
  journal: Journal;
  tracker: ChangeTracker;
  afterCommand(): void;
}

/** A site whose commands' changes and warnings reach the journal, and whose output holds no key. */
export function watchedSite<Each extends Site>(site: Each, { journal, tracker, afterCommand }: Watchers): Each {
  // Before the output is cut, which could leave half of a key.
  const masked = (result: CommandResult) => ({ ...result, output: journal.secrets.maskOutput(result.output) });
  const run: Shell["run"] = async (command, limits) => {
    const result = await tracker
      .watching({ subtask: limits.subtask, confined: site.shell.sandbox !== undefined }, () =>
        site.shell.run(command, { ...limits, repositories: tracker.usersRepositories() }),
      )
      .finally(afterCommand);
    for (const text of result.warnings ?? []) warnOnce(journal, text);
    if (limits.isCheck && result.hint)
      warnOnce(journal, `A check failed, perhaps for want of a variable. ${result.hint}`);
    return masked(result);
  };
  const runAside: Shell["runAside"] = (command, limits) => site.shell.runAside(command, limits).then(masked);
  return { ...site, shell: { ...site.shell, run, runAside } };
}
