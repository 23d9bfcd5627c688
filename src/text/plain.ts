import { stripVTControlCharacters } from "node:util";

/** Text that cannot move a terminal's cursor, recolour it or reverse its direction. Tabs and line ends stay. */
export function plain(text: string): string {
  return stripVTControlCharacters(text)
    .replace(/\r\n?|[\u0085\u2028\u2029]/g, "\n")
    .replace(/(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu, "");
}

/** {@link plain} text on a single line. */
export function oneLine(text: string): string {
  return plain(text).replace(/\s+/g, " ").trim();
}

/** A text in one Unicode spelling and one letter case, for comparing. */
export function folded(text: string): string {
  return text.normalize("NFC").toLowerCase();
}

export function quotedForShell(word: string): string {
  return /^\w[\w./-]*$/.test(word) ? word : `'${word.replace(/^-/, "./-").replaceAll("'", "'\\''")}'`;
}
