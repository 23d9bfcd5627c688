import { spawnSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { packagePath } from "../src/eval/package.ts";

/** Runs the built command on a goal with a fixed seed, and keeps its output in a log beside the workspace. */
export function runLogged(command: "run" | "audit", goal: string, root: string, flags: string[]) {
  const started = performance.now();
  const args = [packagePath("dist/milepost.js"), command, goal, "-w", root, "--seed", "1", ...flags];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const seconds = Math.round((performance.now() - started) / 1000);
  writeFileSync(`${root}.log`, stdout + stderr);
  return { status, stdout, stderr, seconds };
}
