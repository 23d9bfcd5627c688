/** Something the user must mend. The message names the cause and the cure; the command exits 2. */
export class UsageError extends Error {
  override name = "UsageError";
}

/** An action that is not allowed or not possible. The message goes to the model, so it says what to do instead. */
export class Refusal extends Error {
  override name = "Refusal";
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}

/** The message of what lies behind an error such as "fetch failed", or else its own. */
export function causeOf(error: unknown): string {
  return (error instanceof Error && error.cause ? messageOf(error.cause) : "") || messageOf(error);
}

/** The action's result, or undefined if it throws a `Refusal`. */
export function unlessRefused<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch (error) {
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** The `code` of a system error, such as `ENOENT`. */
export function codeOf(error: unknown): string | undefined {
  return error instanceof Error && "code" in error && typeof error.code === "string" ? error.code : undefined;
}

export function isDiskFull(error: unknown): boolean {
  return ["ENOSPC", "EDQUOT", "EFBIG"].includes(codeOf(error) ?? "");
}
