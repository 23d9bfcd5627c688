import { oneLine } from "./plain.ts";

/** Cuts where no surrogate pair is split: half an emoji makes some servers refuse every later request. */
function boundary(text: string, index: number): number {
  const unit = text.charCodeAt(index);
  return unit >= 0xdc00 && unit <= 0xdfff ? index - 1 : index;
}

/** At most `max` characters, ending in an ellipsis if any were dropped. */
export function clip(text: string, max: number): string {
  return text.length <= max ? text : `${text.slice(0, boundary(text, Math.max(0, max - 1)))}…`;
}

/** About `max` characters from the start and the end, with a line that says how many lie between. */
export function headAndTail(text: string, max: number, note = ""): string {
  if (text.length <= max) return text;
  const head = boundary(text, Math.floor(max / 2));
  const tail = boundary(text, text.length - Math.floor(max / 2));
  return `${text.slice(0, head)}\n[… ${tail - head} characters left out${note} …]\n${text.slice(tail)}`;
}

/** {@link oneLine}, and at most `max` characters of it. */
export function brief(text: string, max = 200): string {
  return clip(oneLine(text), max);
}

/** How much of the end of `text` could be the start of `mark`. */
export function startAtEnd(text: string, mark: string): number {
  let length = Math.min(text.length, mark.length);
  while (!text.endsWith(mark.slice(0, length))) length--;
  return length;
}
