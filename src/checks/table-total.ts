import { z } from "zod";
import { documentText } from "../documents/read.ts";
import { formatNumber } from "./amount.ts";
import type { CheckKind } from "./check.ts";
import { nonBlank } from "./fields.ts";
import { readIn } from "./files.ts";
import { readTables } from "./markdown.ts";
import { fail, listed, pass } from "./result.ts";

const fields = z.strictObject({ path: nonBlank });

export const tableTotalCheck: CheckKind<z.infer<typeof fields>> = {
  kind: "table_total",
  fields,
  usage: "table_total {path}: has a Markdown table whose items add up to its Total row",
  reads: () => "document",
  describe: ({ path }) => `${path} has a Markdown table whose items add up to its Total row`,
  advice: "Put subtotals and the total in bold. A row's own total must be its quantity times its price, or its sum.",
  async run({ path }, context) {
    const text = await readIn(context, path, documentText);
    const verdicts = (await import("./totals/table.ts")).checkTotals(text);
    if (verdicts.length === 0) {
      const found = readTables(text).length === 0 ? "no Markdown table" : "no table with both amounts and a total";
      return fail(`${path} has ${found}. Wanted one row per item and a last row such as "| Total | 1,200 |".`);
    }
    const problems = verdicts.flatMap((each) =>
      each.adds ? [] : `In the table at line ${each.line} of ${path}, ${each.problem}`,
    );
    if (problems.length > 0) return fail(listed(problems, 4, "\n"));
    const totals = verdicts.flatMap((each) => (each.adds ? formatNumber(each.total.value) : []));
    return pass(`the items add up to ${listed(totals, 8, "; ")}`);
  },
};
