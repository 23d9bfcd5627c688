/**
 * A worker that reaches for a file that the user named has shown, whatever the plan says, that the job needs it. Until
 * the file exists or the user has spoken, no worker may write it, and that one may not finish.
 */
import { posix } from "node:path";
import { z } from "zod";
import { Refusal } from "../errors.ts";
import type { RunState } from "../journal/state.ts";
import { endsInName, fileNamesIn } from "../text/file-names.ts";
import type { Json } from "../text/json.ts";
import { folded } from "../text/plain.ts";
import type { Tool, ToolResult } from "../tools/tool.ts";
import { stillMissed, unexpectedlyAbsent } from "../verify/inputs.ts";
import type { Workspace } from "../workspace/workspace.ts";

/** How the system, and Node, report a file that is not there. */
const NOT_FOUND = /No such file|ENOENT|Cannot find module/;

const pathSchema = z.object({ path: z.string() });

type Guard = (input: Json, call: () => Promise<ToolResult>) => Promise<ToolResult>;

function pathIn(input: Json): string[] {
  const path = pathSchema.safeParse(input).data?.path;
  return path === undefined ? [] : [posix.normalize(path)];
}

function isFile(name: string, path: string): boolean {
  return endsInName(folded(path), folded(name));
}

/** A worker's tools under the guard. */
export function guardInputs(state: RunState, workspace: Workspace, tools: Tool[], isOn: () => boolean): Tool[] {
  function notingMisses(sought: string[], result: ToolResult): ToolResult {
    if (sought.length === 0) return result;
    const missing = unexpectedlyAbsent(state, workspace).filter((name) => sought.some((path) => isFile(name, path)));
    if (missing.length === 0) return result;
    const advice = `The user named ${missing.join(", ")}, so do not make it up. Unless the goal says how it is made, ask_user for it.`;
    return { ...result, output: `${result.output}\n${advice}`, missing, barrier: true };
  }

  const reading: Guard = (input, call) =>
    call().catch((error) => {
      if (!(error instanceof Refusal)) throw error;
      return notingMisses(pathIn(input), { output: error.message, failed: true });
    });
  const shell: Guard = async (_, call) => {
    const result = await call();
    const complaints = result.output.split("\n").filter((line) => NOT_FOUND.test(line));
    return notingMisses(complaints.flatMap(fileNamesIn), result);
  };
  const writing: Guard = async (input, call) => {
    const missed = stillMissed(state, workspace, () => true);
    const name = missed.find((each) => pathIn(input).some((path) => isFile(each, path)));
    if (name) throw new Refusal(`${name} is the user's to give, and you may not make it up. Call ask_user for it.`);
    return call();
  };

  const guards = new Map(Object.entries({ read_file: reading, edit_file: reading, write_file: writing, shell }));
  return tools.map((tool) => ({
    ...tool,
    run(input, context) {
      const guard = isOn() ? guards.get(tool.name) : undefined;
      return guard ? guard(input, () => tool.run(input, context)) : tool.run(input, context);
    },
  }));
}
