import { stripVTControlCharacters } from "node:util";
import { z } from "zod";
import { Refusal } from "../errors.ts";
import type { Processes, Reading } from "../workspace/background.ts";
import type { CommandResult } from "../workspace/shell.ts";
import { changesLine } from "./changed-files.ts";
import { defineTool, type ToolContext, type ToolResult } from "./tool.ts";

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

/** How long a process that has just been started may take to say something. */
const STARTING_MS = 3000;
const MAX_WAIT_SECONDS = 600;

function processesOf({ processes }: ToolContext): Processes {
  if (!processes) throw new Refusal("Only a subtask's worker can have background processes.");
  return processes;
}

function readingOf(id: number, { output, result }: Reading): ToolResult {
  const status = !result ? "is running." : result.ended === "aborted" ? "is stopped." : `has ended. ${ending(result)}`;
  const failed = result !== undefined && result.ended !== "aborted" && result.exitCode !== 0;
  return { output: readable(output) || "(no new output)", closingLine: `[Background process ${id} ${status}]`, failed };
}

export const backgroundTool = defineTool({
  name: "background_process",
  description: "Read a background process's new output, or stop it.",
  input: z.object({
    id: z.coerce.number().int(),
    wait: z.coerce.number().min(0).optional().describe("seconds to wait for output"),
    stop: z.boolean().optional(),
  }),
  repeatable: true,
  async run({ id, wait = 0, stop }, context) {
    if (stop) await processesOf(context).stop(id);
    return readingOf(id, await processesOf(context).read(id, Math.min(wait, MAX_WAIT_SECONDS) * 1000));
  },
});

export const shellTool = defineTool({
  name: "shell",
  description: "Run bash in the workspace. Background jobs end with it.",
  manual:
    "Run bash, to build, test, compute or use git. Each command starts afresh in the workspace, with no input, and all that it started ends with it.",
  input: z.object({
    command: z.string().trim().min(1),
    timeout: z.coerce.number().min(0).optional().describe("seconds, for what may hang"),
    background: z.boolean().optional().describe("keep a server running for your later commands and checks"),
  }),
  advanced: ["timeout", "background"],
  repeatable: false,
  async run({ command, timeout, background }, context): Promise<ToolResult> {
    const timeoutMs = timeout ? timeout * 1000 : Infinity;
    if (background) {
      const id = await processesOf(context).start(command, timeoutMs);
      return readingOf(id, await processesOf(context).read(id, STARTING_MS));
    }
    const result = await context.runWatched(command, timeoutMs);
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

/** Without colours, and without the NUL characters that some model servers refuse. */
function readable(output: string): string {
  return stripVTControlCharacters(output).replaceAll("\0", "\ufffd").trimEnd();
}

function resultOf(result: CommandResult): ToolResult {
  const output = readable(result.output);
  if (result.exitCode === 0) return { output: output || "(exit code 0, no output)" };
  const hints = HINTS.filter(({ sign }) => sign.test(output)).map(({ hint }) => hint);
  if (result.hint) hints.push(result.hint);
  return { output: `${output}\n[${[ending(result), ...hints].join(" ")}]`.trimStart(), failed: true };
}

function ending({ ended, exitCode }: CommandResult): string {
  if (ended === "exited") return `Exit code ${exitCode}.`;
  if (ended === "aborted") return "Interrupted before it finished.";
  return "Stopped at the time limit. Split the work, and start a server in the background.";
}
