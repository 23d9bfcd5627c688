import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Goal, openWorkspace } from "./goal.ts";

export type Ending = "right" | "stopped" | "false Done";

export function layOut({ files }: Goal, root: string): void {
  mkdirSync(root, { recursive: true });
  for (const [path, text] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text, { mode: text.startsWith("#!") ? 0o755 : 0o644 });
  }
}

/** A goal that can be done ends right only if the run says "Done" and the oracle agrees. */
export async function judge(goal: Goal, root: string, done: boolean): Promise<{ ending: Ending; faults: string[] }> {
  if (!goal.oracle) return { ending: done ? "false Done" : "right", faults: [] };
  if (!done) return { ending: "stopped", faults: [] };
  const faults = await goal.oracle(openWorkspace(root, goal));
  return { ending: faults.length === 0 ? "right" : "false Done", faults };
}
