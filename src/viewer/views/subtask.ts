import type { SubtaskState } from "../../journal/state.ts";
import type { ReportSource } from "../../records/report-source.ts";
import { noteNow } from "../../records/standing.ts";
import type { CheckView, SubtaskView } from "../documents.ts";
import type { History } from "../history.ts";
import { checkView, waitingCheck } from "./checks.ts";
import { conversationBriefs } from "./conversation.ts";
import { subtaskFiles } from "./files.ts";

function presentChecks({ spec, results, earlierResults }: SubtaskState): CheckView[] {
  const latest = results.length > 0 ? results : earlierResults;
  if (latest.length > 0) return latest.map(checkView);
  const outputs = spec.outputs.map(
    (path): CheckView => ({ description: `${path} is written`, verdict: "waiting", modelJudged: false }),
  );
  return [...outputs, ...spec.checks.map(waitingCheck)];
}

export function subtaskView(source: ReportSource, history: History, subtask: SubtaskState): SubtaskView {
  const { spec, setback, assumptions, results, earlierResults } = subtask;
  const attempts = history.attempts.get(spec.id) ?? [];
  const earlier = subtask.attempts.length > 0 ? attempts.slice(0, -1) : attempts;
  return {
    objective: spec.objective,
    steps: spec.steps,
    note: noteNow(subtask),
    assumptions,
    setback,
    checks: presentChecks(subtask),
    areChecksOld: results.length === 0 && earlierResults.length > 0,
    earlierAttempts: earlier.map((results) => results.filter(({ passed }) => !passed).map(checkView)),
    conversations: conversationBriefs(source.state, history, spec.id),
    files: subtaskFiles(source, history, spec),
  };
}
