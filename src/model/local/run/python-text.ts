import type { Json } from "../../model.ts";

const ESCAPES: Record<string, string> = { "\\": "\\\\", "\n": "\\n", "\r": "\\r", "\t": "\\t" };

/** As Python's `json.dumps` writes it, which is how models saw calls in training. */
export function pythonJson(value: Json): string {
  return written(value, JSON.stringify);
}

/** As Python's `repr` writes it. */
export function pythonRepr(value: Json): string {
  return written(value, (leaf) => {
    if (typeof leaf === "string") return quoted(leaf);
    if (typeof leaf === "boolean") return leaf ? "True" : "False";
    return String(leaf ?? "None");
  });
}

function written(value: Json, leaf: (value: string | number | boolean | null) => string): string {
  if (Array.isArray(value)) return `[${value.map((item) => written(item, leaf)).join(", ")}]`;
  if (value === null || typeof value !== "object") return leaf(value);
  const fields = Object.entries(value).map(([key, item]) => `${leaf(key)}: ${written(item, leaf)}`);
  return `{${fields.join(", ")}}`;
}

function quoted(text: string): string {
  const quote = text.includes("'") && !text.includes('"') ? '"' : "'";
  const escaped = text.replace(/(?! )[\\\p{C}\p{Z}]/gu, (char) => ESCAPES[char] ?? codeOf(char));
  return quote + escaped.replaceAll(quote, `\\${quote}`) + quote;
}

function codeOf(char: string): string {
  const hex = (char.codePointAt(0) ?? 0).toString(16);
  if (hex.length <= 2) return `\\x${hex.padStart(2, "0")}`;
  return hex.length <= 4 ? `\\u${hex.padStart(4, "0")}` : `\\U${hex.padStart(8, "0")}`;
}
