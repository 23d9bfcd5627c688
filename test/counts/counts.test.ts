import { countTokens } from "gpt-tokenizer/encoding/o200k_base";
import { describe, expect, test } from "vitest";
import { MILEPOST } from "../../bench/speed/contenders.ts";
import { inputTokens, requests } from "../../bench/speed/figures.ts";
import { CHAINED, INDEPENDENT, ONE_STEP } from "../../bench/speed/jobs.ts";
import { takeSample } from "../../bench/speed/sample.ts";
import { EXHAUSTIVE } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";

const run = (job) => takeSample(MILEPOST, job, folderWith());

/** What any one conversation must send back when it writes a file a reply: less than pi sends, prompt and tools aside. */
function historyTokens(job) {
  const sizes = job.parts.flatMap(({ files }) => files).map(({ content }) => countTokens(content));
  return sizes.reduce((total, size, index) => total + size * (sizes.length - index), 0);
}

test("a one-step goal takes at most 3 requests, with its audit", async () => {
  expect(requests(await run(ONE_STEP))).toBeLessThanOrEqual(3);
});

describe.each(Object.entries({ independent: INDEPENDENT, chained: CHAINED }))("with %s subtasks", (_, jobs) => {
  test("40 parts take at most a quarter of the input tokens of one long conversation", async () => {
    expect(inputTokens(await run(jobs[40]))).toBeLessThanOrEqual(0.25 * historyTokens(jobs[40]));
  });

  test.runIf(EXHAUSTIVE)("200 take at most 12 times the input tokens of 20", async () => {
    expect(inputTokens(await run(jobs[200]))).toBeLessThanOrEqual(12 * inputTokens(await run(jobs[20])));
  });
});
