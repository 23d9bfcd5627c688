import { embed } from "./deliverable.ts";
import { firstScreen } from "./first-screen.ts";
import { gistOf } from "./gist.ts";
import { record, section } from "./markdown.ts";
import type { ReportSource } from "./report-source.ts";
import { runRecord } from "./run-record.ts";
import { wholeSections } from "./sections.ts";
import { standingOf } from "./standing.ts";
import { wordsIn } from "./words/words.ts";

/** What came of the run in one screen, then the prose that was written for the reader, then the run's record. */
export function renderReport(source: ReportSource): string {
  const { state, seen } = source;
  const t = wordsIn(state.language);
  const standing = standingOf(state, seen, t);
  const gist = gistOf(state, standing, t);
  return record(
    `# ${t("Final report")}`,
    firstScreen(source, standing, gist, t),
    section(`## ${t("Answer")}`, embed(state.answer ?? "", t("Answer"))),
    ...(standing.phase === "undone" || state.approval === "wanted" ? [] : wholeSections(source, t)),
    "---",
    runRecord(source, standing, gist, t),
  );
}
