import { kindOf } from "../checks/kinds.ts";
import { Refusal } from "../errors.ts";
import type { Journal } from "../journal/journal.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { fingerprint, touchedByEarlierWork } from "./authorship.ts";
import { allChecks } from "./due-checks.ts";

function noneIfRefused(error: unknown): Record<string, string> {
  if (error instanceof Refusal) return {};
  throw error;
}

/** Notes how the plan's outputs, and the files that checks compare with, are before any work on them. */
export async function takeBaseline(journal: Journal, workspace: Workspace): Promise<void> {
  const { state } = journal;
  const { plan, baseline, changes } = state;
  const checks = allChecks(state);
  const isTouched = (path: string) => touchedByEarlierWork(state, workspace, path);
  const outputs = new Map<string, string | null>();
  const patterns = new Map<string, Record<string, string>>();
  for (const path of plan.subtasks.flatMap((subtask) => subtask.outputs)) {
    if (baseline.outputs.has(path) || outputs.has(path)) continue;
    outputs.set(path, isTouched(path) ? null : await fingerprint(workspace, path));
  }
  for (const check of checks) {
    const { path } = check;
    if (typeof path !== "string" || baseline.patterns.has(path) || patterns.has(path)) continue;
    const hashes = await kindOf(check)?.baseline?.(workspace, path).catch(noneIfRefused);
    if (!hashes) continue;
    for (const file of Object.keys(hashes).filter(isTouched))
      hashes[file] = changes.get(file)?.original.hash ?? "changed before this check was added";
    patterns.set(path, hashes);
  }
  if (outputs.size + patterns.size === 0) return;
  journal.append({
    type: "baseline_taken",
    outputs: Object.fromEntries(outputs),
    patterns: Object.fromEntries(patterns),
  });
}
