import type { CheckReport } from "../journal/events.ts";
import { endOf, evidenceOf, startOf } from "../journal/queries.ts";
import type { SubtaskState } from "../journal/state.ts";
import { firstFew } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { bullets, paragraphs } from "../text/markdown.ts";
import { inline, quote, record, section, table, time } from "./markdown.ts";
import { noteNow, statusNow } from "./standing.ts";
import { type DescribeCheck, verdictOf } from "./summary.ts";
import { type Phrase, type Translate, translated } from "./words/words.ts";

const MAX_DEPENDENCIES_NAMED = 30;

export function subtaskRecordPath({ number, spec, superseded }: SubtaskState): string {
  return `subtasks/${superseded ? "superseded/" : ""}subtask_${String(number).padStart(2, "0")}_${spec.id}.md`;
}

export function checkRow(result: CheckReport, t: Translate): string[] {
  return [inline(translated(result.description, t)), verdictOf(result, t), inline(clip(result.found ?? "", 600))];
}

function checksPart({ spec, results, earlierResults }: SubtaskState, describe: DescribeCheck, t: Translate): string {
  const rows = (results.length > 0 ? results : earlierResults).map((result) => checkRow(result, t));
  if (rows.length > 0) {
    const age = results.length === 0 && t("As they were last run, before the subtask was started again:");
    return paragraphs(age, table([t("Check"), t("Result"), t("Found")], rows));
  }
  const waiting = [...spec.outputs.map((path) => t("{0} is written", path)), ...spec.checks.map(describe)];
  return bullets(waiting.map((description) => t("{0} ({1})", inline(description), t("not run yet"))));
}

export function renderSubtask(subtask: SubtaskState, describe: DescribeCheck, t: Translate): string {
  const { spec, attempts } = subtask;
  const note = noteNow(subtask);
  const facts: [Phrase, string][] = [
    ["Id", spec.id],
    ["Depends on", firstFew(spec.depends_on, MAX_DEPENDENCIES_NAMED)],
    ["Start", time(startOf(subtask))],
    ["End", time(endOf(subtask))],
  ];
  const part = (heading: Phrase, ...body: string[]) => section(`## ${t(heading)}`, ...body);
  return record(
    `# ${t("{0}: {1}", `${t("Subtask")} ${subtask.number}`, inline(spec.title))}`,
    `## STATUS: ${statusNow(subtask, { phase: "running" })}`,
    bullets(facts.filter(([, value]) => value).map(([label, value]) => t("{0}: {1}", t(label), value))),
    part("Objective", inline(spec.objective)),
    part("Steps", spec.steps.map((step, index) => `${index + 1}. ${inline(step)}`).join("\n")),
    part("Deliverables", bullets(spec.outputs.map(inline))),
    part("Checks", checksPart(subtask, describe, t)),
    part(
      "Earlier attempts",
      ...attempts
        .slice(0, -1)
        .flatMap(({ results }, index) => [t("Attempt {0}:", index + 1), quote(evidenceOf(results))]),
    ),
    part("Note", note && quote(translated(note, t))),
  );
}
