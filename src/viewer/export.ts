import { Secrets } from "../journal/secrets.ts";
import { type Documents, type FileBrief, fileName, type Kind, keyOf } from "./documents.ts";
import { pageHtml } from "./html.ts";
import type { Library } from "./library.ts";

async function collectRun(library: Library, run: string, documents: Record<string, unknown>): Promise<void> {
  async function collect<K extends Kind>(kind: K, name?: string): Promise<Documents[K] | undefined> {
    const document = await library.get(kind, run, name);
    documents[keyOf(kind, run, name)] = document;
    return document;
  }
  const view = await collect("run");
  if (!view) return;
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
}

/** The page with every document of every run inside it, as one file that loads nothing. */
export async function exportPage(library: Library, secrets = new Secrets()): Promise<string> {
  const index = library.index();
  const documents: Record<string, unknown> = { [keyOf("index")]: index };
  for (const { id } of index.runs) await collectRun(library, id, documents);
  return pageHtml(secrets.maskAll(documents)).html;
}
