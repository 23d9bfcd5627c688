import type { Conversation } from "../journal/state.ts";
import { digest } from "../system/hash.ts";
import type { Ask, Host } from "./host.ts";

/** An answer is given again for the same prompt in the same `scope`, which is the present turn unless it is named. */
export function askWithin(conversation: Conversation, host: Host, scope?: string): Ask {
  return async (prompt) => {
    const key = digest([scope ?? conversation.turns.length, prompt]);
    const known = conversation.answers.get(key);
    if (known) return known.reply;
    const reply = await host.send({ ...prompt, tools: [] });
    if (reply === "overflow") return reply;
    const question = prompt.messages.findLast((message) => message.role === "user")?.text ?? "";
    host.journal.append({ type: "model_answered", conversation: conversation.id, key, question, reply });
    return reply;
  };
}
