/** Each way of doing a part, with the step by which a plan states it. A worker reads its method back from that step. */
export const METHOD_STEPS = {
  write: "Write it",
  read: "Write it from what the files say",
  budget: "Price each item, and have code add them up",
  calculate: "Work out the figures with a program, then state them",
  edit: "Change the file, and keep the rest of it",
  fix: "Change the code, and keep the change only if the tests pass",
  run: "Run a command",
} as const;

export type Method = keyof typeof METHOD_STEPS;

export const METHODS = Object.keys(METHOD_STEPS) as Method[];

/** The steps that carry a value after these words. */
export const STEP = { source: "Read ", language: "Language: ", subject: "The job: " };
