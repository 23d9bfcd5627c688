import markdownIt, { type MarkdownIt, type Token } from "markdown-it";
import footnotes from "markdown-it-footnote";
import { plain } from "../text/plain.ts";
import type { Html } from "./documents.ts";

const WEB_ADDRESS = /^(https?:\/\/|mailto:)/i;

/** What the page has of the files that a text names by relative addresses. */
export interface Surroundings {
  /** The place on the page that shows the file. */
  placeOf(address: string): string | undefined;
  /** The image as a `data:` address. */
  pictureOf(address: string): string | undefined;
}

type Env = { around?: Surroundings } | undefined;

/** The page's address belongs to its views, so a footnote is reached by a button. */
function addFootnotes(markdown: MarkdownIt): void {
  const { rules } = markdown.use(footnotes).disable("footnote_inline").renderer;
  const numberOf = (token?: Token) => Number((token?.meta as { id: number } | undefined)?.id) + 1;
  rules.footnote_ref = (tokens, index) => {
    const number = numberOf(tokens[index]);
    return `<sup><button type="button" data-to-note="${number}" aria-label="Footnote ${number}">${number}</button></sup>`;
  };
  rules.footnote_open = (tokens, index) => `<li data-note="${numberOf(tokens[index])}" tabindex="-1">`;
  rules.footnote_anchor = () => "";
}

/** Raw HTML stays text, an image is the run's own or only named, and a link leads to the web, to a file's view or nowhere. */
function inertRenderer(): MarkdownIt {
  const markdown = markdownIt({ html: false });
  const { rules } = markdown.renderer;
  const { escapeHtml } = markdown.utils;
  addFootnotes(markdown);
  rules.image = (tokens, index, _, env) => {
    const description = escapeHtml(tokens[index]?.content ?? "");
    const picture = (env as Env)?.around?.pictureOf(String(tokens[index]?.attrGet("src")));
    return picture ? `<img src="${picture}" alt="${description}">` : `<span class="image">Image: ${description}</span>`;
  };
  rules.link_open = (tokens, index, _, env) => {
    const written = String(tokens[index]?.attrGet("href") ?? "");
    const address = escapeHtml(written);
    if (WEB_ADDRESS.test(address))
      return `<a href="${address}" title="${address}" target="_blank" rel="noopener noreferrer">`;
    const place = (env as Env)?.around?.placeOf(written);
    return place ? `<a href="${escapeHtml(place)}">` : `<a title="${address}">`;
  };
  // The page's policy allows no style attribute, which is how a column's alignment would be written.
  rules.th_open = rules.td_open = (tokens, index) => {
    const side = /center|right/.exec(String(tokens[index]?.attrGet("style")))?.[0];
    return `<${tokens[index]?.tag}${side ? ` class="${side}"` : ""}>`;
  };
  return markdown;
}

let shared: MarkdownIt | undefined;

/** One piece of HTML for each top-level block, so that a live update leaves the unchanged blocks alone. */
export function renderMarkdown(text: string, around?: Surroundings): Html[] {
  shared ??= inertRenderer();
  const env = { around };
  const blocks: Html[] = [];
  let block: Token[] = [];
  let depth = 0;
  for (const token of shared.parse(plain(text), env)) {
    block.push(token);
    depth += token.nesting;
    if (depth > 0) continue;
    blocks.push(shared.renderer.render(block, shared.options, env) as Html);
    block = [];
  }
  return blocks;
}
