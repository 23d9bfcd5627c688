import { onTestFinished } from "vitest";
import { locate } from "../../src/model/local/get/locate.ts";
import { openLocalModel } from "../../src/model/local/open.ts";
import { chatFormatOf } from "../../src/model/local/run/chat-format.ts";
import { loadContext } from "../../src/model/local/run/load.ts";
import { textOfTokens } from "../../src/model/local/run/token-text.ts";
import { textOf } from "../../src/model/model.ts";
import { folderWith } from "../support/folders.ts";
import { tinyModel } from "../support/tiny-model.ts";

export const LIGHT = {
  name: "light",
  description: "Switches the light.",
  parameters: { type: "object", properties: { to: { enum: ["on", "off"] } }, required: ["to"] },
};

export const user = (text) => ({ role: "user", text });
export const assistant = (...parts) => ({ role: "assistant", parts });
const request = (more) => ({
  role: "worker",
  system: "S",
  messages: [user("Hi")],
  tools: [],
  maxOutputTokens: 12,
  seed: 1,
  ...more,
});
export const envOf = () => ({ MILEPOST_CACHE_DIR: folderWith(), MILEPOST_THREADS: "1" });

/** `tiny` is the options for a tiny model, or the folder of one. */
export async function open(tiny = {}, options = {}) {
  const model = await openLocalModel(typeof tiny === "string" ? tiny : tinyModel(tiny), { env: envOf(), ...options });
  onTestFinished(() => model.close());
  const ask = async (more, options) => {
    const result = await model.respond(request(more), options);
    return result.ok ? { ...result.reply, text: textOf(result.reply.parts) } : result.failure;
  };
  return { model, ask };
}

export async function prompter(tiny) {
  const options = { env: envOf() };
  const { model } = await loadContext((await locate(tinyModel(tiny), options)).path, 1, options);
  onTestFinished(() => model.llama.dispose());
  const format = chatFormatOf(model);
  const tokens = (more) => format.prompt(request(more));
  return { model, tokens, text: (more) => textOfTokens(tokens(more), model) };
}
