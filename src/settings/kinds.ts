import { homedir } from "node:os";
import { resolve } from "node:path";
import { z } from "zod";
import { EFFORTS } from "../model/effort.ts";
import { parseDuration } from "../text/amounts.ts";
import { parseHostEntry } from "../text/hosts.ts";
import type { KindValues } from "./types.ts";

export interface Kind<Value> {
  placeholder?: string;
  /** Completes "… must be". */
  expected: string;
  /** Parts the entries of a list that are given as one text. Without it only a variable is parted, as `PATH` is. */
  separator?: RegExp;
  /** Reads a flag, a variable or a line of a file. `base` is the folder that a relative path starts from. */
  parse(text: string, base: string): Value | undefined;
  /** Reads an option of the library. */
  option(): z.ZodType<Value>;
}

const HOST = "a host such as example.org, *.example.org or localhost:8080";
const VARIABLE = /^[A-Za-z_]\w*(=[^\0]*)?$/;
const MULTIPLIERS: Record<string, number> = { "": 1, k: 1e3, m: 1e6 };

export const textOption = () => z.string("must be given, as text").regex(/\S/, "must not be empty");
export const pathOption = () => textOption().transform((given) => resolve(given));
const dollarsOption = () => z.number("must be an amount of US dollars").min(0);

function text(placeholder: string): Kind<string> {
  return { placeholder, expected: "given", parse: (value) => value || undefined, option: textOption };
}

export function countFrom(least: number): Kind<number> {
  const expected = `a whole number of ${least} or more`;
  return {
    placeholder: "<n>",
    expected,
    parse(value) {
      const [, digits, unit = ""] =
        /^(\d+(?:\.\d+)?(?:e\d+)?)\s*([km]?)$/i.exec(value.replace(/[,_](?=\d{3}(\D|$))/g, "")) ?? [];
      const number = Number(digits) * (MULTIPLIERS[unit.toLowerCase()] ?? Number.NaN);
      return Number.isSafeInteger(number) && number >= least ? number : undefined;
    },
    option: () => z.int(`must be ${expected}`).min(least),
  };
}

export const KINDS: { [Name in keyof KindValues]: Kind<KindValues[Name]> } = {
  model: text("<model>"),
  url: text("<url>"),
  glob: text("<glob>"),
  command: text("<command>"),
  variable: {
    placeholder: "<name>",
    expected: "NAME or NAME=VALUE",
    // A value may hold any character that could part two entries.
    separator: /\0/,
    parse: (value) => (VARIABLE.test(value) ? value : undefined),
    option: () => textOption().regex(VARIABLE, "must be NAME or NAME=VALUE"),
  },
  count: countFrom(1),
  effort: {
    placeholder: "<level>",
    expected: `one of ${EFFORTS.join(", ")}`,
    // YAML reads `off` as false.
    parse: (value) => EFFORTS.find((level) => level === value.toLowerCase().replace(/^(off|false)$/, "none")),
    option: () => z.enum(EFFORTS, `must be one of ${EFFORTS.join(", ")}`),
  },
  folder: {
    placeholder: "<dir>",
    expected: "a path",
    parse: (value, base) => (value ? resolve(base, value.replace(/^~(?=\/|$)/, homedir)) : undefined),
    option: pathOption,
  },
  host: {
    placeholder: "<name>",
    expected: HOST,
    separator: /[\s,]+/,
    parse: parseHostEntry,
    option: () => z.preprocess((value) => parseHostEntry(String(value)), z.string(`must be ${HOST}`)),
  },
  toggle: {
    expected: "true or false",
    parse: (value) => (/^(true|yes|on|1)$/i.test(value) ? true : /^(false|no|off|0)$/i.test(value) ? false : undefined),
    option: () => z.boolean("must be true or false"),
  },
  duration: {
    placeholder: "<time>",
    expected: "a time such as 90s, 30m or 2h",
    parse: (value) => parseDuration(value) || undefined,
    option: () =>
      z.preprocess(
        (value) => (typeof value === "string" ? parseDuration(value) : value),
        z.number('must be milliseconds, or a time such as "90s", "30m" or "2h"').positive(),
      ),
  },
  dollars: {
    placeholder: "<usd>",
    expected: "an amount of US dollars such as 2.50",
    parse(value) {
      const amount = value.replace(/^\$|\s*usd$/i, "").replace(/,(?=\d{1,2}$)/, ".");
      return /^\d*\.?\d+(e-?\d+)?$/.test(amount) && Number(amount) > 0 ? Number(amount) : undefined;
    },
    option: () => dollarsOption().positive(),
  },
  price: {
    placeholder: "<in/out>",
    expected: "dollars for a million tokens in and out, such as 0.5/1.5",
    parse(value) {
      if (!/^\d*\.?\d+([/,]\d*\.?\d+){1,3}$/.test(value)) return undefined;
      const [input = 0, output = 0, cacheRead = input, cacheWrite = input] = value.split(/[/,]/).map(Number);
      return { input, output, cacheRead, cacheWrite };
    },
    option() {
      const dollars = dollarsOption();
      return z
        .strictObject({
          input: dollars,
          output: dollars,
          cacheRead: dollars.optional(),
          cacheWrite: dollars.optional(),
        })
        .transform(({ input, output, cacheRead = input, cacheWrite = input }) => ({
          input,
          output,
          cacheRead,
          cacheWrite,
        }));
    },
  },
};
