import { StringDecoder } from "node:string_decoder";
import { lineSplitter } from "../text/line-splitter.ts";
import { runProcess } from "../workspace/process/run.ts";
import { pageSize } from "./files.ts";
import type { ToolContext } from "./tool.ts";

const TIME_LIMIT_MS = 30_000;
const MAX_MATCHES = 100;
const COMMON = ["--no-config", "--no-messages", "--threads=1", "--text"];
const MATCHING = [
  "--smart-case",
  "--crlf",
  "--with-filename",
  "--line-number",
  "--null",
  "--max-columns=300",
  "--max-columns-preview",
];

/** One line that ripgrep found. */
interface Match {
  file: string;
  line: number;
  text: string;
}

function parseMatch(output: string): Match[] {
  const [file = "", rest] = output.split("\0");
  if (rest === undefined) return [];
  return [{ file, line: Number.parseInt(rest, 10), text: rest.slice(rest.indexOf(":") + 1).trimEnd() }];
}

/** One search's results, over several runs of ripgrep. It stops as soon as there is as much as can be shown. */
export class Search {
  readonly lines: string[] = [];
  readonly #context: ToolContext;
  readonly #deadline = Date.now() + TIME_LIMIT_MS;
  #room: number;

  constructor(context: ToolContext) {
    this.#context = context;
    this.#room = pageSize(context.maxOutputChars);
  }

  get stopped(): "full" | "timeout" | undefined {
    this.#context.signal.throwIfAborted();
    if (this.#room < 0) return "full";
    return Date.now() >= this.#deadline ? "timeout" : undefined;
  }

  /** Searches files, or else `input`, and keeps what `show` makes of each match. Returns ripgrep's complaints. */
  run(args: string[], show: (match: Match) => string, input?: string): Promise<string> {
    return this.#ripgrep([...MATCHING, ...args], (line) => this.#keep(parseMatch(line).map(show)), input);
  }

  /** Those of these files that are binary, or in some other encoding than UTF-8. */
  async notUtf8(files: string[]): Promise<Set<string>> {
    const found = new Set<string>();
    const args = ["--files-with-matches", "--invert-match", String.raw`--regexp=^[^\x00]*$`, "--", ...files];
    await this.#ripgrep(args, (file) => found.add(file));
    return found;
  }

  #keep(lines: string[]): void {
    for (const line of lines) {
      this.#room = this.lines.length === MAX_MATCHES ? -1 : this.#room - line.length - 1;
      if (this.#room >= 0) this.lines.push(line);
    }
  }

  async #ripgrep(args: string[], onLine: (line: string) => void, input?: string): Promise<string> {
    const { rgPath } = await import("@vscode/ripgrep");
    const enough = new AbortController();
    const decoder = new StringDecoder();
    const split = lineSplitter();
    let errors = "";
    await runProcess([rgPath, ...COMMON, ...args], {
      cwd: this.#context.workspace.root,
      env: {},
      input,
      timeoutMs: Math.max(1, this.#deadline - Date.now() + 10),
      signal: AbortSignal.any([this.#context.signal, enough.signal]),
      onOutput: (chunk, stream) => {
        if (stream === "stderr") errors += chunk.toString();
        else for (const line of split(decoder.write(chunk))) onLine(line);
        if (this.#room < 0) enough.abort();
      },
    });
    return errors;
  }
}
