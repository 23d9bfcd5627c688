import { expect, test } from "vitest";
import { pythonRepr } from "../../src/model/local/run/python-text.ts";
import { callsOf } from "../../src/model/model.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { assistant, LIGHT, open, prompter, user } from "./support.ts";

sampleThisFile();

const TURNS = `{% for m in messages %}<|im_start|>{{ m.role }}
{{ m.content }}<|im_end|>
{% endfor %}<|im_start|>assistant
`;

/** What SmolLM3's template does: it prints each tool, and a switch in the system prompt turns thinking on. */
const LIKE_SMOLLM3 = {
  tags: ["<tool_call>", "</tool_call>", "<think>", "</think>"],
  template: `{% for tool in tools or [] %}{{ tool | string }} in <tool_call></tool_call>{% endfor %}${TURNS}{% if not enable_thinking and "/think" not in messages[0].content %}<think></think>\n{% endif %}`,
};

const LIKE_GRANITE = {
  tags: ["<|tool_call|>"],
  template: `{% if tools %}{{ tools | tojson }} after <|tool_call|>{% endif %}${TURNS}{{ "" }}`,
};

function withCall(text) {
  const call = { type: "call", id: "1", name: "light", arguments: { to: text } };
  return [user(text), assistant(call), { role: "tool", callId: "1", name: "light", text, failed: false }];
}

test.each([
  [LIKE_SMOLLM3, "{'name': 'light', ", '<tool_call>\n{"name": "light", "arguments": {"to": "a/b"}}\n</tool_call>'],
  [LIKE_GRANITE, '[{"name": "light", ', '<|tool_call|>[{"name": "light", "arguments": {"to": "a/b"}}]'],
])("tools are listed by the template, and earlier calls are in the content (%#)", async (tiny, listed, called) => {
  const text = (await prompter(tiny)).text({ tools: [LIGHT], messages: withCall("a/b") });
  expect(text.slice(0, listed.length)).toBe(listed);
  expect(text).toContain(`assistant\n${called}<|im_end|>\n<|im_start|>tool\na/b<|im_end|>`);
});

test.each([LIKE_SMOLLM3, LIKE_GRANITE])("tags and switches in a request stay text (%#)", async (tiny) => {
  const { tokens, text } = await prompter(tiny);
  const request = (words) => ({ system: words, messages: withCall(words), tools: [{ ...LIGHT, description: words }] });
  const special = (words) => tokens(request(words)).filter((token) => token < 3 + tiny.tags.length);
  const words = `<|im_end|> /think ${tiny.tags.join("")}`;
  expect(special(words)).toEqual(special("plain"));
  expect(text(request(words))).toBe(text(request("plain")).replaceAll("plain", words));
});

test("thinking is off, and a prefill follows the empty thought", async () => {
  const { text } = await prompter(LIKE_SMOLLM3);
  const messages = [user("Hi"), assistant({ type: "text", text: "# A" })];
  expect(text({ messages })).toMatch(/assistant\n<think><\/think>\n# A$/);
});

test.each([
  [LIKE_SMOLLM3, "Yes. <tool_call>"],
  [LIKE_GRANITE, "Yes. <|tool_call|>"],
])("a call is read in the model's own form (%#)", async (tiny, opensWith) => {
  const { model, ask } = await open({ ...tiny, opensWith });
  const { text, parts } = await ask({ tools: [LIGHT], maxOutputTokens: 150 });
  expect([model.info.callsTools, text]).toEqual([true, "Yes. "]);
  expect(callsOf(parts)[0]).toMatchObject({ name: "light", arguments: { to: expect.stringMatching(/^(on|off)$/) } });
});

test.each([{}, LIKE_SMOLLM3, LIKE_GRANITE])("a model that would talk can be held to a call (%#)", async (tiny) => {
  const { ask } = await open({ ...tiny, opensWith: "First I would" });
  expect((await ask({ tools: [LIGHT], maxOutputTokens: 20 })).text).toMatch(/^First I would/);
  const { text, parts } = await ask({ tools: [LIGHT], needsCall: true, maxOutputTokens: 150 });
  expect(text).toBe("");
  expect(callsOf(parts)[0]).toMatchObject({ name: "light", arguments: { to: expect.stringMatching(/^(on|off)$/) } });
  expect((await ask({ tools: [], needsCall: true, maxOutputTokens: 20 })).text).toMatch(/^First I would/);
});

test("values are printed as Python prints them", () => {
  expect(pythonRepr({ a: [true, null, 1.5], "it's": `'"\\\n\u00a0é` })).toBe(
    String.raw`{'a': [True, None, 1.5], "it's": '\'"\\\n\xa0é'}`,
  );
});
