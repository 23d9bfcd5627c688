import { join } from "node:path";
import type { Command } from "commander";
import { stopSubtasks } from "../../journal/fold-status.ts";
import { endOf, openQuestions, plannedSubtasks, startOf } from "../../journal/queries.ts";
import { proofOf } from "../../records/audit-record.ts";
import { KILLED, noteNow, type Standing, standingOf, statusNow } from "../../records/standing.ts";
import { branchOf, verdictOf } from "../../records/summary.ts";
import { type LatestRun, readLatestRun, refuseUnsignedDone, verify } from "../../runs/index.ts";
import { plural } from "../../text/amounts.ts";
import { brief } from "../../text/clip.ts";
import { closingLines, nextLines, openLines, planLines } from "../display/outcome.ts";
import { withEngineOptions } from "../engine-options.ts";
import { withPlace, withSettings } from "../flags.ts";
import { print, printJson } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";
import { shortPath, whereaboutsOf } from "../whereabouts.ts";

function statusOf({ id, state, live, records, waiting }: LatestRun, standing: Standing) {
  const ended = state.ended ?? (live ? undefined : KILLED);
  if (ended === KILLED) stopSubtasks(state, KILLED.outcome, state.updatedAt);
  return {
    run: id,
    status: ended?.outcome ?? ("running" as const),
    reason: ended?.reason ?? null,
    state: standing.phase,
    next: standing.next,
    goal: state.goal,
    model: state.settings.model,
    started: state.startedAt,
    workedMs: state.workedMs,
    usage: state.usage,
    subtasks: plannedSubtasks(state).map((subtask) => {
      const { spec, results } = subtask;
      const [status, note] = [statusNow(subtask, standing), noteNow(subtask)];
      const times = { start: startOf(subtask) ?? null, end: endOf(subtask) ?? null };
      return { id: spec.id, title: spec.title, status, ...times, note, outputs: spec.outputs, checks: results };
    }),
    ...proofOf(state),
    ...branchOf(state),
    undone: state.restored,
    questions: openQuestions(state).map(({ subtask, text }) => ({ subtask, question: text })),
    waitingInstructions: waiting.map(({ text }) => text),
    report: join(records, "final_report.md"),
  };
}

async function showStatus(flags: Flags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const seen = readLatestRun(place);
  refuseUnsignedDone(seen);
  const { state } = seen;
  const standing = standingOf(state, { ...seen, whereabouts: whereaboutsOf(place) });
  const status = statusOf(seen, standing);
  if (flags.json) return printJson(status);
  const running = status.status === "running";
  const sinceMs = running ? Math.max(0, Date.now() - Date.parse(state.updatedAt)) : 0;
  const lines = [
    `Goal: ${brief(state.goal, 100)}`,
    ...planLines(state, standing, state.workedMs + sinceMs),
    state.answer,
    ...closingLines(state, standing),
    brief(standing.reason, 600),
    ...openLines(state, standing),
    `Report: ${shortPath(status.report)}`,
    ...nextLines(standing),
  ];
  print(lines.filter(Boolean).join("\n"));
}

async function showVerification(flags: Flags): Promise<void> {
  const loaded = await loadSettings(flags, process.env);
  const results = await withEngineOptions({ ...loaded, settings: loaded.flagged }, false, verify);
  const failed = results.filter(({ passed }) => !passed).length;
  process.exitCode = failed > 0 ? 1 : 0;
  if (flags.json) return printJson({ passed: failed === 0, checks: results });
  for (const result of results) {
    const found = result.passed ? "" : `\n    ${brief(result.found ?? "", 600)}`;
    print(`${verdictOf(result)}  ${result.subtask ?? "the whole run"}: ${brief(result.description)}${found}`);
  }
  const checks = plural(results.length, "check");
  print(failed > 0 ? `${failed} of ${checks} failed.` : `${checks} passed.`);
}

export function addStatusCommands(program: Command): void {
  withPlace(program.command("status").description("show where the latest run stands"))
    .option("--json", "print it as JSON")
    .action(showStatus);
  withSettings(program.command("verify").description("run its checks again on the files as they are now"), [
    "records",
    "notify",
  ])
    .option("--json", "print the results as JSON")
    .action(showVerification);
}
