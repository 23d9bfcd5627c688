import { Command, CommanderError } from "commander";
import manifest from "../../package.json" with { type: "json" };
import { isDiskFull, messageOf, Refusal, UsageError } from "../errors.ts";
import { DISK_FULL } from "../runs/index.ts";
import { addAuditCommand } from "./commands/audit.ts";
import { addControlCommands } from "./commands/control.ts";
import { addDiffCommand } from "./commands/diff.ts";
import { addDoctorCommand } from "./commands/doctor.ts";
import { addPlanCommand } from "./commands/plan.ts";
import { addReportCommand } from "./commands/report.ts";
import { addRunCommands } from "./commands/run.ts";
import { addStatusCommands } from "./commands/status.ts";
import { addTrustCommand } from "./commands/trust.ts";
import { addUndoCommand } from "./commands/undo.ts";
import { addViewCommand } from "./commands/view.ts";
import { addEvalCommands } from "./eval/commands.ts";
import { EXIT_CODES } from "./exit-codes.ts";
import { say } from "./print.ts";

const COMMANDS = [
  addRunCommands,
  addPlanCommand,
  addAuditCommand,
  addStatusCommands,
  addReportCommand,
  addDiffCommand,
  addControlCommands,
  addUndoCommand,
  addViewCommand,
  addTrustCommand,
  addDoctorCommand,
  addEvalCommands,
];

function report(error: unknown, verbose: boolean): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : EXIT_CODES.misconfigured;
  if (process.exitCode === EXIT_CODES.interrupted) return EXIT_CODES.interrupted;
  const expected = error instanceof UsageError || error instanceof Refusal;
  if (verbose && error instanceof Error) say(error.stack ?? "");
  if (isDiskFull(error)) {
    say(`milepost: ${DISK_FULL.reason}`);
    return EXIT_CODES.paused;
  }
  say(
    `milepost: ${messageOf(error)}${expected || verbose ? "" : "\nRun it again with --verbose to see where that happened."}`,
  );
  return expected ? EXIT_CODES.misconfigured : EXIT_CODES.unfinished;
}

// A reader that has gone, such as `head` or a closed terminal, must not take the run down with it.
for (const stream of [process.stdout, process.stderr]) stream.on("error", () => {});

const program = new Command("milepost")
  .description("Give it a goal: it plans, works, checks, and reports. Done means checked.")
  .version(manifest.version)
  .option("--verbose", "show the stack of an error")
  .showHelpAfterError("Add --help to see the usage.")
  .exitOverride();
for (const add of COMMANDS) add(program);

await program.parseAsync().catch((error: unknown) => {
  process.exitCode = report(error, program.opts().verbose === true);
});
