import { z } from "zod";
import { Reopen } from "../../loop/host.ts";
import { needsShortPrompts } from "../../model/model.ts";
import { defineTool, type Tool } from "../../tools/tool.ts";
import type { RoleContext } from "./context.ts";

const NAMED = /\b(progress|final_report)\.md\b/;

/**
 * Only a model can tell whether a goal's `progress.md` is this run's record or a file of the user's own. With this tool
 * the planner says that it is the user's. It is offered only where the question arises.
 */
export function recordNameTools({ state, journal, conversations }: RoleContext): Tool[] {
  const arises = (state.settings.records === "." || state.recordsMoved) && NAMED.test(state.goal);
  if (!arises || !journal.file || needsShortPrompts(conversations.modelOf("planner"))) return [];
  const tool = defineTool({
    name: "move_records",
    description:
      "Call this before you plan, but only if the goal's progress.md or final_report.md cannot be Milepost's record of this job: it is about something else (a training log, say), or must have one exact form. The records then leave the workspace, and those files are for workers to write.",
    input: z.object({ reason: z.string() }),
    repeatable: true,
    run({ reason }) {
      if (state.recordsMoved) return { output: "The records have moved. Plan those files like any other outputs." };
      journal.append({ type: "records_moved", reason });
      throw new Reopen();
    },
  });
  return [tool];
}
