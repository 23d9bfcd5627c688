import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import type { CommandResult } from "../workspace/shell.ts";
import { changesLine } from "./changed-files.ts";
import { defineTool, type ToolResult } from "./tool.ts";

const MAX_CHANGES_KEPT = 100;

/** What the sandbox's refusals look like to a command, and what the model can do about each. */
const HINTS = [
  {
    sign: /Read-only file system/,
    hint: "In the sandbox, commands can write only in the workspace, $HOME and /tmp, and not to Milepost's records or git's settings.",
  },
  {
    sign: /EAI_AGAIN|ENETUNREACH|Could not resolve host|failure in name resolution|Network is unreachable/,
    hint: "In the sandbox, commands have no network unless the user passed --allow-net, or --allow-host for programs that heed $https_proxy.",
  },
];

export const shellTool = defineTool({
  name: "shell",
  description: "Run bash in the workspace. Background jobs end with it.",
  manual:
    "Run bash, to build, test, compute or use git. Each command starts afresh in the workspace, with no input, and its background jobs end with it. Put timeout before what may hang.",
  input: z.object({ command: z.string().trim().min(1) }),
  repeatable: false,
  async run({ command }, context): Promise<ToolResult> {
    const result = await context.runWatched(command);
    const changed = result.effects.changed.slice(0, MAX_CHANGES_KEPT);
    const files = { closingLine: changesLine(result.effects), ...(changed.length > 0 && { changed }) };
    return { ...resultOf(result), ...files };
  },
});

/** For a role that only looks. Its conversation must be held on a site whose commands run aside. */
export const scratchShellTool = defineTool({
  name: "shell",
  description: "Run bash. What it changes is thrown away.",
  manual:
    "Run a bash command on a scratch copy of the workspace, to look around or to try a test or a check. Each starts from the files as they are, and what it changes is thrown away, so it can do none of the work.",
  input: z.object({ command: z.string().trim().min(1) }),
  repeatable: true,
  run: async ({ command }, context) => resultOf(await context.runCommand(command)),
});

function resultOf(result: CommandResult): ToolResult {
  // Without colours, and without the NUL characters that some model servers refuse.
  const output = stripVTControlCharacters(result.output).replaceAll("\0", "\ufffd").trimEnd();
  if (result.exitCode === 0) return { output: output || "(exit code 0, no output)" };
  const hints = HINTS.filter(({ sign }) => sign.test(output)).map(({ hint }) => hint);
  return { output: `${output}\n[${[ending(result), ...hints].join(" ")}]`.trimStart(), failed: true };
}

function ending({ ended, exitCode }: CommandResult): string {
  if (ended === "exited") return `Exit code ${exitCode}.`;
  if (ended === "aborted") return "Interrupted before it finished.";
  return "Stopped at the time limit. Split the work, and start a server in the background of the command that uses it.";
}
