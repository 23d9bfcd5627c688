import { createHash } from "node:crypto";

/** A short name for a value, the same whenever its JSON is. */
export function digest(value: unknown): string {
  return createHash("sha256").update(JSON.stringify(value)).digest("hex").slice(0, 16);
}
