import { z } from "zod";
import type { CheckKind } from "./check.ts";
import { OWN_FIGURES, SYNTAX } from "./citations/advice.ts";
import { nonBlank } from "./fields.ts";

const fields = z.strictObject({ path: nonBlank });

export const citationsCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "citations",
  fields,
  usage: "citations {path}: cites its sources, as [file.pdf, p. 3], and each cited quotation or figure is really there",
  reads: () => "document",
  describe: ({ path }) => `${path} cites its sources, and each cited quotation or figure is really there`,
  advice:
    `Cite right after each quotation or figure, or in a Source column, as ${SYNTAX}. ${OWN_FIGURES} ` +
    "Cite originals, not files written in this run. Cite what you read in a scan as [transcribed from FILE].",
  run: async ({ path }, context) => (await import("./citations/check.ts")).checkCitations(path, context),
};
