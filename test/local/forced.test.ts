import { expect, test } from "vitest";
import { Forcer } from "../../src/model/local/run/forced.ts";
import { GrammarState } from "../../src/model/local/run/grammar-state.ts";
import { textOfTokens } from "../../src/model/local/run/token-text.ts";
import { open, prompter } from "./support.ts";

test("forced text is split as the tokenizer splits it, and its open end is left to the model", async () => {
  const { model } = await prompter();
  const forcer = new Forcer(model, new Set());
  async function after(chosen, rule, room = 100) {
    const grammar = await GrammarState.compile(`root ::= ${rule}`, model);
    const tokens = model.tokenize(chosen);
    for (const token of tokens) grammar.accept(token);
    const forced = forcer.advance(grammar, tokens, room);
    return forced.tokens.map((token) => textOfTokens([token], model)).join("|") + (forced.ends ? "$" : "");
  }
  expect(await after("", '"a th"')).toBe("a| |th$");
  expect(await after("", '"a t" [hx]')).toBe("a");
  expect(await after("t", '("the end" | "x") [0-9]')).toBe("th|e");
  expect(await after("y", '"y" | "n"')).toBe("y$");
  expect(await after("a", '"a" " b c"?')).toBe("a");
  expect(await after("", '"a, " ("é" | "è")')).toBe("a|,");
  expect(await after("", '"aé"', 2)).toBe("a");
  expect(await after("", '"a b c" | <[1]>')).toBe("");
  expect(await after("", '"<|im_end|>"')).toBe("<|||i|m|_|e|n|d|||>$");
});

test("the model takes a step only where the grammar leaves a choice", async () => {
  const { ask } = await open();
  let steps = 0;
  const onWork = ({ type }) => type === "writing" && steps++;
  const grammar = 'root ::= "The answer is:" ("yes, so it is" | "no, so is not") "." [0-9] " and 猫."';
  const reply = await ask({ grammar, maxOutputTokens: 100 }, { onWork });
  expect(reply).toMatchObject({ stop: "end", usage: { output: Buffer.byteLength(reply.text) } });
  expect(reply.text).toMatch(/^The answer is:(yes, so it is|no, so is not)\.\d and 猫\.$/);
  expect(steps).toBe(4);
});

test("forced text keeps to the output limit, even when it has no end", async () => {
  const { ask } = await open();
  expect(await ask({ grammar: 'root ::= "a " root', maxOutputTokens: 700 })).toMatchObject({
    stop: "length",
    text: "a ".repeat(350),
  });
});
