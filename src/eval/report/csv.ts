import { oneLine } from "../../text/plain.ts";
import type { Report } from "./summary.ts";

const SCORES = ["task", "harness", "model", "repeat", "status", "outcome", "process", "security", "combined"] as const;
const FACTS = ["calls", "tokens", "estimated", "cost", "seconds", "judge", "reason"] as const;
/** After the others, whose places a script may count on. */
const LATER = ["exitCode", "falseDone", "judgeSees"] as const;

/** A line for each trial. What is not known is an empty field. */
export function renderCsv({ trials, graders }: Report): string {
  const header = [...SCORES, ...graders.map((name) => `outcome_${name}`), ...FACTS, ...LATER, "notes"];
  const rows = trials.map((row) => [
    ...SCORES.map((name) => row[name]),
    ...graders.map((name) => row.graders[name]),
    ...[...FACTS, ...LATER].map((name) => row[name]),
    row.notes.join(" "),
  ]);
  return [header, ...rows].map((fields) => `${fields.map(field).join(",")}\n`).join("");
}

/** A spreadsheet runs text that starts like a formula, unless an apostrophe comes first. */
function field(value: string | number | boolean | null | undefined): string {
  if (typeof value !== "string") return String(value ?? "");
  const text = oneLine(value).replace(/(^|; ?)(?=[=+\-@＝＋－＠])/g, "$1'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}
