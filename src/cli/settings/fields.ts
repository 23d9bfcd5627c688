import { homedir } from "node:os";
import { resolve } from "node:path";
import type { Price } from "../../model/model.ts";
import { parseDuration } from "../../text/amounts.ts";

/** Reads one value, from a flag, a variable or a file. `base` is the folder that a relative path starts from. */
interface Kind<T> {
  placeholder?: string;
  /** Completes "… must be". */
  expected: string;
  parse(value: string, base: string): T | undefined;
}

const MULTIPLIERS: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };

function wholeNumber(least: number): Kind<number> {
  return {
    placeholder: "<n>",
    expected: `a whole number of ${least} or more`,
    parse(value) {
      const [, digits, unit = ""] =
        /^(\d+(?:\.\d+)?(?:e\d+)?)\s*([km]?)$/i.exec(value.replace(/[,_](?=\d{3}(\D|$))/g, "")) ?? [];
      const number = Number(digits) * (MULTIPLIERS[unit.toLowerCase()] ?? Number.NaN);
      return Number.isSafeInteger(number) && number >= least ? number : undefined;
    },
  };
}

const text = (placeholder: string): Kind<string> => ({
  placeholder,
  expected: "given",
  parse: (value) => value || undefined,
});

const path: Kind<string> = {
  placeholder: "<dir>",
  expected: "a path",
  parse: (value, base) => (value ? resolve(base, value.replace(/^~(?=\/|$)/, homedir)) : undefined),
};

const toggle: Kind<boolean> = {
  expected: "true or false",
  parse: (value) => (/^(true|yes|on|1)$/i.test(value) ? true : /^(false|no|off|0)$/i.test(value) ? false : undefined),
};

const duration: Kind<number> = {
  placeholder: "<time>",
  expected: "a time such as 90s, 30m or 2h",
  parse: (value) => parseDuration(value) || undefined,
};

const dollars: Kind<number> = {
  placeholder: "<usd>",
  expected: "an amount of US dollars such as 2.50",
  parse(value) {
    const amount = value.replace(/^\$|\s*usd$/i, "").replace(/,(?=\d{1,2}$)/, ".");
    return /^\d*\.?\d+(e-?\d+)?$/.test(amount) && Number(amount) > 0 ? Number(amount) : undefined;
  },
};

const price: Kind<Price> = {
  placeholder: "<in/out>",
  expected: "dollars for a million tokens in and out, such as 0.5/1.5",
  parse(value) {
    if (!/^\d*\.?\d+([/,]\d*\.?\d+){1,3}$/.test(value)) return undefined;
    const [input = 0, output = 0, cacheRead = input, cacheWrite = input] = value.split(/[/,]/).map(Number);
    return { input, output, cacheRead, cacheWrite };
  },
};

export interface Field {
  kind: Kind<unknown>;
  help: string;
  /** For a toggle that also has a `--no-` flag. */
  offHelp?: string;
  short?: string;
  list?: true;
  /** A file in the workspace may have come with a download, so it cannot set this. */
  guarded?: true;
}

/** Every setting. `maxTokens` is `--max-tokens`, `MILEPOST_MAX_TOKENS`, and `max-tokens` in a settings file. */
export const FIELDS = {
  model: { kind: text("<model>"), short: "-m", help: "provider:name (default: the embedded model)" },
  baseUrl: { kind: text("<url>"), guarded: true, help: "the model server's address" },
  plannerModel: { kind: text("<model>"), help: "a model for planning and replanning" },
  workerModel: { kind: text("<model>"), help: "a model for the subtasks" },
  replannerModel: { kind: text("<model>"), help: "a model for replanning alone" },
  reviewerModel: { kind: text("<model>"), help: "a model for review checks" },
  context: { kind: wholeNumber(512), help: "the model's context, in tokens" },
  price: { kind: price, help: "the model's price in dollars for a million tokens" },
  vision: { kind: toggle, help: "the model takes images" },
  guided: {
    kind: toggle,
    help: "ask the model short questions, and make its calls for it (default: if it needs that)",
    offHelp: "let the model call tools itself",
  },
  seed: { kind: wholeNumber(0), help: "the sampling seed" },
  parallel: { kind: wholeNumber(1), help: "subtasks at once (default: 4, or 1 on a local model)" },
  attempts: { kind: wholeNumber(1), help: "tries at a subtask's checks before a replan (default: 3)" },
  maxTokens: { kind: wholeNumber(1), help: "pause after this many tokens (default: 20M)" },
  maxCost: { kind: dollars, help: "pause at this cost (default: 20, where the price is known)" },
  maxTime: { kind: duration, help: "pause after working this long (default: 8h)" },
  silenceTimeout: { kind: duration, help: "retry a reply that makes no progress (default: 10m)" },
  commandTimeout: { kind: duration, help: "end a command (default: 10m)" },
  subtaskTimeout: { kind: duration, help: "fail a subtask (default: 1h)" },
  answerTimeout: { kind: duration, help: "stop waiting for your answer (default: 10m)" },
  records: { kind: path, guarded: true, help: "where the Markdown records go" },
  allowNet: { kind: toggle, guarded: true, help: "let commands and tools use the network" },
  allowRead: { kind: path, list: true, guarded: true, help: "more folders that may be read" },
  allowWrite: { kind: path, list: true, guarded: true, help: "more folders that may be written" },
  sandbox: { kind: toggle, guarded: true, help: "run commands without a sandbox" },
  stateDir: { kind: path, guarded: true, help: "where the journal is kept (default: .milepost in the workspace)" },
} satisfies Record<string, Field>;

export type FieldName = keyof typeof FIELDS;

export const FIELD_NAMES = Object.keys(FIELDS) as FieldName[];

type ValueOf<F> = F extends { kind: Kind<infer T> } ? (F extends { list: true } ? T[] : T) : never;

export type Values = { [Name in FieldName]?: ValueOf<(typeof FIELDS)[Name]> };

export function dashed(name: string): string {
  return name.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
}
