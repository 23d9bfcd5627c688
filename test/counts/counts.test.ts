import { describe, expect, test } from "vitest";
import { MILEPOST } from "../../bench/speed/contenders.ts";
import { inputTokens, requests } from "../../bench/speed/figures.ts";
import { CHAINED, INDEPENDENT, ONE_STEP } from "../../bench/speed/jobs.ts";
import { takeSample } from "../../bench/speed/sample.ts";
import { EXHAUSTIVE } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";

const run = (job) => takeSample(MILEPOST, job, folderWith());

/** What pi 1.10 sends for either job of 40 parts, as `npm run bench -- tokens` measures it, rounded down. */
const PI_TOKENS = 461_000;

test("a one-step goal takes at most 3 requests, with its audit", async () => {
  expect(requests(await run(ONE_STEP))).toBeLessThanOrEqual(3);
});

describe.each(Object.entries({ independent: INDEPENDENT, chained: CHAINED }))("with %s subtasks", (_, jobs) => {
  test("40 parts take at most a quarter of pi's input tokens", async () => {
    expect(inputTokens(await run(jobs[40]))).toBeLessThanOrEqual(0.25 * PI_TOKENS);
  });

  test.runIf(EXHAUSTIVE)("200 take at most 12 times the input tokens of 20", async () => {
    expect(inputTokens(await run(jobs[200]))).toBeLessThanOrEqual(12 * inputTokens(await run(jobs[20])));
  });
});
