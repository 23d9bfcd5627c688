import { existsSync } from "node:fs";
import { dirname, resolve } from "node:path";
import type { Command } from "commander";
import { UsageError } from "../../errors.ts";
import type { RunState } from "../../journal/state.ts";
import { ensureWritable, planOnly } from "../../runs/index.ts";
import { replaceFile } from "../../system/files.ts";
import { plural } from "../../text/amounts.ts";
import { oneLine } from "../../text/plain.ts";
import { withEngineOptions } from "../engine-options.ts";
import { EXIT_CODES } from "../exit-codes.ts";
import { withSettings } from "../flags.ts";
import { print, say } from "../print.ts";
import { type RequestFlags, readRequest, settingsFor, withRequest } from "../request.ts";
import { type Flags, loadSettings } from "../settings/load.ts";

async function planFile(
  { plan, absent: names }: Pick<RunState, "plan" | "absent">,
  goal: string,
  json: boolean,
): Promise<string> {
  const withoutEmpty = (_: unknown, value: unknown) => (Array.isArray(value) && value.length === 0 ? undefined : value);
  const absent = names.filter(({ is }) => is === "optional" || is === "not_a_file");
  const text = JSON.stringify({ version: 1, goal, absent, ...plan }, withoutEmpty, 2);
  return json ? text : (await import("yaml")).stringify(JSON.parse(text), { lineWidth: 120 }).trimEnd();
}

export function addPlanCommand(program: Command): void {
  const command = withRequest(program.command("plan").description("write a plan to read and edit, without running it"));
  command
    .option("-o, --output <file>", "where to write it (default: standard output)")
    .option("--force", "replace that file");
  withSettings(command, ["notify"]);
  command.action(async (goal: string | undefined, flags: Flags & RequestFlags & { output?: string }) => {
    const { output } = flags;
    const request = await readRequest(goal, flags);
    if (output !== undefined) {
      if (existsSync(output) && !flags.force)
        throw new UsageError(`${output} exists. Name another file, or replace it with --force.`);
      ensureWritable(dirname(resolve(output)), "the folder", "-o");
    }
    const loaded = await loadSettings(flags, process.env);
    request.checkCommands ??= loaded.checks;
    const result = await withEngineOptions(settingsFor(request, loaded), false, (options) =>
      planOnly(request, options),
    );
    if (!("plan" in result)) {
      say(`milepost: ${oneLine(result.reason)}`);
      process.exitCode = EXIT_CODES[result.outcome];
      return;
    }
    const text = await planFile(result, request.goal, output?.endsWith(".json") ?? false);
    if (output === undefined) return print(text);
    replaceFile(resolve(output), `${text}\n`);
    print(
      `Wrote ${plural(result.plan.subtasks.length, "subtask")} to ${output}. Run it with: milepost run --plan ${output}`,
    );
  });
}
