import { stringifyEscaping } from "../text/json.ts";
import { plain } from "../text/plain.ts";

/** A result, on standard output. Like all that the command prints, it cannot carry an escape sequence. */
export function print(text: string): void {
  process.stdout.write(`${plain(text)}\n`);
}

/** Progress or an error, on standard error. */
export function say(text: string): void {
  process.stderr.write(`${plain(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${stringifyEscaping(value, /[\u007f-\u009f\u2028\u2029]/g)}\n`);
}
