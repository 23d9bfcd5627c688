import { StringDecoder } from "node:string_decoder";
import { z } from "zod";
import { Refusal, unlessRefused } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { firstFew } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { lineSplitter } from "../text/line-splitter.ts";
import { ignoredFor, listUnignored } from "../workspace/list.ts";
import { isWithin } from "../workspace/paths.ts";
import { runProcess } from "../workspace/process/run.ts";
import type { Workspace } from "../workspace/workspace.ts";
import { pageSize, withAnyCaseExtension } from "./files.ts";
import { skippedLine } from "./list-files.ts";
import { documentLines, isDocument } from "./search-documents.ts";
import { defineTool, type ToolContext } from "./tool.ts";

const TIME_LIMIT_MS = 30_000;
const MAX_MATCHES = 100;
const MAX_DOCUMENTS = 100;
const MAX_NAMED = 5;
const FILES_LISTED = 20_000;
const MAX_FOLDERS_PRUNED = 500;
const FLAGS = [
  ...["--no-config", "--no-ignore", "--hidden", "--no-messages", "--smart-case", "--crlf", "--sort=path"],
  ...["--with-filename", "--line-number", "--null", "--max-columns=300", "--max-columns-preview"],
];

/** One line that ripgrep found. */
interface Match {
  file: string;
  line: number;
  text: string;
}

/** One search's results, over several runs of ripgrep. It stops as soon as there is as much as can be shown. */
class Search {
  readonly lines: string[] = [];
  stopped: "full" | "timeout" | undefined;
  readonly #context: ToolContext;
  readonly #deadline = Date.now() + TIME_LIMIT_MS;
  #room: number;

  constructor(context: ToolContext) {
    this.#context = context;
    this.#room = pageSize(context.maxOutputChars);
  }

  /** Searches files, or else `input`, and keeps what `show` makes of each match. Returns ripgrep's complaints. */
  async run(args: string[], show: (match: Match) => string | undefined, input?: string): Promise<string> {
    const { rgPath } = await import("@vscode/ripgrep");
    const enough = new AbortController();
    const decoder = new StringDecoder();
    const split = lineSplitter();
    let errors = "";
    const { ended } = await runProcess([rgPath, ...FLAGS, ...args], {
      cwd: this.#context.workspace.root,
      env: {},
      input,
      timeoutMs: Math.max(1, this.#deadline - Date.now()),
      signal: AbortSignal.any([this.#context.signal, enough.signal]),
      onOutput: (chunk, stream) => {
        if (stream === "stderr") errors += chunk.toString();
        if (stream === "stderr" || this.stopped) return;
        for (const match of split(decoder.write(chunk)).flatMap(parseMatch)) this.#keep(show(match));
        if (this.stopped) enough.abort();
      },
    });
    if (ended === "timeout" || Date.now() > this.#deadline) this.stopped ??= "timeout";
    return errors;
  }

  #keep(line: string | undefined): void {
    if (line === undefined) return;
    this.#room -= line.length + 1;
    if (this.#room < 0 || this.lines.length === MAX_MATCHES) this.stopped = "full";
    else this.lines.push(line);
  }
}

function parseMatch(output: string): Match[] {
  const [file = "", rest] = output.split("\0");
  if (rest === undefined) return [];
  return [{ file, line: Number.parseInt(rest, 10), text: rest.slice(rest.indexOf(":") + 1).trimEnd() }];
}

export const searchFilesTool = defineTool({
  name: "search_files",
  description: "Regex search in text and documents.",
  input: z.object({ pattern: z.string().min(1), path: z.string().optional(), include_ignored: z.boolean().optional() }),
  repeatable: true,
  readsOnly: true,
  async run({ pattern, path, include_ignored }, context) {
    const { workspace } = context;
    const asked = withAnyCaseExtension(workspace, path || ".");
    const { place, isGlob } = placeArguments(workspace, asked);
    // As in ripgrep, a glob with no slash matches at any depth.
    const listed = isGlob && !asked.includes("/") ? `**/${asked}` : asked;
    const { paths, skipped, isIgnored } = await listUnignored(workspace, listed, FILES_LISTED, include_ignored);
    const search = new Search(context);
    const show = (match: Match) => (isIgnored(match.file, false) ? undefined : shown(workspace, match));
    const inTextFiles = (query: string[]) => search.run([...query, ...place(skipped)], show);

    const query = [`--regexp=${pattern}`];
    let errors = await inTextFiles(query);
    const notRegex = errors.includes("regex");
    if (notRegex) {
      query.push("--fixed-strings");
      errors = await inTextFiles(query);
    }
    if (errors && search.lines.length === 0) throw new Refusal(`The search failed: ${clip(errors, 500)}`);
    const documents = search.stopped ? [] : paths.filter(isDocument);
    const unread = await searchDocuments(search, query, documents.slice(0, MAX_DOCUMENTS), context);

    const notes = [
      !search.stopped && search.lines.length === 0 && "No matches.",
      notRegex && "[That is not a regex that ripgrep takes, so it was searched for as plain text.]",
      search.stopped === "full" && "[There are more matches. Narrow the pattern or the path.]",
      search.stopped === "timeout" && "[The search ran out of time. Narrow the path.]",
      documents.length > MAX_DOCUMENTS && `[Only the first ${MAX_DOCUMENTS} documents were searched. Narrow the path.]`,
      unread.length > 0 && `[Scanned or unreadable pages were not searched, in ${firstFew(unread, MAX_NAMED)}.]`,
      skippedLine(skipped),
    ];
    return { output: [...search.lines, ...notes.filter(Boolean)].join("\n") };
  },
});

/** Their text goes through ripgrep too, so a pattern means the same everywhere. Returns those not searched whole. */
async function searchDocuments(search: Search, query: string[], paths: string[], context: ToolContext) {
  const unread: string[] = [];
  for (const path of paths) {
    if (search.stopped) break;
    context.signal.throwIfAborted();
    const { lines, complete } = await documentLines(context.workspace, path);
    if (!complete) unread.push(path);
    const input = lines.map(({ text }) => text).join("\n");
    await search.run([...query, "-"], ({ line, text }) => `${lines[line - 1]?.place}: ${text}`, input);
  }
  return unread;
}

/** A path that does not exist is taken as a glob over the workspace. `place` keeps ripgrep out of skipped folders. */
function placeArguments(workspace: Workspace, asked: string) {
  const { absolute, relative } = workspace.resolve(asked, "read");
  const isGlob = !entryAt(absolute);
  if (isGlob && !/[*?[{]/.test(asked))
    throw new Refusal(`${asked} does not exist. Leave out path to search all files.`);
  const place = (skipped: string[]) => {
    const folders = skipped.filter((path) => path.endsWith("/")).slice(0, MAX_FOLDERS_PRUNED);
    const anchored = folders.map((path) => `/${path.replace(/[\\*?[\]{}]/g, "\\$&")}`);
    const skips = [...ignoredFor(asked), ...anchored].map((name) => `--glob=!${name}`);
    return isGlob ? [`--glob=${relative}`, ...skips, "--", workspace.root] : [...skips, "--", absolute];
  };
  return { place, isGlob };
}

/** A match as `path:line:text`, or nothing if tools may not see that file or it is in a document's raw bytes. */
function shown(workspace: Workspace, { file, line, text }: Match): string | undefined {
  const path = unlessRefused(() => workspace.resolve(file, "read"));
  if (!path || isDocument(file)) return undefined;
  const { absolute, relative } = path;
  const isRecord = !isWithin(workspace.stateDir, absolute) && workspace.reserved.some((at) => isWithin(at, absolute));
  return isRecord ? undefined : `${relative}:${line}:${text}`;
}
