import { nameSuggestsVision } from "../catalog.ts";
import { chatWire } from "../chat/chat-wire.ts";
import type { Provider } from "./provider.ts";

/** Any server of OpenAI's Chat Completions format. It has a key of its own, so that no provider's is sent to it. */
export const compatible: Provider = {
  name: "compatible",
  example: "my-model",
  wire: "chat",
  baseUrl: () => undefined,
  keyVariables: ["MILEPOST_API_KEY"],
  needsKey: false,
  describe: (name) => ({ takesGrammar: true, seesImages: nameSuggestsVision(name) }),
  // `grammar` is llama-server's field.
  connect: async (connection) => chatWire(connection, (body, { grammar }) => ({ ...body, grammar })),
};
