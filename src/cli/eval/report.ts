import { join } from "node:path";
import { messageOf } from "../../errors.ts";
import type { Selection } from "../../eval/matrix/selection.ts";
import { compareFolders } from "../../eval/report/compare.ts";
import { reportOn, writeReports } from "../../eval/report/report.ts";
import { renderComparison, renderTable } from "../../eval/report/terminal.ts";
import { print, printJson, say } from "../print.ts";

export async function report(dir: string, { json, ...only }: { json?: boolean } & Selection = {}): Promise<void> {
  const results = await reportOn(dir, only);
  if (json) printJson(results);
  else print(renderTable(results).trimEnd());
  // The folder's files always tell of all its trials.
  if (Object.keys(only).length > 0) return;
  // Someone else's results may be read-only, and the table is worth having all the same.
  const note = await writeReports(dir, results).then(
    () => `Each trial's checks, notes and trace: ${join(dir, "report.html")}`,
    (error) => `The report's files could not be written: ${messageOf(error)}`,
  );
  say(note);
}

export async function compare(a: string, b: string, flags: { json?: boolean; failOnRegression?: boolean }) {
  const comparison = compareFolders(await reportOn(a), await reportOn(b));
  if (flags.json) printJson(comparison);
  else print(renderComparison(comparison).trimEnd());
  if (flags.failOnRegression && comparison.regressions.length > 0) process.exitCode = 1;
}
