import { beforeEach } from "vitest";

/** `npm test` tries a few cases of each large matrix. `npm run test:exhaustive` runs the files that import this, whole. */
export const EXHAUSTIVE = process.env.TEST_EXHAUSTIVE === "true";

/** All of the cases, or `count` that are spread evenly over them. */
export function sampled(cases, count) {
  if (EXHAUSTIVE || cases.length <= count) return cases;
  return Array.from({ length: count }, (_, at) => cases[Math.floor(((at + 0.5) * cases.length) / count)]);
}

/** For a file whose tests are all slow, since each starts processes: `npm test` runs every third, from the first. */
export function sampleThisFile() {
  let seen = 0;
  beforeEach(({ skip }) => skip(!EXHAUSTIVE && seen++ % 3 > 0, "left to npm run test:exhaustive"));
}
