import { z } from "zod";
import type { RunState } from "../journal/state.ts";
import type { StateFolder } from "../journal/state-folder.ts";
import { callsOf } from "../model/model.ts";
import { defineTool, type Tool } from "../tools/tool.ts";
import { runsBefore } from "./session.ts";

export const RECALL = "search_earlier_rounds";

/** Each finished call of a run, with its result. What was only recalled there is found in its own round. */
function callsIn({ conversations, rounds }: RunState): string[] {
  return [...conversations.values()].flatMap(({ role, subtask, turns }) =>
    turns.flatMap((turn) =>
      callsOf(turn.parts).flatMap(({ id, name, arguments: input }) => {
        const result = turn.calls.get(id)?.result;
        if (!result || name === RECALL) return [];
        return `[Round ${rounds.length + 1}, ${subtask ?? role}] ${name} ${JSON.stringify(input)}\n${result.output}`;
      }),
    ),
  );
}

/**
 * A round is told only the summaries of those before it, and the files that they read may have changed since. Their
 * journals still hold what they saw. A first round has nothing to recall, and is spared the tool's tokens.
 */
export function recallTools(folder: StateFolder, { session, previous, rounds }: RunState): Tool[] {
  if (rounds.length === 0) return [];
  const recall = defineTool({
    name: RECALL,
    description:
      "Show the tool calls and results of this conversation's earlier rounds, such as a file as it was read then. " +
      "text (any case) and round narrow it.",
    input: z.object({ text: z.string().optional(), round: z.number().optional() }),
    repeatable: true,
    run({ text = "", round }) {
      const found: string[][] = [];
      for (const { state } of runsBefore(folder, { session, previous })) {
        const number = state.rounds.length + 1;
        if (number <= rounds.length && number === (round ?? number)) {
          found.unshift(callsIn(state).filter((call) => call.toLowerCase().includes(text.toLowerCase())));
        }
        if (number === 1) break;
      }
      return { output: found.flat().join("\n\n") || "No call or result of an earlier round matches." };
    },
  });
  return [recall];
}
