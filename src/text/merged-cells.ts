import { clip } from "./clip.ts";

/** What stands in a cell that a merged one covers. It names the value, and is itself no amount to be added again. */
export const mergedWith = (place: string, text = "") => `(merged with ${place}${text ? `: ${clip(text, 60)}` : ""})`;

/** Gives the place and the text. */
export const MERGED_CELL = /^\(merged with (\w+)(?:: (.*))?\)$/s;
