import type { CheckKind } from "./check.ts";
import { citationsCheck } from "./citations.ts";
import { commandCheck } from "./command.ts";
import { containsCheck } from "./contains.ts";
import { csvCheck } from "./csv.ts";
import { fileCheck } from "./file.ts";
import { jsonCheck } from "./json.ts";
import { reviewCheck } from "./review.ts";
import { sectionsCheck } from "./sections.ts";
import { tableTotalCheck } from "./table-total.ts";
import { unchangedCheck } from "./unchanged.ts";

export const BUILTIN_CHECKS: CheckKind[] = [
  fileCheck,
  containsCheck,
  sectionsCheck,
  jsonCheck,
  csvCheck,
  tableTotalCheck,
  unchangedCheck,
  commandCheck,
  reviewCheck,
  citationsCheck,
];

/** Of the built-in kinds: a program's own kinds have no `needs` and no `baseline`. */
export function kindOf({ kind }: { kind?: unknown }): CheckKind | undefined {
  return BUILTIN_CHECKS.find((each) => each.kind === kind);
}

export function isModelJudged(check: { kind: string }): boolean {
  return kindOf(check)?.needs === "reviewer";
}
