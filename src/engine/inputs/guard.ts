import { posix } from "node:path";
import { z } from "zod";
import { Refusal } from "../../errors.ts";
import { type SubtaskState, subtaskOf, workConversation } from "../../journal/state.ts";
import type { Json } from "../../model/model.ts";
import { standsFor } from "../../plan/absent.ts";
import { endsInName, fileNamesIn } from "../../text/file-names.ts";
import type { Tool, ToolResult } from "../../tools/tool.ts";
import type { Run } from "../run.ts";
import { absentNow } from "./names.ts";

/**
 * A worker that reaches for a file that the user named has shown, whatever the plan says, that the job needs it. Until
 * the file exists or the user has spoken, no worker may write it, and that one may not finish.
 */

/** How the system, and Node, report a file that is not there. */
const NOT_FOUND = /No such file|ENOENT|Cannot find module/;

const pathSchema = z.object({ path: z.string() });

/** Absent names that the plan does not expect to be absent. */
export function unexpectedlyAbsent(run: Run): string[] {
  const { plan, absent } = run.state;
  const outputs = plan.subtasks.flatMap((subtask) => subtask.outputs);
  const expected = absent.filter(({ is }) => is === "optional" || is === "output").map(({ name }) => name);
  return absentNow(run).filter((name) => ![...outputs, ...expected].some((path) => standsFor(name, path)));
}

function missedSinceUserSpoke(run: Run, concerns: (misser: SubtaskState) => boolean): string[] {
  const misses = run.state.misses.filter(({ subtask }) => concerns(subtaskOf(run.state, subtask)));
  return misses.length === 0 ? [] : absentNow(run).filter((name) => misses.some((miss) => miss.name === name));
}

/** The files for want of which this subtask cannot finish. What a replan wrote answers for the work that it replaced. */
export function lackingInputs(run: Run, subtask: SubtaskState): string[] {
  return missedSinceUserSpoke(run, (misser) => misser === subtask || (subtask.depth > 0 && misser.superseded));
}

function pathIn(input: Json): string[] {
  const path = pathSchema.safeParse(input).data?.path;
  return path === undefined ? [] : [posix.normalize(path)];
}

function notingMisses(run: Run, sought: string[], result: ToolResult): ToolResult {
  if (sought.length === 0) return result;
  const missing = unexpectedlyAbsent(run).filter((name) => sought.some((path) => isFile(name, path)));
  if (missing.length === 0) return result;
  const advice = `The user named ${missing.join(", ")}, so do not make it up. Unless the goal says how it is made, ask_user for it.`;
  return { ...result, output: `${result.output}\n${advice}`, missing, barrier: true };
}

function isFile(name: string, path: string): boolean {
  return endsInName(path.toLowerCase(), name.toLowerCase());
}

type Guard = (run: Run, input: Json, call: () => Promise<ToolResult>) => Promise<ToolResult>;

const reading: Guard = (run, input, call) =>
  call().catch((error) => {
    if (!(error instanceof Refusal)) throw error;
    return notingMisses(run, pathIn(input), { output: error.message, failed: true });
  });

const GUARDS: Record<string, Guard> = {
  read_file: reading,
  edit_file: reading,
  async shell(run, _, call) {
    const result = await call();
    const complaints = result.output.split("\n").filter((line) => NOT_FOUND.test(line));
    return notingMisses(run, complaints.flatMap(fileNamesIn), result);
  },
  async write_file(run, input, call) {
    const name = missedSinceUserSpoke(run, () => true).find((each) => pathIn(input).some((path) => isFile(each, path)));
    if (name) throw new Refusal(`${name} is the user's to give, and you may not make it up. Call ask_user for it.`);
    return call();
  },
};

/** A worker's tools under the guard. Guidance has settled absent names by its own questions, and is let through. */
export function guardInputs(run: Run, subtask: SubtaskState, tools: Tool[]): Tool[] {
  const composed = () => run.state.conversations.get(workConversation(subtask))?.turns.at(-1)?.composed;
  return tools.map((tool) => ({
    ...tool,
    run(input, context) {
      const guard = Object.hasOwn(GUARDS, tool.name) && !composed() ? GUARDS[tool.name] : undefined;
      return guard ? guard(run, input, () => tool.run(input, context)) : tool.run(input, context);
    },
  }));
}
