/** Markdown's inline tokens as runs of text. */
import type { Token } from "markdown-it";
import type { Run } from "./content.ts";

type Style = Omit<Run, "text">;

const STYLES: Record<string, keyof Style> = {
  strong: "bold",
  b: "bold",
  em: "italic",
  i: "italic",
  s: "struck",
  del: "struck",
  sup: "raised",
  sub: "lowered",
};

/** Only these lead anywhere for the reader of a document. */
const ADDRESS = /^(https?|mailto|tel):/i;

/** `image` takes each image, and returns the text to stand in its place. */
export function runsOf(tokens: Token[], image: (token: Token) => string): Run[] {
  const runs: Run[] = [];
  const style: Style = {};
  const add = (text: string, own: Style = {}) => text && runs.push({ ...style, ...own, text });
  for (const token of tokens) {
    const { type, content, nesting } = token;
    // Of HTML, only line breaks and plain emphasis are taken. The rest stays text.
    const [, closes, name = ""] = type === "html_inline" ? (/^<(\/?)(\w+)\s*\/?>$/.exec(content) ?? []) : [];
    const tag = name.toLowerCase() || (nesting === 0 ? "" : token.tag);
    const key = Object.hasOwn(STYLES, tag) ? STYLES[tag] : undefined;
    if (key) Object.assign(style, { [key]: name ? !closes : nesting > 0 });
    else if (type === "link_open" || type === "link_close") {
      const address = String(token.attrGet("href") ?? "");
      style.link = ADDRESS.test(address) ? address : undefined;
    } else if (type === "hardbreak" || tag === "br") add("\n");
    else if (type === "softbreak")
      add(breaksLine(runs, tokens[tokens.indexOf(token) + 1], tokens[tokens.indexOf(token) + 2]));
    else if (type === "footnote_ref")
      runs.push({ text: String(Number(token.meta?.id) + 1), note: Number(token.meta?.id) + 1, raised: true });
    else if (type === "image") add(image(token));
    else if (!content.startsWith("<!--")) add(content, { code: type === "code_inline" });
  }
  return runs;
}

/** A wrapped line goes on, with no space in Chinese or Japanese. A line that opens with a bold label, as in a memo's head, is a new one. */
function breaksLine(before: Run[], ...next: (Token | undefined)[]): string {
  if (
    before[0]?.bold &&
    next.some((token, at) => token?.type === "strong_open" && (at === 0 || next[0]?.content === ""))
  )
    return "\n";
  return /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}。、，]$/u.test(before.at(-1)?.text ?? "") ? "" : " ";
}
