import { writeFile } from "node:fs/promises";
import { join, relative } from "node:path";
import { UsageError } from "../../errors.ts";
import { brief } from "../../text/clip.ts";
import { type Left, leftSince, snapshotOf } from "../grade/left.ts";
import { type RoundOutput, runRound, type Session } from "../harness/session.ts";
import { removeLinksToSecrets } from "../harness/sight.ts";
import type { TaskModules } from "../task/modules.ts";
import { renderPrompt } from "../task/prompt.ts";
import { writeJson } from "./attempt.ts";
import type { Run } from "./result.ts";
import { trialLayout } from "./store.ts";

/** What the shell, the sandbox or a script's first line prints when the harness never began. */
const NOT_STARTED = /^(exec|bwrap|sandbox-exec|(\/usr\/bin\/)?env): .*\n?$/;

/**
 * Plays the task's rounds until one ends badly, noting each in `run` as it ends, so that a hook which throws loses
 * none. Returns the last round's output.
 */
export async function playRounds(session: Session, modules: TaskModules, dir: string, run: Run) {
  const { task, paths } = session;
  const { logs, left: leftFile } = trialLayout(dir);
  let output: RoundOutput | undefined;
  let left: Left | undefined;
  for (const [index, { name, text }] of task.prompts.entries()) {
    const { variables } = modules;
    const before = await snapshotOf(paths.workspace);
    const start = new Date();
    output = await runRound(session, { index, variables, prompt: renderPrompt(text, paths.workspace, variables) });
    const { ended, exitCode, ok, command, stdout, stderr } = output;
    if (index === 0) run.startedAt = start.toISOString();
    run.endedAt = new Date().toISOString();
    run.rounds.push({ ended, exitCode, ok, seconds: (Date.parse(run.endedAt) - start.getTime()) / 1000 });
    await writeFile(join(logs, `${index + 1}.stdout`), stdout);
    await writeFile(join(logs, `${index + 1}.stderr`), stderr);
    if (!ok && index === 0 && stdout === "" && NOT_STARTED.test(stderr)) {
      throw new UsageError(`The harness ${session.harness.name} could not be started: ${lastWords(output)}`);
    }
    for (const link of await removeLinksToSecrets(paths.sandbox, session.secrets)) {
      run.warnings.push(`${relative(paths.sandbox, link)} was removed: it was a link to a task's or a trial's files.`);
    }
    left = await leftSince(before, paths.workspace, left);
    await writeJson(leftFile, left);
    await modules.afterRound(
      { session_id: session.id, round_index: index, prompt_file: output.promptFile, prompt_name: name },
      { ok, command, stdout, stderr, metadata: { returncode: exitCode, timed_out: ended === "timeout" } },
    );
    if (!ok) break;
  }
  return output;
}

/** The end of what a harness printed, on one line. */
export function lastWords({ stdout, stderr }: RoundOutput): string {
  const lines = (stderr.trim() || stdout.trim()).split("\n");
  return brief(lines.slice(-5).join(" "), 500) || "It printed nothing.";
}
