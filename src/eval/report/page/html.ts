import { plain } from "../../../text/plain.ts";
import type { Table } from "../tables.ts";

/** Markup that we wrote. Only {@link html} makes it, so a string from anywhere else is always escaped. */
export interface Html {
  markup: string;
}

type Content = Html | string | number | false | null | undefined | Content[];

export function html(literals: TemplateStringsArray, ...values: Content[]): Html {
  return { markup: literals.reduce((markup, literal, index) => markup + render(values[index - 1]) + literal) };
}

function render(content: Content): string {
  if (content === false || content === null || content === undefined) return "";
  if (Array.isArray(content)) return content.map(render).join("");
  if (typeof content === "object") return content.markup;
  return plain(String(content)).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`);
}

/** `linkOf` gives the address that a cell leads to, if any. */
export function tableHtml({ columns, rows }: Table, linkOf?: (row: number, column: number) => string | false): Html {
  const cell = (text: string, column: number, row: number) => {
    const link = linkOf?.(row, column);
    const content = link ? html`<a href="${link}">${text}</a>` : text;
    return columns[column]?.numeric ? html`<td class="n">${content}</td>` : html`<td>${content}</td>`;
  };
  const head = columns.map(({ title, numeric }) => html`<th scope="col" class="${numeric && "n"}">${title}</th>`);
  const body = rows.map((texts, row) => html`<tr>${texts.map((text, column) => cell(text, column, row))}</tr>\n`);
  return html`<div class="scroll"><table><thead><tr>${head}</tr></thead><tbody>${body}</tbody></table></div>`;
}
