/** The workers that are one conversation of a model with Milepost's tools. They differ in who makes the calls. */
import type { Guide } from "../guidance/guide.ts";
import type { WorkReport } from "../journal/events.ts";
import { type RunState, workConversation } from "../journal/state.ts";
import type { Conversations, RoleScript } from "../loop/conversations.ts";
import type { Tool } from "../tools/tool.ts";
import { checksOf } from "../verify/due-checks.ts";
import { closingTools } from "./closing-tools.ts";
import { guardInputs } from "./input-guard.ts";
import type { Assignment, Worker } from "./worker.ts";

export interface WorkerKit {
  state: RunState;
  conversations: Conversations;
  tools: Tool[];
}

function scriptFor({ subtask, instructions, brief, supervisor }: Assignment, tools: Tool[]): RoleScript<WorkReport> {
  return {
    id: workConversation(subtask),
    role: "worker",
    subtask: subtask.spec.id,
    system: instructions,
    brief,
    tools: [...tools, ...closingTools(supervisor)],
    nudge: "A reply without a call ends nothing. Do the work with the tools, then call finish.",
  };
}

/** The model calls the tools itself. */
export function loopWorker({ state, conversations, tools }: WorkerKit): Worker {
  return {
    work(assignment, signal) {
      const { site } = assignment;
      return conversations.hold(scriptFor(assignment, guardInputs(state, site.workspace, tools)), site, signal);
    },
  };
}

/** A procedure makes the calls, from the model's answers. Its own questions settle the files that are not there. */
export function guidedWorker({ state, conversations, tools }: WorkerKit, guide: Guide): Worker {
  return {
    work(assignment, signal) {
      const { site, subtask } = assignment;
      const composer = guide.worker(subtask, checksOf(state, subtask.spec));
      return conversations.hold({ ...scriptFor(assignment, tools), composer }, site, signal);
    },
  };
}
