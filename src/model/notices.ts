import { formatDollars } from "../text/amounts.ts";
import { type Effort, nearestEffort } from "./effort.ts";
import type { ModelInfo } from "./model.ts";

/** What a user should know about a model before money is spent on it. */
export async function noticesOn(info: ModelInfo, effort: Effort | undefined): Promise<string[]> {
  const { id, price, retired } = info;
  const notices = retired ? [`${id} is listed as retired since ${retired}, so its provider may refuse it.`] : [];
  if (price && info.priceIsBound && !info.reportsCost) {
    const { CATALOG_DATE } = await import("./catalog/catalog.ts");
    const bound = `${formatDollars(price.input)} in and ${formatDollars(price.output)} out for a million tokens`;
    notices.push(
      `${id} is not in the price table of ${CATALOG_DATE}. Its cost is counted at an upper bound, its family's highest price: ${bound}. Give the real one with --price.`,
    );
  }
  const levels = id.startsWith("local:") ? [] : info.efforts;
  const taken = effort && levels ? nearestEffort(effort, levels) : effort;
  if (taken !== effort)
    notices.push(`${id} has no effort "${effort}", and ${taken ? `gets "${taken}"` : "ignores it"}.`);
  return notices;
}
