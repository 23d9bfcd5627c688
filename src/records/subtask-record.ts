import type { CheckReport } from "../journal/events.ts";
import { endOf, evidenceOf, type SubtaskState, startOf } from "../journal/state.ts";
import { clip } from "../text/clip.ts";
import { bullets } from "../text/markdown.ts";
import { inline, quote, record, section, table, time } from "./markdown.ts";
import { type DescribeCheck, verdictOf } from "./summary.ts";

export function subtaskRecordPath({ number, spec, superseded }: SubtaskState): string {
  return `subtasks/${superseded ? "superseded/" : ""}subtask_${String(number).padStart(2, "0")}_${spec.id}.md`;
}

export function checkRow(result: CheckReport): string[] {
  return [inline(result.description), verdictOf(result), inline(clip(result.found ?? "", 600))];
}

function checksPart(subtask: SubtaskState, describe: DescribeCheck): string {
  if (subtask.results.length > 0) return table(["Check", "Result", "Found"], subtask.results.map(checkRow));
  const { outputs, checks } = subtask.spec;
  const waiting = [...outputs.map((path) => `${path} is written`), ...checks.map(describe)];
  return bullets(waiting.map((description) => `${inline(description)} (not run yet)`));
}

export function renderSubtask(subtask: SubtaskState, describe: DescribeCheck): string {
  const { spec, attempts } = subtask;
  const facts = [
    ["Id", spec.id],
    ["Depends on", spec.depends_on.join(", ")],
    ["Start", time(startOf(subtask))],
    ["End", time(endOf(subtask))],
  ];
  return record(
    `# Subtask ${subtask.number}: ${inline(spec.title)}`,
    `## STATUS: ${subtask.status}`,
    bullets(facts.filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`)),
    section("## Objective", inline(spec.objective)),
    section("## Steps", spec.steps.map((step, index) => `${index + 1}. ${inline(step)}`).join("\n")),
    section("## Deliverables", bullets(spec.outputs.map(inline))),
    section("## Checks", checksPart(subtask, describe)),
    section(
      "## Earlier attempts",
      ...attempts.slice(0, -1).map(({ results }, index) => `Attempt ${index + 1}:\n\n${quote(evidenceOf(results))}`),
    ),
    section("## Note", subtask.note && quote(subtask.note)),
  );
}
