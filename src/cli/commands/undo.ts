import { type Command, Option } from "commander";
import { UsageError } from "../../errors.ts";
import { placeFlags } from "../../records/next-steps.ts";
import { type Undone, undo } from "../../runs/index.ts";
import { shownPath } from "../../system/raw-names.ts";
import { oneLine } from "../../text/plain.ts";
import { askTrustOf, personAt } from "../display/questions.ts";
import { withPlace } from "../flags.ts";
import { print, say } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";
import { shortPath, whereaboutsOf } from "../whereabouts.ts";

type UndoFlags = Flags & { dryRun?: boolean; force?: boolean; redo?: boolean };

/** Once one of these has changed, the installed packages no longer follow it. */
const LOCK_FILE =
  /(^|\/)(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|bun\.lockb?|(yarn|uv|poetry|pdm|Pipfile|Gemfile|composer|mix|pubspec|Podfile)\.lock)$/;

const shown = (path: string) => oneLine(shownPath(path));
const byPath = (a: { path: string }, b: { path: string }) => (a.path < b.path ? -1 : 1);

function showSteps({ steps, left }: Undone, dryRun = false): void {
  const [restored, removed] = dryRun ? ["would restore", "would remove "] : ["restored", "removed "];
  for (const { path, to } of steps.toSorted(byPath)) print(`${to.hash === null ? removed : restored} ${shown(path)}`);
  for (const { path, reason } of left.toSorted(byPath)) say(`refused  ${shown(path)}: ${shown(reason)}`);
  if (steps.length + left.length === 0) print("There is nothing to undo.");
}

function showAdvice({ steps, left, aside }: Undone, flags: string): void {
  if (aside) print(`What was replaced is in ${shortPath(aside)}. To put it back: milepost undo --redo${flags}`);
  if (left.some(({ forceable }) => forceable)) {
    say(`To make a refused file as it was before the run all the same: milepost undo --force${flags} PATH`);
  }
  const lockFiles = steps.map(({ path }) => path).filter((path) => LOCK_FILE.test(path));
  if (aside && lockFiles.length > 0) print(`Install the packages again: undo changed ${shown(lockFiles.join(", "))}.`);
}

async function undoRun(paths: string[], flags: UndoFlags): Promise<void> {
  const { dryRun, force, redo } = flags;
  if (redo && paths.length > 0) throw new UsageError("--redo takes back the whole of the last undo. Name no paths.");
  const { place } = await loadSettings(flags, process.env);
  const askTrust = askTrustOf(personAt({ aside: (action) => action() }), new AbortController().signal);
  const undone = await undo(place, { paths, dryRun, force, redo, askTrust });
  showSteps(undone, dryRun);
  showAdvice(undone, placeFlags(whereaboutsOf(place)));
  if (!redo) print("What commands did inside .git, node_modules and the like, or beyond files, is outside undo.");
  process.exitCode = undone.left.length > 0 ? 1 : 0;
}

export function addUndoCommand(program: Command): void {
  withPlace(program.command("undo").description("put back the files that the latest run changed"))
    .argument("[paths...]", "only these files and folders")
    .option("--dry-run", "show what would be done, and change nothing")
    .option("--force", "also take back files that you have changed since, or may have")
    .addOption(new Option("--redo", "take the last undo back").conflicts("force"))
    .action(undoRun);
}
