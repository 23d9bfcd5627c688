/** Scripts in which a name can follow or precede a word with no space between. */
const UNSPACED = "\\p{scx=Han}\\p{scx=Hiragana}\\p{scx=Katakana}\\p{scx=Hangul}\\p{scx=Thai}\\p{scx=Lao}\\p{scx=Khmer}";

const MAX_PATH_CHARS = 300;
const QUOTED = /(?<![A-Za-z\d])["'“„‘‚«»「『]\s?([^"'“”„‘’‚«»「」『』`\n]{1,120}?)\s?["'”“’‘»«」』](?![A-Za-z\d])/gu;
const WORD = /[\p{L}\p{M}\p{N}_.\-+~/\\@$%*{}<>]+/gu;
const ADDRESS = /(?:\b[a-z][a-z\d+]{1,20}:\/\/|\bwww\.)[!#-&(-;=?-_a-~]*/gi;
const EMPHASIS = /(?<![\w*/])(\*{1,3}|_)([^\s*_./][^*\n]{0,200}?)\1(?![\w*/]|\.\w)/g;
const ROOT = /^(?:\$WORKSPACE\/|\$\{WORKSPACE\}\/|\.\/)+/;
const EXTENSION = /(?<!\.)\.(?:[A-Za-z][A-Za-z\d_-]{0,13}|\d[A-Za-z][A-Za-z\d]?)$/;
const AFTER_EXTENSION = new RegExp(`(?<=\\.[A-Za-z\\d]{1,10})(?=[${UNSPACED}])`, "u");
const LEADING_WORDS = new RegExp(`^[^/]*[${UNSPACED}](?=[A-Za-z\\d$]|\\./)`, "u");
const ENDS_UNSPACED = new RegExp(`[${UNSPACED}]$`, "u");

/** `1.5x`, `v2.x`, `3.Then`: a number with something stuck to it. */
const NUMBER = /^v?\d[\d.-]*\.(?:\d\w*|x|[A-Z][a-z]+)$|\d\.\d[A-Za-z]+$/;
/** `e.g`, `z.B`, `U.S.A`. */
const INITIALS = /^\p{L}(?:\.\p{L})+$/u;
/** `Ph.D`, `M.Sc`, where a full stop follows. */
const SHORT_TITLE = /^\p{L}{1,2}\.[A-Z][a-z]{0,2}$/u;

function isAbbreviation(name: string, dotFollows: boolean): boolean {
  if (INITIALS.test(name)) return dotFollows || !/^.\.[ch]$/.test(name);
  return dotFollows && SHORT_TITLE.test(name);
}

/** The path that a run of characters with no space in it stands for, if any. */
function pathIn(word: string): string | undefined {
  const bare = word
    .replaceAll("\\", "/")
    .replace(/^<(.*)>\.*$/, "$1")
    .replace(/^(?:.*\.{3,}|\d?>+|[<@+-]+)/, "")
    .replace(LEADING_WORDS, "");
  const trimmed = bare.replace(/[.-]+$/, "");
  const path = trimmed.replace(ROOT, "");
  // What is left of these is a pattern, a placeholder, a variable or an e-mail address. `logo@2x.png` is a file.
  if (/[*{}<>$%]|[^/]@(?!\dx\.)/.test(path) || path === "" || path.endsWith("/")) return undefined;
  if (path !== trimmed) return path;
  if (!EXTENSION.test(path) || NUMBER.test(path)) return undefined;
  return isAbbreviation(path, bare.startsWith(".", trimmed.length)) ? undefined : path;
}

function unquotedNames(text: string): string[] {
  return [...text.matchAll(WORD)].flatMap(({ 0: word, index }) => {
    const isCall = text[index + word.length] === "(";
    if (isCall || word.length > MAX_PATH_CHARS) return [];
    return word.split(AFTER_EXTENSION).flatMap((piece) => pathIn(piece) ?? []);
  });
}

/** Quotation marks make one name of a few words that end in the only file name among them. */
function quotedNames(text: string): string[] {
  const names = unquotedNames(text);
  const words = text.split(" ");
  const isOneName = words.length <= 6 && !/[,;:<>|*=]|\s-\S/.test(text) && EXTENSION.test(text);
  const ending = names.length === 1 && text.endsWith(names[0] ?? "");
  const numbered = names.length === 0 && /\)\.\w+$/.test(text);
  return isOneName && (ending || numbered) ? [text.replace(ROOT, "")] : names;
}

/**
 * The file paths that a text mentions, in order and once each, without a leading `$WORKSPACE/` or `./`. It goes by
 * syntax alone: a path has an extension, or one of those beginnings. So `Node.js` and `example.com` are among them, and
 * `Makefile`, folders and patterns are not. Of a name with spaces and no quotation marks it gives the last word.
 */
export function fileNamesIn(text: string): string[] {
  const pieces = text.replace(ADDRESS, " ").replace(EMPHASIS, " $2 ").split(QUOTED);
  return [...new Set(pieces.flatMap((piece, index) => (index % 2 === 1 ? quotedNames(piece) : unquotedNames(piece))))];
}

/** Whether `text` ends in `name`, and `name` begins where a folder, a word or an unspaced script lets one begin. */
export function endsInName(text: string, name: string): boolean {
  if (!text.endsWith(name)) return false;
  const before = text.slice(0, -name.length);
  return /(?:^|[\s/'’)&,])$/.test(before) || ENDS_UNSPACED.test(before);
}

/** Whether `path` is `folder` or lies in it. Both are spelled as in the journal: relative, with slashes. */
export function isAtOrUnder(folder: string, path: string): boolean {
  return `${path}/`.startsWith(`${folder}/`);
}
