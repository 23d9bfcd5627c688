import { resolve } from "node:path";
import { z } from "zod";
import { isDocumentName } from "../documents/extensions.ts";
import { Refusal } from "../errors.ts";
import { entryAt } from "../system/files.ts";
import { firstFew, formatCount } from "../text/amounts.ts";
import { clip } from "../text/clip.ts";
import { listUnignored } from "../workspace/list.ts";
import { withAnyCaseExtension } from "./files.ts";
import { skippedLine } from "./list-files.ts";
import { Search } from "./ripgrep.ts";
import { kindOfFile, shownText } from "./search-documents.ts";
import { defineTool } from "./tool.ts";

const MAX_DOCUMENTS = 100;
const MAX_NAMED = 5;
const MAX_FILES = 200_000;
/** As many as fit a command line. */
const FILES_AT_ONCE = process.platform === "win32" ? 100 : 800;

/** ripgrep's arguments. An accent may be stored with its letter or after it, so both spellings are looked for. */
async function queryFor(pattern: string, search: Search): Promise<{ query: string[]; notRegex: boolean }> {
  const spellings = pattern.includes("[") ? [pattern] : [pattern, pattern.normalize("NFC"), pattern.normalize("NFD")];
  const query = [...new Set(spellings)].map((each) => `--regexp=${each}`);
  const errors = await search.run([...query, "-"], String, "");
  const notRegex = /regex/.test(errors);
  if (!notRegex && /^rg: /m.test(errors)) throw new Refusal(`The search failed: ${clip(errors, 500)}`);
  return { query: notRegex ? [...query, "--fixed-strings"] : query, notRegex };
}

/** Searches the files that are plain UTF-8, and returns the others, which have to be read first. */
async function searchPlainFiles(search: Search, query: string[], paths: string[]): Promise<string[]> {
  const others: string[] = [];
  for (let start = 0; start < paths.length && !search.stopped; start += FILES_AT_ONCE) {
    // To ripgrep, a file named "-" would be its input.
    const batch = paths.slice(start, start + FILES_AT_ONCE).map((path) => (path === "-" ? "./-" : path));
    const odd = await search.notUtf8(batch);
    const plain = new Set(batch.filter((path) => !odd.has(path) && !isDocumentName(path)));
    const matched = new Set<string>();
    if (plain.size > 0)
      await search.run(
        [...query, "--", ...plain],
        ({ file, line, text }) => matched.add(file) && `${file}:${line}:${text}`,
      );
    // A page's source may spell its text in entities, or break it with tags.
    others.push(...batch.filter((path) => !plain.has(path) || (/\.x?html?$/i.test(path) && !matched.has(path))));
  }
  return others;
}

/** Their text goes through ripgrep too, so a pattern means the same everywhere. */
async function searchAsShown(search: Search, query: string[], paths: string[], root: string) {
  const unread: string[] = [];
  let documents = 0;
  for (const path of paths) {
    if (search.stopped) break;
    const kind = await kindOfFile(resolve(root, path));
    if (!kind || (kind === "document" && ++documents > MAX_DOCUMENTS)) continue;
    const { lines, complete } = await shownText(resolve(root, path), path);
    if (!complete) unread.push(path);
    const input = lines.map(({ text }) => text).join("\n");
    await search.run([...query, "-"], ({ line, text }) => `${lines[line - 1]?.place}${text}`, input);
  }
  return { unread, documents };
}

export const searchFilesTool = defineTool({
  name: "search_files",
  description: "Regex search in text and documents.",
  manual:
    "Find where something is defined, used or said: a regex search in text and documents, giving path:line:text. Lower case ignores case. path: a file, folder or glob.",
  advanced: ["include_ignored"],
  input: z.object({ pattern: z.string().min(1), path: z.string().optional(), include_ignored: z.boolean().optional() }),
  repeatable: true,
  readsOnly: true,
  async run({ pattern, path, include_ignored }, context) {
    const { workspace } = context;
    const asked = withAnyCaseExtension(workspace, path || ".");
    const isGlob = !entryAt(workspace.resolve(asked, "read").absolute);
    if (isGlob && !/[*?[{]/.test(asked))
      throw new Refusal(`${asked} does not exist. Leave out path to search all files.`);
    // As in ripgrep, a glob with no slash matches at any depth.
    const listed = isGlob && !asked.includes("/") ? `**/${asked}` : asked;
    const { paths, skipped, more } = await listUnignored(workspace, listed, MAX_FILES, include_ignored);
    const search = new Search(context);
    const { query, notRegex } = await queryFor(pattern, search);
    const others = await searchPlainFiles(search, query, paths);
    const { unread, documents } = await searchAsShown(search, query, others, workspace.root);

    const notes = [
      !search.stopped &&
        search.lines.length === 0 &&
        (paths.length === 0 && isGlob ? `No matches: no file fits ${path}.` : "No matches."),
      notRegex && "[That is not a regex that ripgrep takes, so it was searched for as plain text.]",
      search.stopped === "full" && "[There are more matches. Narrow the pattern or the path.]",
      search.stopped === "timeout" && "[The search ran out of time. Narrow the path.]",
      more && `[Only the first ${formatCount(MAX_FILES)} files were searched. Narrow the path.]`,
      documents > MAX_DOCUMENTS && `[Only the first ${MAX_DOCUMENTS} documents were searched. Narrow the path.]`,
      unread.length > 0 && `[Scanned or unreadable pages were not searched, in ${firstFew(unread, MAX_NAMED)}.]`,
      skippedLine(skipped),
    ];
    return { output: [...search.lines, ...notes.filter(Boolean)].join("\n") };
  },
});
