/** What a file's name says of its format, and how its text reaches guidance: through `read_file`, as for any model. */
import { posix } from "node:path";
import { isProse } from "../plan/revision.ts";
import { withoutChangesLine } from "../tools/changed-files.ts";
import { GiveUp, LARGER_MODEL, type Session } from "./procedure.ts";

export interface Source {
  path: string;
  text: string;
}

const MAX_PAGES = 400;
const FOOTER = /\n\[Part \d+ of (\d+)\. [^\n]*\]$/;

const LANGUAGES: Record<string, string> = {
  py: "python",
  js: "javascript",
  mjs: "javascript",
  cjs: "javascript",
  ts: "typescript",
  sh: "bash",
  md: "markdown",
  txt: "text",
  "": "text",
};

/** The word after a code fence. */
export function languageOf(path: string): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  return LANGUAGES[extension] ?? extension;
}

export const isTable = (path: string) => /\.(csv|tsv|xls[xm]?|ods)$/i.test(path);
export const isText = (path: string) => isProse(path) || posix.extname(path) === "";
export const isBinary = (path: string) =>
  /\.(pdf|docx?|xlsx?|pptx?|od[tsp]|png|jpe?g|gif|mp[34]|zip|gz|tar)$/i.test(path);

/** A file's text with line feeds for line ends, or why it cannot be read. With `mostPages`, only its start. */
export function tryRead(session: Session, path: string, mostPages = MAX_PAGES): Source | { problem: string } {
  const raw = /\.html?$/i.test(path) || undefined;
  const first = session.call("read_file", { path, raw });
  if (first.failed) return { problem: first.output };
  const pages = Number(FOOTER.exec(first.output)?.[1] ?? 1);
  if (mostPages === MAX_PAGES && pages > MAX_PAGES) return { problem: `${path} is too long. ${LARGER_MODEL}` };
  let text = first.output === "(The file is empty.)" ? "" : first.output.replace(FOOTER, "");
  for (let page = 2; page <= Math.min(pages, mostPages); page++) {
    const { output } = session.call("read_file", { path, raw, page });
    text += (text.endsWith("\n") ? "" : "\n") + output.replace(FOOTER, "");
  }
  return { path, text: text.replaceAll("\r\n", "\n") };
}

export function read(session: Session, path: string): Source {
  const source = tryRead(session, path);
  if ("problem" in source) throw new GiveUp(source.problem);
  return source;
}

/** The first page of each file that can be read. */
export function startsOf(session: Session, paths: string[]): Source[] {
  return paths.map((path) => tryRead(session, path, 1)).filter((source) => "text" in source);
}

/** Calls a tool that must not fail. */
export function change(session: Session, tool: "write_file" | "edit_file", input: object): void {
  const { failed, output } = session.call(tool, input);
  if (failed) throw new GiveUp(output);
}

/** Runs a command. `printed` is its own output without the tool's remarks; it is not `whole` if its middle was cut. */
export function shell(session: Session, command: string) {
  const { output, failed, changed = [], barrier } = session.call("shell", { command });
  const shown = withoutChangesLine(output);
  const printed = failed ? shown.replace(/(^|\n)\[[^\n]*\]$/, "") : shown.replace("(exit code 0, no output)", "");
  const whole = !printed.includes("; all of it is in .milepost/output/");
  return { printed, failed, changed, whole, wasInterrupted: failed && barrier === true };
}
