import { isDiskFull, messageOf } from "../errors.ts";
import type { CallResult, Ending } from "../journal/events.ts";
import type { Conversation, Turn } from "../journal/state.ts";
import { callsOf, type ToolCall } from "../model/model.ts";
import { headAndTail } from "../text/clip.ts";
import type { Tool } from "../tools/tool.ts";
import { Halt, type Host } from "./host.ts";

const failure = (output: string): CallResult => ({ output, failed: true });

const INTERRUPTED: CallResult = {
  ...failure(
    "This call was interrupted when Milepost stopped, and was not run again. It may have had all, some or none of " +
      "its effect: look before you repeat it.",
  ),
  barrier: true,
};

const BROKEN = {
  cut_off:
    "The arguments were cut off, so the call was not run. Send smaller pieces: write the first part of a file, " +
    "then add the rest with append.",
  not_json: "The arguments were not valid JSON, so the call was not run. Send it again.",
};

function fitted(output: string, maxChars: number, host: Host): string {
  // A tool that pages may run a little over with its heading.
  if (output.length <= maxChars * 1.2) return output;
  return headAndTail(output, maxChars / 2, `; all of it is in ${host.saveOutput(output)}`);
}

async function execute(call: ToolCall, tool: Tool<Ending>, host: Host): Promise<CallResult> {
  const context = host.toolContext(call.id);
  try {
    const { output, closingLine, failed = false, ...rest } = await tool.run(call.arguments, context);
    // What a call returns while it is being aborted is not its real result.
    if (rest.ending === undefined) host.signal.throwIfAborted();
    const shown = fitted(output, context.maxOutputChars, host);
    return { output: closingLine ? `${shown}\n${closingLine}` : shown, failed, ...rest };
  } catch (error) {
    host.signal.throwIfAborted();
    if (error instanceof Halt || isDiskFull(error)) throw error;
    return failure(headAndTail(messageOf(error), context.maxOutputChars));
  }
}

/** Runs those calls of a turn that have no result yet, in order, until one ends the conversation. */
export async function runCalls(
  conversation: Conversation,
  turn: Turn,
  tools: Tool<Ending>[],
  host: Host,
): Promise<void> {
  const resultOf = async (call: ToolCall): Promise<CallResult> => {
    const tool = tools.find(({ name }) => name === call.name);
    if ([...turn.calls.values()].some(({ result }) => result?.barrier)) {
      return failure("Not run: read the result above first, then call this again if it is still right.");
    }
    if (call.broken) return failure(BROKEN[call.broken.reason]);
    if (!tool)
      return failure(`There is no tool "${call.name}". Yours are: ${tools.map(({ name }) => name).join(", ")}.`);
    if (!turn.calls.has(call.id))
      host.journal.append({ type: "call_started", conversation: conversation.id, call: call.id });
    else if (!tool.repeatable) return INTERRUPTED;
    return execute(call, tool, host);
  };

  for (const call of callsOf(turn.parts)) {
    if (conversation.ending !== undefined) return;
    if (turn.calls.get(call.id)?.result) continue;
    host.signal.throwIfAborted();
    const result = await resultOf(call);
    host.journal.append({ type: "call_finished", conversation: conversation.id, call: call.id, result });
  }
}
