const UNIT_MS = { ms: 1, s: 1000, m: 60_000, h: 3_600_000, d: 86_400_000 };
const DURATION_PART = /(\d+(?:\.\d+)?)\s*(ms|s|m|h|d)(?:ec(?:ond)?s?|in(?:ute)?s?|(?:ou)?rs?|ays?)?\s*/gi;

/** Milliseconds from `90s`, `30m`, `1h30m` or `2 hours`. A bare number is seconds. */
export function parseDuration(text: string): number | undefined {
  const trimmed = text.trim();
  if (/^\d+(\.\d+)?$/.test(trimmed)) return Number(trimmed) * 1000;
  if (trimmed === "" || trimmed.replace(DURATION_PART, "") !== "") return undefined;
  const parts = [...trimmed.matchAll(DURATION_PART)];
  return parts.reduce((sum, [, n, unit]) => sum + Number(n) * UNIT_MS[unit?.toLowerCase() as keyof typeof UNIT_MS], 0);
}

/** Such as `0.4s`, `42s`, `5m 3s` or `2h`. */
export function formatDuration(ms: number): string {
  if (ms < 9950) return `${Math.round(Math.max(0, ms) / 100) / 10}s`;
  const seconds = Math.round(ms / 1000);
  const [h, m, s] = [Math.floor(seconds / 3600), Math.floor(seconds / 60) % 60, seconds % 60];
  return [h && `${h}h`, m && `${m}m`, !h && s && `${s}s`].filter(Boolean).join(" ");
}

/** With commas between thousands. `Intl` would add its load time to every start. */
export function formatCount(count: number): string {
  return String(Math.round(count)).replace(/\B(?=(\d{3})+$)/g, ",");
}

export function formatDollars(dollars: number): string {
  return `$${dollars.toFixed(dollars > 0 && dollars < 0.1 ? 4 : 2)}`;
}

export function plural(count: number, noun: string): string {
  return `${formatCount(count)} ${noun}${count === 1 ? "" : "s"}`;
}

/** The first few items, and how many are left: `a, b and 3 more`. */
export function firstFew(items: string[], max: number, rest = (count: string): string => `and ${count} more`): string {
  const more = items.length > max ? ` ${rest(formatCount(items.length - max))}` : "";
  return items.slice(0, max).join(", ") + more;
}

/** {@link plural} without commas between thousands. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

export function sum(values: number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
