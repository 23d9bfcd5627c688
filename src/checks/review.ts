import { z } from "zod";
import { openDocument } from "../documents/open.ts";
import { textOf } from "../documents/read.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank } from "./fields.ts";
import { readIn } from "./files.ts";
import { fail, pass } from "./result.ts";

/** Models and people often give the criteria as a list. */
const criteria = z.preprocess(
  (value) => (Array.isArray(value) && value.every((each) => typeof each === "string") ? value.join("; ") : value),
  nonBlank,
);

const fields = z.strictObject({ path: nonBlank, criteria });

export const reviewCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "review",
  fields,
  usage:
    "review {path, criteria}: a model that sees only the goal and this file judges it; only for what no other check can test",
  needs: "reviewer",
  reads: () => "document",
  describe: ({ path, criteria }) => `${path} meets these criteria (model-judged): ${criteria}`,
  async run({ path, criteria }, context) {
    // Criteria for a web page may well be about its markup.
    const text = await readIn(context, path, async (absolute) => {
      const document = await openDocument(absolute);
      return document.kind === "html" ? document.text : textOf(document);
    });
    if (text.trim() === "") return fail(`${path} is empty.`);
    const { passed, reason } = await context.review(path, text, criteria);
    return passed ? pass(reason) : fail(reason.trim() || "The reviewing model gave no reason.");
  },
};
