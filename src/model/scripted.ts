import { untilAborted } from "../system/abort.ts";
import { asJson } from "../text/json.ts";
import { callIds } from "./call-ids.ts";
import { UNKNOWN_MODEL } from "./catalog/unknown.ts";
import type { Model, ModelFailure, ModelInfo, ModelRequest, ReplyPart } from "./model.ts";
import { estimateRequestTokens, estimateTokens, FREE, NO_USAGE, priced } from "./usage.ts";

interface ScriptedCall {
  name: string;
  /** Not typed as JSON, which TypeScript cannot infer for a list of calls with different fields. */
  arguments?: unknown;
}

/** Plain text, tool calls, or a failure of the model's server. */
export type ScriptedReply = string | ScriptedCall[] | ModelFailure;

type Script = (request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>;

const ABORTED: ModelFailure = { kind: "aborted", message: "The request was stopped." };

/**
 * A model for tests, whose reply is a function of the request. Its token counts are estimates. An error that the
 * script throws rejects the call, so that a failed assertion in a script reaches the test.
 */
export function scriptedModel(script: Script, info: Partial<ModelInfo> = {}): Model {
  const fullInfo = {
    id: "scripted:script",
    ...UNKNOWN_MODEL,
    contextTokens: 200_000,
    price: FREE,
    scripted: true,
    ...info,
  };
  return {
    info: fullInfo,
    async respond(request, { signal, onText } = {}) {
      const reply = await untilAborted(signal, () => script(request)).catch((error: unknown) => {
        if (signal?.aborted && error === signal.reason) return ABORTED;
        throw error;
      });
      if (typeof reply !== "string" && !Array.isArray(reply)) return { ok: false, failure: reply };
      const parts = partsOf(reply, request);
      if (typeof reply === "string") onText?.(reply);
      const input = estimateRequestTokens(request);
      const output = estimateTokens(JSON.stringify(reply));
      const usage = priced({ ...NO_USAGE, input, output, estimated: true }, fullInfo.price);
      return { ok: true, reply: { parts, stop: "end", usage } };
    },
    async close() {},
  };
}

function partsOf(reply: string | ScriptedCall[], request: ModelRequest): ReplyPart[] {
  if (typeof reply === "string") return [{ type: "text", text: reply }];
  const freshId = callIds(request.messages);
  return reply.map((call) => ({
    type: "call",
    id: freshId(),
    name: call.name,
    arguments: asJson(call.arguments ?? {}),
  }));
}
