import { isUtf8 } from "node:buffer";
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { folderWith } from "../support/folders.ts";

/**
 * A fixture is one JSON file, so that git keeps empty folders, a nested `.git` and ignored files. `files` has the text
 * or `{base64}` of each path, and a folder's name ends in a slash. `said` has what the release printed for them.
 */

/** Named for the commit whose build wrote the fixtures. */
const FOLDER = join(import.meta.dirname, "../fixtures/2d92dcd");

/** Stands for the folder's own path, in all that is stored. */
const ROOT = "{root}";

export const names = readdirSync(FOLDER).map((file) => basename(file, ".json"));

const fileOf = (name) => join(FOLDER, `${name}.json`);

/** Writes a fixture's files to a new folder. */
export function unpack(name) {
  const root = folderWith();
  const text = readFileSync(fileOf(name), "utf8").replaceAll(ROOT, root);
  const { files, said } = JSON.parse(text);
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(path.endsWith("/") ? join(root, path) : dirname(join(root, path)), { recursive: true });
    if (path.endsWith("/")) continue;
    writeFileSync(join(root, path), typeof content === "string" ? content : Buffer.from(content.base64, "base64"));
  }
  return { root, files, said, read: (path) => readFileSync(join(root, path), "utf8") };
}

export function filesIn(root) {
  const paths = readdirSync(root, { recursive: true }).sort();
  return Object.fromEntries(
    paths.flatMap((path) => {
      const absolute = join(root, path);
      if (statSync(absolute).isDirectory()) return readdirSync(absolute).length === 0 ? [[`${path}/`, ""]] : [];
      const bytes = readFileSync(absolute);
      return [[path, isUtf8(bytes) && !bytes.includes(0) ? bytes.toString() : { base64: bytes.toString("base64") }]];
    }),
  );
}

export function store(name, root, fixture) {
  writeFileSync(fileOf(name), `${JSON.stringify(fixture, null, 1).replaceAll(root, ROOT)}\n`);
}
