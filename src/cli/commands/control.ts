import type { Command } from "commander";
import { standingOf } from "../../records/standing.ts";
import { cancel, type Place, pause, readLatestRun, steerAndRecord } from "../../runs/index.ts";
import { brief } from "../../text/clip.ts";
import { nextLines, openLines } from "../display/outcome.ts";
import { withPlace } from "../flags.ts";
import { print } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";
import { whereaboutsOf } from "../whereabouts.ts";

/** What a stopped run still asks, and what to do next, as `status` has it. */
function whatNext(place: Place): string {
  const run = readLatestRun(place);
  const standing = standingOf(run.state, { ...run, whereabouts: whereaboutsOf(place) });
  return [...openLines(run.state, { ...standing, undelivered: [] }), ...nextLines(standing)].join("\n");
}

async function sendInstruction(words: string[], flags: Flags & { to?: string }): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const { live, answered } = await steerAndRecord(place, words.join(" "), flags.to);
  const what = answered ? `Your answer to ${answered.subtask} (${brief(answered.text, 80)})` : "Your instruction";
  print(live ? `${what} is sent.` : `${what} is saved.\n${whatNext(place)}`);
}

async function pauseRun(flags: Flags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  print((await pause(place)) ? `Paused.\n${whatNext(place)}` : "The run is not going, so there is nothing to pause.");
}

async function cancelRun(flags: Flags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const state = await cancel(place);
  const late = state.ended?.outcome === "cancelled" ? "" : "The run had already ended. ";
  print(`${late}${standingOf(state, { live: false }).headline}. Its files stay.\n${whatNext(place)}`);
}

export function addControlCommands(program: Command): void {
  withPlace(program.command("steer").description("add an instruction to a live or stopped run, or answer its question"))
    .argument("<text...>")
    .option("--to <subtask>", "whose question this answers (default: the oldest)")
    .action(sendInstruction);
  withPlace(program.command("pause").description("stop a live run so that it can be resumed")).action(pauseRun);
  withPlace(program.command("cancel").description("end a run for good")).action(cancelRun);
}
