import { brief } from "../text/clip.ts";
import type { CheckResult } from "./check.ts";

export const pass = (found?: string): CheckResult => (found === undefined ? { passed: true } : { passed: true, found });

export const fail = (found: string): CheckResult => ({ passed: false, found });

/** A short excerpt in quotation marks. */
export const quoted = (text: string, max = 80) => `"${brief(text, max)}"`;

/** The first few items, and how many are left. */
export function listed(items: string[], max = 8, separator = ", "): string {
  const more = items.length > max ? [`and ${items.length - max} more`] : [];
  return [...items.slice(0, max), ...more].join(separator);
}
