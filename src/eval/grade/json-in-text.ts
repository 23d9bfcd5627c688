import { isObject, type Json, parseJson } from "../../text/json.ts";

/** The outermost JSON objects in a text. */
export function objectsIn(text: string): Record<string, Json>[] {
  const found: Record<string, Json>[] = [];
  const opening = /\{\s*"/g;
  for (let match = opening.exec(text); match; match = opening.exec(text)) {
    const source = balanced(text.slice(match.index));
    const value = parseJson(source);
    if (!isObject(value)) continue;
    found.push(value);
    opening.lastIndex = match.index + source.length;
  }
  return found;
}

function balanced(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[{}]/g)) {
    if (token === "{") depth += 1;
    if (token === "}") depth -= 1;
    if (depth === 0) return text.slice(0, index + 1);
  }
  return "";
}
