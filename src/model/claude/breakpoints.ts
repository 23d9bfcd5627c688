export const EPHEMERAL = { type: "ephemeral" };

/**
 * The messages at which Claude should cache: the system prompt, which a role's conversations share; the end of the
 * previous request, which a long turn would put beyond the cache's look-back; and the end of this one.
 */
export function breakpoints(messages: { role: string }[]): number[] {
  const system = messages.findIndex(({ role }) => role === "system");
  const previous = messages.findLastIndex(({ role }) => role === "assistant") - 1;
  const last = messages.findLastIndex(({ role }) => role !== "assistant");
  return [system, previous, last].filter((index) => index >= 0);
}
