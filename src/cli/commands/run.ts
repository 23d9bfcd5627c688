import type { Command } from "commander";
import { type EngineOptions, type Finished, notifying, resumeRun, startRun } from "../../runs/index.ts";
import { showOutcome } from "../display/outcome.ts";
import { withEngineOptions } from "../engine-options.ts";
import { EXIT_CODES } from "../exit-codes.ts";
import { withSettings } from "../flags.ts";
import { type RequestFlags, readRequest, settingsFor, withRequest } from "../request.ts";
import { type Flags, type Loaded, loadSettings } from "../settings/load.ts";
import { whereaboutsOf } from "../whereabouts.ts";

const JSON_HELP = "print each event of the journal as a line of JSON";

async function carry(
  loaded: Loaded,
  flags: Flags,
  action: (options: EngineOptions) => Promise<Finished>,
): Promise<void> {
  const json = flags.json === true;
  const finished = await withEngineOptions(loaded, json, (options) => notifying(options, action), {
    isSteerable: true,
  });
  showOutcome(finished, whereaboutsOf(loaded.place), json);
  process.exitCode = EXIT_CODES[finished.outcome];
}

export function addRunCommands(program: Command): void {
  const run = withRequest(program.command("run").description("plan a goal, do it, check it, and write the report"));
  run.option("--branch <name>", "work on a new git branch, and leave your files as they are");
  withSettings(run.option("--plan <file>", "use this plan (YAML or JSON) in place of the model's"))
    .option("--confirm", "show the plan, and wait for your approval or changes")
    .option("--json", JSON_HELP)
    .action(async (goal: string | undefined, flags: Flags & RequestFlags) => {
      const request = await readRequest(goal, flags);
      const loaded = await loadSettings(flags, process.env);
      request.checkCommands ??= loaded.checks;
      await carry(settingsFor(request, loaded), flags, (options) => startRun(request, options));
    });

  withSettings(program.command("resume").description("go on with a run that stopped; flags change its settings"), [
    "records",
  ])
    .option("--json", JSON_HELP)
    .action(async (flags: Flags) => {
      const loaded = await loadSettings(flags, process.env);
      await carry({ ...loaded, settings: loaded.flagged }, flags, resumeRun);
    });
}
