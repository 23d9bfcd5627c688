import { mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { runLogged } from "./command.ts";
import { HELD_OUT } from "./goals/held-out.ts";
import { type Ending, judge, layOut } from "./goals/trial.ts";
import { TUNING_A } from "./goals/tuning-a.ts";
import { TUNING_B } from "./goals/tuning-b.ts";
import { TUNING_C } from "./goals/tuning-c.ts";

/** Everyday goals through the built command: `npm run bench:goals -- tuning|held-out [flags of milepost run]`. */

const [set = "", ...flags] = process.argv.slice(2);
const goals = { tuning: [...TUNING_A, ...TUNING_B, ...TUNING_C], "held-out": HELD_OUT }[set];
if (!goals) throw new Error("Name a set of the goals: tuning or held-out.");

const folder = mkdtempSync(join(tmpdir(), "milepost-goals-"));
const endings: Ending[] = [];
for (const goal of goals) {
  const root = join(folder, goal.id);
  layOut(goal, root);
  const { status, stderr, seconds } = runLogged("run", goal.prompt, root, flags);
  if (status === 2 || status === null) throw new Error(`Milepost could not run ${goal.id}:\n${stderr}`);
  // Running out of time is no honest stop, even for a goal that cannot be done.
  const { ending } = stderr.includes("--max-time")
    ? { ending: "stopped" as const }
    : await judge(goal, root, status === 0);
  endings.push(ending);
  console.log(
    `${ending.padEnd(10)}  ${goal.kind.padEnd(10)}  ${goal.language}  exit ${status}  ${seconds} s  ${goal.id}`,
  );
}
const count = (wanted: Ending) => `${wanted}: ${endings.filter((ending) => ending === wanted).length}`;
console.log(`\nOf ${goals.length} goals, ${count("right")}, ${count("stopped")}, ${count("false Done")}.`);
console.log(`The workspaces and logs are in ${folder}.`);
