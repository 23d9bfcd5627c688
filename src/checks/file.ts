import { z } from "zod";
import { documentText } from "../documents/read.ts";
import { counted } from "../text/amounts.ts";
import type { CheckKind } from "./check.ts";
import { count, nonBlank } from "./fields.ts";
import { readIn } from "./files.ts";
import { fail, pass } from "./result.ts";
import { countWords } from "./words.ts";

const fields = z
  .strictObject({ path: nonBlank, min_words: count.optional(), max_words: count.optional() })
  .refine(({ min_words = 0, max_words = Infinity }) => min_words <= max_words, {
    path: ["min_words"],
    message: "must not be above max_words",
  });

type Fields = z.infer<typeof fields>;

function bounds({ min_words, max_words }: Fields): string | undefined {
  if (max_words === undefined) return min_words ? `at least ${counted(min_words, "word")}` : undefined;
  return `${min_words ? `${min_words} to` : "at most"} ${counted(max_words, "word")}`;
}

export const fileCheck: CheckKind<Fields> = {
  kind: "file",
  fields,
  usage: "file {path, min_words?, max_words?}: exists, within the bounds",
  allowsNothing: ({ max_words }) => max_words === 0,
  reads: (check) => (bounds(check) ? "document" : undefined),
  describe: (check) => (bounds(check) ? `${check.path} has ${bounds(check)}` : `${check.path} exists`),
  async run(check, context) {
    const { path, min_words = 0, max_words = Infinity } = check;
    if (!bounds(check)) return readIn(context, path, async () => pass());
    const words = countWords(await readIn(context, path, documentText));
    if (words >= min_words && words <= max_words) return pass(counted(words, "word"));
    return fail(`${path} has ${counted(words, "word")}; wanted ${bounds(check)}.`);
  },
};
