import type { Command } from "commander";
import { standingOf } from "../../records/standing.ts";
import { cancel, pause, steerAndRecord } from "../../runs/index.ts";
import { brief } from "../../text/clip.ts";
import { nextLines, placeFlags } from "../display/outcome.ts";
import { withPlace } from "../flags.ts";
import { print } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";

async function sendInstruction(words: string[], flags: Flags & { to?: string }): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const { live, answered } = await steerAndRecord(place, words.join(" "), flags.to);
  const what = answered ? `Your answer to ${answered.subtask} (${brief(answered.text, 80)})` : "Your instruction";
  print(live ? `${what} is sent.` : `${what} is saved. To go on: milepost resume${placeFlags(place)}`);
}

async function pauseRun(flags: Flags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  print(
    (await pause(place))
      ? `Paused. To go on: milepost resume${placeFlags(place)}`
      : "The run is not going, so there is nothing to pause.",
  );
}

async function cancelRun(flags: Flags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const state = await cancel(place);
  const late = state.ended?.outcome === "cancelled" ? "" : "The run had already ended. ";
  const standing = standingOf(state, { live: false, flags: placeFlags(place) });
  print([`${late}${standing.headline}. Its files stay.`, ...nextLines(standing)].join("\n"));
}

export function addControlCommands(program: Command): void {
  withPlace(program.command("steer").description("add an instruction to a live or stopped run, or answer its question"))
    .argument("<text...>")
    .option("--to <subtask>", "whose question this answers (default: the oldest)")
    .action(sendInstruction);
  withPlace(program.command("pause").description("stop a live run so that it can be resumed")).action(pauseRun);
  withPlace(program.command("cancel").description("end a run for good")).action(cancelRun);
}
