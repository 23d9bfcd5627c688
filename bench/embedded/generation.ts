import { verdict } from "../verdict.ts";
import { llamaBench } from "./llama-bench.ts";
import { type Row, withModel } from "./row.ts";
import { write } from "./write.ts";

const TOKENS = 64;

export const generation: Row = async (subject) => {
  const { name, threads } = subject;
  const first = await withModel(name, threads, (model) => write(model, "Describe the lamp.", TOKENS));
  const second = await withModel(name, threads, (model) => write(model, "Describe the keeper.", TOKENS));
  const { input, cacheRead } = second.usage;
  const depth = input + cacheRead;
  const ours = (first.speed + second.speed) / 2;
  const theirs = await llamaBench({ ...subject, depth }, "generation", TOKENS);
  const speeds = `${ours.toFixed(1)} tokens a second, and llama-bench ${theirs.toFixed(1)}`;
  return [
    `Generation under a grammar, at depth ${depth}: ${speeds}: ${(ours / theirs).toFixed(2)} × (at least 0.85: ${verdict(ours / theirs >= 0.85)})`,
    `The same fixed prompt, with the model opened anew: ${cacheRead} tokens restored, ${input} evaluated (${verdict(input < depth / 10)})`,
  ];
};
