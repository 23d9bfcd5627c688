import { CODEX, CONTENDERS, type Contender, FLOOR, MILEPOST, PI } from "./contenders.ts";
import { firstWorkerTokens, inputTokens, peakMegabytes, requests, startMs, turnMs, workMs } from "./figures.ts";
import { CHAINED, EIGHT_AT_ONCE, FIFTY_TURNS, INDEPENDENT, type Job, ONE_STEP } from "./jobs.ts";
import type { Sample } from "./sample.ts";

/** A bound on Milepost's figure, or on its ratio to `of`. */
export interface Target {
  limit: number;
  /** Equal is not enough. */
  below?: boolean;
  of?: Contender | { name: string; value: number };
}

/** One line of the table. */
export interface Row {
  /** What selects it on the command line. */
  name: string;
  title: string;
  contenders: Contender[];
  job: Job;
  /** If given, the figure is that of `job` divided by that of this one. */
  against?: Job;
  /** The figure is the median of this many samples. */
  repeats: number;
  figure(sample: Sample): number;
  decimals?: number;
  targets: Target[];
}

const AGENTS = [MILEPOST, PI, CODEX];

/** The planner's reply, those of one worker, and the auditor's. */
const CRITICAL_PATH_MS =
  EIGHT_AT_ONCE.replyMs * (2 + Math.max(...EIGHT_AT_ONCE.parts.map(({ files }) => files.length)));

const SHAPES = Object.entries({ independent: INDEPENDENT, chained: CHAINED });

export const ROWS: Row[] = [
  {
    name: "start",
    title: "Start to first request, ms",
    contenders: CONTENDERS,
    job: ONE_STEP,
    repeats: 9,
    figure: startMs,
    targets: [
      { limit: 0.5, of: PI },
      { limit: 1, below: true, of: CODEX },
      { limit: 1.8, of: FLOOR },
    ],
  },
  {
    name: "prompt",
    title: "A worker's first request, tokens",
    contenders: AGENTS,
    job: ONE_STEP,
    repeats: 1,
    figure: firstWorkerTokens,
    targets: [{ limit: 2500 }],
  },
  {
    name: "turn",
    title: "A turn that writes a file, ms",
    contenders: CONTENDERS,
    job: FIFTY_TURNS,
    repeats: 5,
    figure: turnMs,
    decimals: 1,
    targets: [{ limit: 1, of: PI }],
  },
  {
    name: "memory",
    title: "Peak memory over 50 turns, MiB",
    contenders: CONTENDERS,
    job: FIFTY_TURNS,
    repeats: 5,
    figure: peakMegabytes,
    targets: [{ limit: 1, of: PI }],
  },
  {
    name: "requests",
    title: "A one-step goal, requests",
    contenders: AGENTS,
    job: ONE_STEP,
    repeats: 1,
    figure: requests,
    targets: [{ limit: 3 }],
  },
  {
    name: "parallel",
    title: "8 independent subtasks, ms",
    contenders: [MILEPOST],
    job: EIGHT_AT_ONCE,
    repeats: 3,
    figure: workMs,
    targets: [{ limit: 1.1, of: { name: "the critical path", value: CRITICAL_PATH_MS } }],
  },
  ...SHAPES.map(([shape, jobs]) => ({
    name: "tokens",
    title: `40 ${shape} parts, input tokens`,
    contenders: AGENTS,
    job: jobs[40],
    repeats: 1,
    figure: inputTokens,
    targets: [{ limit: 0.25, of: PI }],
  })),
  ...SHAPES.flatMap(([shape, jobs]) =>
    [
      { what: "time", figure: workMs, repeats: 3 },
      { what: "tokens", figure: inputTokens, repeats: 1 },
    ].map(({ what, figure, repeats }) => ({
      name: "scale",
      title: `200 ${shape} subtasks against 20, ${what}`,
      contenders: [MILEPOST],
      job: jobs[200],
      against: jobs[20],
      repeats,
      figure,
      decimals: 1,
      targets: [{ limit: 12 }],
    })),
  ),
];
