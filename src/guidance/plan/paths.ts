/** Holds the paths that the model writes against the workspace and the user's words. */
import { posix } from "node:path";
import { endsInName, fileNamesIn } from "../../text/file-names.ts";
import { folded } from "../../text/plain.ts";
import { isText } from "../files.ts";
import type { Situation } from "../situation.ts";
import { REPORT } from "./form.ts";

const MAX_FILES_SHOWN = 40;
const MAX_FILES_BESIDE = 8;

export class Paths {
  readonly #situation: Situation;
  readonly #request: string;
  readonly #folded: string;
  /** What is there, and what earlier parts will make. */
  readonly #files: string[];

  constructor(situation: Situation, request: string, files: string[]) {
    this.#situation = situation;
    this.#request = request;
    this.#folded = folded(request);
    this.#files = [...files];
  }

  /** Where not all fit, those that the request names come first, and then those nearest the top. */
  shown(): string[] {
    if (this.#files.length <= MAX_FILES_SHOWN) return this.#files;
    const rank = (path: string) => (this.isNamed(path) ? 0 : path.split("/").length);
    return this.#files.toSorted((a, b) => rank(a) - rank(b)).slice(0, MAX_FILES_SHOWN);
  }

  namedFolders(): string[] {
    const folders = new Set(this.#files.map(posix.dirname));
    return [...folders].filter((folder) => folder !== "." && this.isNamed(folder));
  }

  /** The files that a name stands for: itself, its like in a folder, or all that a folder holds. */
  find(written: string): string[] {
    const name = this.#situation.normalised(written);
    if (this.isRecord(name)) return [];
    if (this.#files.includes(name)) return [name];
    const held = this.#files.filter((path) => path.startsWith(`${name}/`));
    if (held.length > 0) return held;
    if (this.#situation.exists(name)) return [name];
    return this.#files.filter((path) => endsInName(folded(path), folded(name)));
  }

  /** The few other files in the folders of these. */
  besides(paths: string[]): string[] {
    const folders = paths.map(posix.dirname);
    const others = this.#files.filter((path) => !paths.includes(path) && folders.includes(posix.dirname(path)));
    return others.length <= MAX_FILES_BESIDE ? others.filter(isText) : [];
  }

  isNamed(path: string): boolean {
    return this.#folded.includes(folded(posix.basename(path)));
  }

  /** A model may put a record into a folder of its own making. In a folder that the user named, the file is theirs. */
  isRecord(written: string): boolean {
    const path = this.#situation.normalised(written);
    const isTheirs = this.#files.includes(path) || this.#request.includes(path);
    return this.#situation.isRecord(path) || (!isTheirs && this.#situation.isRecord(posix.basename(path)));
  }

  /** The records but for the report, whose contents are work to do. */
  isBookkeeping(written: string): boolean {
    return this.isRecord(written) && posix.basename(written) !== REPORT;
  }

  /** The one file that `written` stands for, if the user named it. It keeps no folder that they did not name. */
  asNamed(written: string): string | undefined {
    const path = this.#situation.normalised(written);
    const name = posix.basename(path).replaceAll(" ", "_");
    const isFileName = fileNamesIn(name)[0] === name || /^[A-Z][a-z]+file$|^[A-Z]{6,}$/.test(name);
    if (!isFileName || !this.isNamed(path) || this.isRecord(path)) return undefined;
    if (posix.dirname(path) !== "." && this.#folded.includes(folded(posix.dirname(path)))) return path;
    const withFolder = fileNamesIn(this.#request).find((each) =>
      folded(each).endsWith(`/${folded(posix.basename(path))}`),
    );
    return posix.join(posix.dirname(withFolder ?? "."), posix.basename(path));
  }

  add(path: string): void {
    if (!this.#files.includes(path)) this.#files.push(path);
  }
}
