import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { CommandResult } from "../workspace/shell.ts";
import { changesLine } from "./changed-files.ts";
import { defineTool } from "./tool.ts";

const MAX_CHANGES_KEPT = 100;

/** What the sandbox's refusals look like to a command, and what the model can do about each. */
const HINTS = [
  {
    sign: /Read-only file system/,
    hint: "Commands can write only in the workspace, $HOME and /tmp, and not to Milepost's records or git's settings.",
  },
  {
    sign: /EAI_AGAIN|ENETUNREACH|Could not resolve host|failure in name resolution|Network is unreachable/,
    hint: "Commands have no network unless the user passed --allow-net.",
  },
];

export const shellTool = defineTool({
  name: "shell",
  description: "Run bash in the workspace. Background jobs end with it.",
  input: z.object({ command: z.string().trim().min(1) }),
  repeatable: false,
  async run({ command }, context) {
    const result = await context.runWatched(command);
    const changed = result.effects.changed.slice(0, MAX_CHANGES_KEPT);
    const files = { closingLine: changesLine(result.effects), ...(changed.length > 0 && { changed }) };
    // Without colours, and without the NUL characters that some model servers refuse.
    const output = stripVTControlCharacters(result.output).replaceAll("\0", "\ufffd").trimEnd();
    if (result.exitCode === 0) return { output: output || "(exit code 0, no output)", ...files };
    const hints = HINTS.filter(({ sign }) => sign.test(output)).map(({ hint }) => hint);
    return { output: `${output}\n[${[ending(result), ...hints].join(" ")}]`.trimStart(), failed: true, ...files };
  },
});

function ending({ ended, exitCode }: CommandResult): string {
  if (ended === "exited") return `Exit code ${exitCode}.`;
  if (ended === "aborted") return "Interrupted before it finished.";
  return "Stopped at the time limit. Split the work, and start a server in the background of the command that uses it.";
}
