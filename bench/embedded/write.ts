import type { Model } from "../../src/model/model.ts";

const PREFIX = "You write for a museum of lighthouses, plainly and with exact details. ".repeat(20);

/** It allows no end and forces no text, so every reply is generated token by token up to its limit. */
const ENDLESS_PROSE = "root ::= [A-Za-z ,.'-] root";

/** Times one reply. `speed` is in tokens a second, from the first token on. */
export async function write(model: Model, text: string, tokens: number, signal?: AbortSignal) {
  const times: number[] = [];
  const startedAt = performance.now();
  const result = await model.respond(
    {
      role: "worker",
      system: PREFIX,
      messages: [{ role: "user", text }],
      tools: [],
      grammar: ENDLESS_PROSE,
      maxOutputTokens: tokens,
      seed: 1,
    },
    { signal, onWork: ({ type }) => type === "writing" && times.push(performance.now()) },
  );
  if (!result.ok) throw new Error(result.failure.message);
  return {
    usage: result.reply.usage,
    seconds: (performance.now() - startedAt) / 1000,
    speed: ((times.length - 1) * 1000) / ((times.at(-1) ?? 0) - (times[0] ?? 0)),
  };
}
