import { diffsOf, type FileDiff } from "../changes/diffs.ts";
import type { RunState } from "../journal/state.ts";
import { formatCount } from "../text/amounts.ts";
import { type Locate, labelOf, linkTo } from "./links.ts";
import type { Circumstances } from "./standing.ts";
import type { DescribeCheck } from "./summary.ts";
import type { Translate } from "./words/words.ts";

/** What the records are made from. */
export interface ReportSource {
  state: RunState;
  seen: Circumstances;
  /** The bytes of a saved version, by the hash that the journal holds. */
  load(hash: string): Buffer;
  /** Takes known keys out of a file's text. */
  mask(text: string): string;
  describe: DescribeCheck;
  locate: Locate;
  /** A link would show a file as the run left it. Those of a run on a branch are not in the workspace. */
  canLink: boolean;
}

export function fileLink({ locate, canLink }: ReportSource, path: string): string {
  return canLink ? linkTo(path, locate) : labelOf(path);
}

/** How much the run, or one of its subtasks, changed each file. */
export function countsOf({ state, load }: Pick<ReportSource, "state" | "load">, subtask?: string): FileDiff[] {
  return diffsOf(state, load, { subtask, maxFileBytes: 0 });
}

/** Such as `+12 −3`. Empty if no line of text changed. */
export function linesInWords(diffs: FileDiff[]): string {
  const total = (side: "added" | "removed") => diffs.reduce((sum, diff) => sum + diff[side], 0);
  return total("added") + total("removed") > 0
    ? `+${formatCount(total("added"))} −${formatCount(total("removed"))}`
    : "";
}

/** Such as `2 files, +12 −3`. */
export function sizeInWords(diffs: FileDiff[], t: Translate): string {
  const files = t(diffs.length === 1 ? "{0} file" : "{0} files", formatCount(diffs.length));
  return [files, linesInWords(diffs)].filter(Boolean).join(", ");
}
