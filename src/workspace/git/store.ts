import { existsSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { z } from "zod";
import { replaceFile } from "../../system/files.ts";
import { fieldsOf, type Git, gitIn, lineOf } from "./git.ts";
import type { Survey } from "./survey.ts";

/** A bare repository with no path in it, so it can be moved. Its attributes outrank the workspace's. */
const SKELETON = {
  HEAD: "ref: refs/heads/none\n",
  config: "[core]\nlooseCompression = 1\nfsync = loose-object\nfsyncMethod = batch\nprotectNTFS = false\n",
  "info/attributes": "* -text -eol -filter -ident -working-tree-encoding\n",
};

/** With one author and one date, the same files always give the same id. */
const SIGNATURE = "Milepost <> 0 +0000";

/** A snapshot is a commit, and this is its message. */
const notesSchema = z.object({
  version: z.literal(1),
  leftOut: z.array(z.string()),
  modes: z.array(z.tuple([z.string(), z.number()])),
});

export const storeFolder = (stateDir: string) => join(stateDir, "snapshots");

/** Git on Milepost's own repository, deaf to the user's settings. */
export function openStore(root: string, gitDir: string): Git | undefined {
  return gitIn(root, {
    GIT_DIR: gitDir,
    GIT_WORK_TREE: root,
    GIT_CONFIG_NOSYSTEM: "1",
    GIT_CONFIG_GLOBAL: "/dev/null",
    GIT_LITERAL_PATHSPECS: "1",
  });
}

/** Makes what is missing of the store, and clears the lock of a process that was killed. */
export function prepareStore(gitDir: string): void {
  for (const folder of ["objects", "refs"]) mkdirSync(join(gitDir, folder), { recursive: true, mode: 0o700 });
  for (const [name, text] of Object.entries(SKELETON)) {
    if (!existsSync(join(gitDir, name))) replaceFile(join(gitDir, name), Buffer.from(text));
  }
  rmSync(join(gitDir, "index.lock"), { force: true });
}

/** The store's index remembers sizes and times, so only files that changed are read again. */
export async function commit(store: Git, { files, leftOut, modes }: Survey): Promise<string> {
  const update = (flags: string[], paths: string[]) =>
    paths.length > 0 && store(["update-index", ...flags, "-z", "--stdin"], `${paths.join("\0")}\0`);
  const wanted = new Set(files);
  const gone = fieldsOf(await store(["ls-files", "-z"])).filter((path) => !wanted.has(path));
  await update(["--force-remove"], gone);
  await update(["--add", "--remove", "--replace"], files);
  const tree = lineOf(await store(["write-tree"]));
  const notes = JSON.stringify({ version: 1, leftOut, modes } satisfies z.infer<typeof notesSchema>);
  const text = `tree ${tree}\nauthor ${SIGNATURE}\ncommitter ${SIGNATURE}\n\n${notes}\n`;
  return lineOf(await store(["hash-object", "-t", "commit", "-w", "--stdin"], text));
}

export async function notesOf(store: Git, snapshot: string) {
  const text = (await store(["cat-file", "commit", snapshot])).toString();
  const { leftOut, modes } = notesSchema.parse(JSON.parse(text.slice(text.indexOf("\n\n"))));
  const paths = new Set(leftOut);
  const foldersAbove = (path: string) => [...path.matchAll(/\//g)].map(({ index }) => path.slice(0, index + 1));
  const isLeftOut = (path: string) => [path, ...foldersAbove(path)].some((each) => paths.has(each));
  return { isLeftOut, modes: new Map(modes) };
}
