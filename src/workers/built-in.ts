import type { Guide } from "../guidance/guide.ts";
import type { WorkReport } from "../journal/events.ts";
import { workConversation } from "../journal/queries.ts";
import type { RunState } from "../journal/state.ts";
import type { Conversations, RoleScript } from "../loop/conversations.ts";
import type { Tool } from "../tools/tool.ts";
import { checksOf } from "../verify/due-checks.ts";
import { closingTools } from "./closing-tools.ts";
import { guardInputs } from "./input-guard.ts";
import type { Worker } from "./worker.ts";

/** Without a guide the model calls the tools itself. With one, a procedure makes the calls from the model's answers. */
export function builtInWorker(
  state: RunState,
  conversations: Conversations,
  toolsFor: (subtask: string) => Tool[],
  guide?: Guide,
): Worker {
  return {
    work({ subtask, site, instructions, brief, supervisor }, signal) {
      const id = workConversation(subtask);
      // A procedure settles absent files by its own questions. A resumed turn may have been made the other way.
      const isGuarded = () => !state.conversations.get(id)?.turns.at(-1)?.composed;
      const script: RoleScript<WorkReport> = {
        id,
        role: "worker",
        subtask: subtask.spec.id,
        system: instructions,
        brief,
        tools: [
          ...guardInputs(state, site.workspace, toolsFor(subtask.spec.id), isGuarded),
          ...closingTools(supervisor),
        ],
        nudge: "A reply without a call ends nothing. Do the work with the tools, then call finish.",
        byDefault: (summary) => ({ name: "finish", arguments: { summary } }),
        composer: guide?.worker(subtask, checksOf(state, subtask.spec)),
      };
      return conversations.hold(script, site, signal);
    },
  };
}
