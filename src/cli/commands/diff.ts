import { styleText } from "node:util";
import type { Command } from "commander";
import { diffLatestRun, type FileDiff } from "../../runs/index.ts";
import { shownPath } from "../../system/raw-names.ts";
import { plural } from "../../text/amounts.ts";
import { oneLine, plain } from "../../text/plain.ts";
import { withPlace } from "../flags.ts";
import { print, say } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";

const COLOURS: Record<string, "green" | "red" | "cyan"> = { "+": "green", "-": "red", "@": "cyan" };

const shown = (path: string) => oneLine(shownPath(path));

function forTerminal(patch: Buffer): string {
  const text = plain(patch.toString());
  if (!process.stdout.hasColors()) return text;
  const hunksAt = text.includes("\n@@") ? text.indexOf("\n@@") : text.length;
  const coloured = (line: string) => styleText(COLOURS[line.charAt(0)] ?? "reset", line);
  return styleText("bold", text.slice(0, hunksAt)) + text.slice(hunksAt).replace(/^[-+@].*/gm, coloured);
}

function showCounts(diffs: FileDiff[]): void {
  const countsOf = ({ added, removed, binary, unkept }: FileDiff) =>
    binary ? "binary" : unkept ? "not kept" : `+${added} -${removed}`;
  for (const diff of diffs) print(`${countsOf(diff).padEnd(13)} ${diff.change.padEnd(7)} ${shown(diff.path)}`);
  const total = (field: "added" | "removed") => diffs.reduce((sum, diff) => sum + diff[field], 0);
  print(`${plural(diffs.length, "file")}, +${total("added")} -${total("removed")}`);
}

async function showDiff(subtask: string | undefined, flags: Flags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const diffs = await diffLatestRun(place, subtask);
  if (diffs.length === 0) return say(`${subtask === undefined ? "The run" : "That subtask"} has changed no file.`);
  if (flags.stat) return showCounts(diffs);
  // A program gets the files' own bytes, or the patch would not apply.
  for (const { patch } of diffs) process.stdout.write(process.stdout.isTTY ? forTerminal(patch) : patch);
  for (const { path, unkept } of diffs) if (unkept) say(`${shown(path)} cannot be compared: ${unkept}`);
}

export function addDiffCommand(program: Command): void {
  withPlace(program.command("diff").description("print a unified diff of what the latest run changed"))
    .argument("[subtask]", "only what the subtask of this id changed")
    .option("--stat", "print each file's line counts instead")
    .action(showDiff);
}
