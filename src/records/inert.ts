/** Makes a deliverable's Markdown safe to open: its HTML, its remote images and its script links become text. */
import type { MarkdownIt, Token } from "markdown-it";
import { load } from "../system/load.ts";

const HARMLESS_TAG = /<(?:br ?\/?|\/?su[bp])>/iy;
const WEB_LINK = /<(?:(?:https?:\/\/|mailto:)[^\s<>`]+|\w[\w.+-]*@[\w.-]+)>/iy;
const LOCAL_IMAGE = /!\[[^[\]\n]*\]\(<?(?!\/\/)[^:\\&()\n]*\)/y;
const SCRIPT_SCHEME = /^\s*(javascript|vbscript|data):/i;
/** Where a tag, an image or a script link may begin. The bracket of `](<a b.md>)` opens none. */
const OPENING = /(?<!\]\()<(?=[a-z/!?])|!\[|\](?=\(\s*<?(?:javascript|vbscript|data):)/gi;
/** Entities stay text wherever they stand. A backslash does not: an address before it can swallow it. */
const AS_TEXT: Record<string, string> = { "<": "&lt;", "![": "!&#91;", "]": "&#93;", "[": "&#91;" };

let parser: MarkdownIt | undefined;

function tokensOf(markdown: string): { tokens: Token[]; addresses: string[] } {
  parser ??= Object.assign(load<typeof import("markdown-it").default>("markdown-it")({ html: true, linkify: true }), {
    validateLink: () => true,
  });
  const env: { references?: Record<string, { href: string; title: string }> } = {};
  const flat = (tokens: Token[]): Token[] => tokens.flatMap((token) => [token, ...flat(token.children ?? [])]);
  const tokens = flat(parser.parse(markdown, env));
  return { tokens, addresses: Object.values(env.references ?? {}).map(({ href }) => href) };
}

function isLive(markdown: string): boolean {
  const { tokens, addresses } = tokensOf(markdown);
  const isScript = (address: unknown) => SCRIPT_SCHEME.test(String(address).replace(/%[01][\da-f]|%20/gi, ""));
  return (
    addresses.some(isScript) ||
    tokens.some((token) => {
      if (token.type.startsWith("html_"))
        return !matchesAt(HARMLESS_TAG, token.content, 0, token.content.trim().length);
      if (token.type === "image") return /^(\w[\w+.-]*:|(\/|\\|%5C){2})/i.test(String(token.attrGet("src")));
      return token.type === "link_open" && isScript(token.attrGet("href"));
    })
  );
}

function matchesAt(pattern: RegExp, text: string, at: number, length?: number): boolean {
  pattern.lastIndex = at;
  const [match] = pattern.exec(text) ?? [];
  return match !== undefined && match.length === (length ?? match.length);
}

function isEscaped(text: string, at: number): boolean {
  return text[at - 1] === "\\" && !isEscaped(text, at - 1);
}

/** To learn which matches lie in code, which stays as it is, each is swapped for a number and the text is parsed. */
export function replaceOutsideCode(markdown: string, pattern: RegExp, replace: (match: RegExpExecArray) => string) {
  const changes = new Map(
    [...markdown.matchAll(pattern)].flatMap((match) => {
      const replacement = replace(match);
      return replacement === match[0] ? [] : [[match.index, replacement]];
    }),
  );
  if (changes.size === 0) return markdown;
  const eachChange = (swap: (at: number, whole: string) => string) =>
    markdown.replace(pattern, (whole, ...rest) => {
      const at = Number(rest.find((each) => typeof each === "number"));
      return changes.has(at) ? swap(at, whole) : whole;
    });
  const numbered = eachChange((at, whole) => `\u0001${at}\u0002${whole.replace(/[^`]/g, "")}`);
  const code = tokensOf(numbered).tokens.filter(({ type }) => ["fence", "code_block", "code_inline"].includes(type));
  const inCode = new Set(code.flatMap(({ content }) => content.split("\u0001").map((part) => part.split("\u0002")[0])));
  return eachChange((at, whole) => (inCode.has(String(at)) ? whole : (changes.get(at) ?? whole)));
}

function withOpeningsAsText(markdown: string): string {
  const isHarmless = (at: number) =>
    isEscaped(markdown, at) || [HARMLESS_TAG, WEB_LINK, LOCAL_IMAGE].some((each) => matchesAt(each, markdown, at));
  return replaceOutsideCode(markdown, OPENING, ({ 0: mark, index }) =>
    isHarmless(index) ? mark : (AS_TEXT[mark] ?? mark),
  );
}

/** `markdown` must be free of control characters. The result is parsed again, and if need be no bracket is left. */
export function inert(markdown: string): string {
  if (!/<|!\[|\][(:]/.test(markdown)) return markdown;
  const mended = withOpeningsAsText(markdown);
  return isLive(mended) ? markdown.replace(/[<[]/g, (mark) => AS_TEXT[mark] ?? mark) : mended;
}
