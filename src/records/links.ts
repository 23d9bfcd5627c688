/** A report is one file, in a folder of its own, so what its sections point to has to be said anew. */
import { posix } from "node:path";
import { shownPath } from "../system/raw-names.ts";
import { percentDecoded } from "../text/escapes.ts";
import { replaceOutsideCode } from "./inert.ts";
import { inline } from "./markdown.ts";

/** From a path in the workspace to the same file's path as seen from the report. */
export type Locate = (path: string) => string;

const percentEncoded = (mark: string) => `%${mark.charCodeAt(0).toString(16).toUpperCase().padStart(2, "0")}`;

function asAddress(path: string): string {
  return shownPath(path).replace(/[\0- "#%&():<>?[\\\]`|]/g, percentEncoded);
}

export function labelOf(path: string): string {
  return inline(shownPath(path)).replace(/(?<!\\)[[\]*]|(?<![\p{L}\p{N}])_+/gu, (marks) => marks.replace(/./g, "\\$&"));
}

export function linkTo(path: string, locate: Locate): string {
  return `[${labelOf(path)}](${asAddress(locate(path))})`;
}

/** An address that follows `](` or a definition's label, with what leads up to it. */
const ADDRESS =
  /(\]\([ \t]*|^ {0,3}\[(?!\^)[^\]\n]+\]:[ \t]*)(<[^<>\n]+>|(?:[^\s()<>]|\([^\s()]*\))+)(?=\s*[)"'(]|[ \t]*$)/gm;

/** `markdown` is the text of the file `from`. A writer may have meant a path from the workspace's root, so that is tried too. */
export function withLinksMoved(markdown: string, from: string, locate: Locate, exists: (path: string) => boolean) {
  return replaceOutsideCode(markdown, ADDRESS, ([whole, lead, address = ""]) => {
    const [, written = "", rest = ""] = /^([^#?]*)(.*)$/.exec(address.replace(/^<|>$/g, "")) ?? [];
    if (written === "" || /^([/\\]|[^/]*[:&])/.test(written)) return whole;
    const [beside, atRoot] = [
      posix.join(posix.dirname(from), percentDecoded(written)),
      posix.normalize(percentDecoded(written)),
    ];
    const path = !exists(beside) && exists(atRoot) ? atRoot : beside;
    return `${lead}${asAddress(locate(path))}${rest.replaceAll(" ", "%20")}`;
  });
}

const DEFINITION = /^ {0,3}\[(?!\^)([^[\]\n]+)\]:/gm;
/** `[label]`, or `[text][label]`. */
const REFERENCE = /(?<!\\)\[([^[\]\n]+)\](?:\[(?!\^)([^[\]\n]*)\])?(?!\()/g;

/** Labels hold for a whole file. With a section's number before them, its footnotes and links stay its own. */
export function withOwnLabels(markdown: string, section: number): string {
  const defined = new Set(Array.from(markdown.matchAll(DEFINITION), ([, label = ""]) => label.toLowerCase()));
  const isDefined = (label: string) => defined.has(label.toLowerCase());
  const own = (label: string) => `[${section}-${label}]`;
  const alone = (label: string) => {
    if (label.startsWith("^")) return `[^${section}-${label.slice(1)}]`;
    return isDefined(label) ? `[${label}]${own(label)}` : `[${label}]`;
  };
  return replaceOutsideCode(markdown, REFERENCE, ({ 0: whole, 1: text = "", 2: label, index }) => {
    const opensLine = /(^|\n) {0,3}$/.test(markdown.slice(Math.max(0, index - 4), index));
    if (label === undefined) {
      const isDefinition = opensLine && markdown[index + whole.length] === ":" && isDefined(text);
      return isDefinition ? own(text) : alone(text);
    }
    return isDefined(label || text) ? `[${text}]${own(label || text)}` : `${alone(text)}[${label}]`;
  });
}
