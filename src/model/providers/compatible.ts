import { nameSuggestsVision } from "../catalog/unknown.ts";
import { chatWire } from "../chat/chat-wire.ts";
import { levelOf } from "../remote/wire.ts";
import type { Provider } from "./provider.ts";

/** Any server of OpenAI's Chat Completions format. It has a key of its own, so that no provider's is sent to it. */
export const compatible: Provider = {
  name: "compatible",
  example: "my-model",
  wire: "chat",
  baseUrl: () => undefined,
  keyVariables: ["MILEPOST_API_KEY"],
  needsKey: false,
  // Other models reason unless they are told not to. Several of OpenAI's, behind a gateway, do only when asked.
  describe: (name) => ({ takesGrammar: true, seesImages: nameSuggestsVision(name), reasons: /\bgpt-[5-9]/.test(name) }),
  // `grammar` is llama-server's field.
  connect: async (connection) =>
    chatWire(connection, (body, request) => ({
      ...body,
      grammar: request.grammar,
      reasoning_effort: levelOf(request),
    })),
};
