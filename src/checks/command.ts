import { z } from "zod";
import type { Check } from "../plan/plan.ts";
import { headAndTail } from "../text/clip.ts";
import { plain } from "../text/plain.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank } from "./fields.ts";
import { fail, pass } from "./result.ts";

const OUTPUT_CHARS = 3000;

/** YAML reads `run: true` as a boolean. */
const fields = z.strictObject({ run: z.preprocess((run) => (typeof run === "boolean" ? String(run) : run), nonBlank) });

export const commandCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "command",
  fields,
  usage: "command {run}: the shell command exits 0",
  needs: "shell",
  describe: ({ run }) => `\`${run}\` exits 0`,
  async run({ run }, context) {
    const { ended, exitCode, output, hint } = await context.runCommand(run);
    context.signal.throwIfAborted();
    if (ended === "exited" && exitCode === 0) return pass("exit code 0");
    const how = {
      exited: exitCode === null ? "was killed by a signal" : `ended with exit code ${exitCode}`,
      timeout: "was stopped at its time limit",
      aborted: "was interrupted",
    }[ended];
    const shown = headAndTail(plain(output).trim(), OUTPUT_CHARS);
    const printed = shown ? `Its output:\n${shown}` : "It printed nothing.";
    return fail([`\`${run}\` ${how}; wanted exit code 0.`, hint, printed].filter(Boolean).join(" "));
  },
};

export function checkByCommand(run: string): Check {
  return { kind: commandCheck.kind, run };
}

/** What the command checks among these run. */
export function commandsOf(checks: Check[]): string[] {
  return checks.filter(({ kind }) => kind === commandCheck.kind).map(({ run }) => String(run));
}
