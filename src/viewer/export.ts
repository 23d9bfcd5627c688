import { Secrets } from "../journal/secrets.ts";
import { type Documents, diffName, type FileBrief, fileName, type Kind, keyOf } from "./documents.ts";
import { pageHtml } from "./html.ts";
import type { Library } from "./library.ts";

/** Drawing a document takes seconds, and its pictures weigh far more than its text. */
const MAX_DRAWN = 10;

/** Returns the run's documents that have pages to draw. */
async function collectRun(library: Library, run: string, documents: Record<string, unknown>): Promise<string[]> {
  async function collect<K extends Kind>(kind: K, name?: string): Promise<Documents[K] | undefined> {
    const document = await library.get(kind, run, name);
    documents[keyOf(kind, run, name)] = document;
    return document;
  }
  const view = await collect("run");
  if (!view) return [];
  await collect("report");
  const files: FileBrief[] = [...view.files];
  const conversations = [...view.conversations];
  for (const { id } of view.subtasks) {
    const subtask = await collect("subtask", id);
    files.push(...(subtask?.files ?? []));
    conversations.push(...(subtask?.conversations ?? []));
  }
  for (const id of new Set(conversations.map((each) => each.id))) await collect("conversation", id);
  const names = files.flatMap(({ path, before, after }) =>
    [before, after].flatMap((hash) => (hash ? fileName(hash, path) : [])),
  );
  for (const name of new Set(names)) await collect("file", name);
  for (const name of new Set(files.filter(({ before }) => before).map(diffName))) await collect("diff", name);
  return view.files
    .flatMap(({ path, after, isUndone }) => (after && !isUndone ? fileName(after, path) : []))
    .filter((name) => (documents[keyOf("file", run, name)] as { hasPages?: boolean } | undefined)?.hasPages);
}

/** The page with every document of every run inside it, as one file that loads nothing. */
export async function exportPage(library: Library, secrets = new Secrets()): Promise<string> {
  const index = library.index();
  const documents: Record<string, unknown> = { [keyOf("index")]: index };
  const drawable: [run: string, name: string][] = [];
  for (const { id } of index.runs)
    for (const name of await collectRun(library, id, documents)) drawable.push([id, name]);
  for (const [run, name] of drawable.slice(0, MAX_DRAWN)) {
    const content = documents[keyOf("file", run, name)];
    // A key cannot be masked in a picture.
    if (secrets.maskAll(content) === content)
      documents[keyOf("pages", run, name)] = await library.get("pages", run, name);
  }
  return pageHtml(secrets.maskAll(documents)).html;
}
