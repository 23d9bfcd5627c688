import { endOf, plannedSubtasks } from "../../journal/queries.ts";
import type { RunState, SubtaskState } from "../../journal/state.ts";
import type { Status } from "../../plan/plan.ts";
import { withItemsFolded } from "../../records/folding.ts";
import { noteNow, statusNow } from "../../records/standing.ts";
import { tally, usageInWords } from "../../records/summary.ts";
import { formatDuration } from "../../text/amounts.ts";
import { brief } from "../../text/clip.ts";
import { distinctLabels } from "../../text/labels.ts";
import { oneLine } from "../../text/plain.ts";

export const LOOKS = {
  pending: { mark: "·", colour: "dim" },
  running: { mark: "▶", colour: "cyan" },
  done: { mark: "✓", colour: "green" },
  failed: { mark: "✗", colour: "red" },
  blocked: { mark: "‖", colour: "yellow" },
  cancelled: { mark: "–", colour: "dim" },
} as const;

/** When not all rows fit, these statuses keep theirs first. */
const URGENCY: Status[] = ["running", "failed", "blocked", "pending", "done", "cancelled"];

/** A row's mark, status and time take this much. */
const FIXED_WIDTH = 22;
const [MIN_TITLE_WIDTH, MAX_TITLE_WIDTH] = [12, 40];

interface Layout {
  /** What each running worker is at. */
  doing?: Map<string, string>;
  maxRows?: number;
  columns?: number;
}

/** In a narrow terminal the titles leave some room for the rest of their rows. */
function titleWidth(columns: number | undefined): number {
  if (!columns) return MAX_TITLE_WIDTH;
  return Math.max(MIN_TITLE_WIDTH, Math.min(MAX_TITLE_WIDTH, Math.floor(0.7 * (columns - FIXED_WIDTH))));
}

interface Row {
  status: Status | undefined;
  text: string;
}

function elapsed(subtask: SubtaskState, workedMs: number): string {
  const { worked, status } = subtask;
  const to = status === "running" ? workedMs : endOf(subtask) && worked?.to;
  return worked && typeof to === "number" ? formatDuration(to - worked.from) : "";
}

/** The plan as rows of plain text, when the run has worked for `workedMs`. */
export function planRows(state: RunState, workedMs: number, { doing, maxRows = Infinity, columns }: Layout): Row[] {
  const all = withItemsFolded(state, plannedSubtasks(state));
  const statusOf = (subtask: SubtaskState) => statusNow(subtask, { phase: state.ended?.outcome ?? "running" });
  const urgent = all.toSorted((a, b) => URGENCY.indexOf(statusOf(a)) - URGENCY.indexOf(statusOf(b)));
  const kept = new Set(all.length > maxRows ? urgent.slice(0, maxRows - 1) : all);
  const shown = all.filter((subtask) => kept.has(subtask));
  const labels = distinctLabels(
    all.map(({ spec }) => spec),
    titleWidth(columns),
  );
  const labelOf = ({ spec }: SubtaskState) => oneLine(labels.get(spec.id) ?? "");
  const width = Math.max(0, ...shown.map((subtask) => labelOf(subtask).length));
  const rows = shown.map((subtask): Row => {
    const { spec } = subtask;
    const [status, note] = [statusOf(subtask), noteNow(subtask)];
    const own = status === "running" ? (doing?.get(spec.id) ?? "") : status === "done" ? spec.outputs.join(", ") : note;
    const detail = subtask.items ? note : own;
    const cells = [
      LOOKS[status].mark,
      status.padEnd(9),
      labelOf(subtask).padEnd(width),
      elapsed(subtask, workedMs).padStart(7),
    ];
    return { status, text: `${cells.join(" ")}  ${brief(detail)}`.trimEnd() };
  });
  if (shown.length < all.length) rows.push({ status: undefined, text: `  and ${all.length - shown.length} more` });
  return rows;
}

export function totals(state: RunState, workedMs = state.workedMs): string {
  return `${tally(state)}, ${formatDuration(workedMs)}, ${usageInWords(state.usage)}`;
}
