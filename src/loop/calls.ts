import { isDiskFull, messageOf } from "../errors.ts";
import type { CallResult, Ending } from "../journal/events.ts";
import type { Conversation, Turn } from "../journal/state.ts";
import { callsOf, type ToolCall } from "../model/model.ts";
import { headAndTail } from "../text/clip.ts";
import { isObject } from "../text/json.ts";
import { fitImages } from "../tools/images.ts";
import type { Tool } from "../tools/tool.ts";
import { rulesFor, rulesIn } from "./folder-rules.ts";
import { asComposed } from "./give-up.ts";
import { type CallHost, Halt } from "./host.ts";

const MAX_READS_AT_ONCE = 8;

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

function fitted(output: string, maxChars: number, host: CallHost): string {
  // A tool that pages may run a little over with its heading.
  if (output.length <= maxChars * 1.2) return output;
  return headAndTail(output, maxChars / 2, `; all of it is in ${host.saveOutput(output)}`);
}

async function execute(call: ToolCall, tool: Tool<Ending>, host: CallHost): Promise<CallResult> {
  const context = host.toolContext(call.id);
  try {
    const { output, closingLine, failed = false, ...rest } = await tool.run(call.arguments, context);
    // What a call returns while it is being aborted is not its real result.
    if (rest.ending === undefined) host.signal.throwIfAborted();
    const { images, notes } = await fitImages(rest.images ?? []);
    const lines = [fitted(output, context.maxOutputChars, host), ...notes, ...(closingLine ? [closingLine] : [])];
    return { output: lines.join("\n"), failed, ...rest, ...(rest.images && { images }) };
  } catch (error) {
    host.signal.throwIfAborted();
    if (error instanceof Halt || isDiskFull(error)) throw error;
    return failure(headAndTail(messageOf(error), context.maxOutputChars));
  }
}

const pathOf = ({ arguments: input }: ToolCall) => (isObject(input) ? input.path : undefined);

function rulesTouched(conversation: Conversation, call: ToolCall, { changed = [] }: CallResult, host: CallHost) {
  const { workspace, maxOutputChars } = host.toolContext(call.id);
  const paths = [pathOf(call), ...changed.map(({ path }) => path)].filter((path) => typeof path === "string");
  return rulesFor({ state: host.journal.state, workspace }, paths, maxOutputChars / 2, conversation);
}

/** The calls in order, with reads that follow each other in one batch. */
function batchesOf(calls: ToolCall[], isRead: (call: ToolCall) => boolean): ToolCall[][] {
  const batches: ToolCall[][] = [];
  for (const call of calls) {
    const last = batches.at(-1);
    // A document that is read twice is parsed once, but only if one read follows the other.
    const joins = (other: ToolCall) => isRead(other) && (pathOf(call) === undefined || pathOf(other) !== pathOf(call));
    if (last && last.length < MAX_READS_AT_ONCE && isRead(call) && last.every(joins)) last.push(call);
    else batches.push([call]);
  }
  return batches;
}

/**
 * Runs those calls of a turn that have no result yet, until one ends the conversation. Reads that follow each other run
 * together, and every other call runs alone, in its place.
 */
export async function runCalls(
  conversation: Conversation,
  turn: Turn,
  tools: Tool<Ending>[],
  host: CallHost,
): Promise<void> {
  const toolOf = (call: ToolCall) => tools.find(({ name }) => name === call.name);
  const resultOf = async (call: ToolCall): Promise<CallResult> => {
    const tool = toolOf(call);
    if ([...turn.calls.values()].some(({ result }) => result?.barrier)) {
      return failure("Not run: read the result above first, then call this again if it is still right.");
    }
    if (!tool?.readsOnly && rulesIn(turn).length > 0) {
      return failure("Not run: read the folder's rules that follow, then call this again if it is still right.");
    }
    if (call.broken) return failure(BROKEN[call.broken.reason]);
    if (!tool)
      return failure(`There is no tool "${call.name}". Yours are: ${tools.map(({ name }) => name).join(", ")}.`);
    if (!turn.calls.has(call.id))
      host.journal.append({ type: "call_started", conversation: conversation.id, call: call.id });
    else if (!tool.repeatable) return INTERRUPTED;
    const result = await execute(call, tool, host);
    if (turn.composed) return asComposed(result);
    const rules = await rulesTouched(conversation, call, result, host);
    return rules.length > 0 ? { ...result, rules } : result;
  };

  const due = callsOf(turn.parts).filter(({ id }) => !turn.calls.get(id)?.result);
  for (const batch of batchesOf(due, (call) => toolOf(call)?.readsOnly === true)) {
    if (conversation.ending !== undefined) return;
    host.signal.throwIfAborted();
    const outcomes = await Promise.allSettled(
      batch.map(async (call) => {
        const result = await resultOf(call);
        host.journal.append({ type: "call_finished", conversation: conversation.id, call: call.id, result });
      }),
    );
    for (const outcome of outcomes) if (outcome.status === "rejected") throw outcome.reason;
  }
}
