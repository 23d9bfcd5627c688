/** The text of an OpenDocument file, which its documents, sheets and slides all store in the same way. */
import { listNumber } from "../numbering.ts";
import type { Package } from "../package.ts";
import {
  type Block,
  checkBox,
  inOneLine,
  joined,
  linked,
  type Marks,
  marked,
  picture,
  type TableCell,
  tableText,
} from "../prose.ts";
import { child, childrenOf, type Element, findAll, isTrue, textIn } from "../xml.ts";

const COUNTING: Record<string, string> = {
  a: "lowerLetter",
  A: "upperLetter",
  i: "lowerRoman",
  I: "upperRoman",
  "": "none",
};
const UNSEEN = /^(tracked-changes|forms|title|desc|notes|page-thumbnail|page-number|creator|date|.*-decls|.*-source)$/;
const SHAPES = /^(frame|custom-shape|rect|ellipse|g|control)$/;

export const repeats = (count: string | undefined, most: number) => Math.min(most, Math.max(1, Number(count) || 1));

export class OdfText {
  /** Footnotes and comments, in the order that the text refers to them. */
  readonly notes: Block[] = [];
  readonly #file: Package;
  readonly #styles = new Map<string | undefined, Element>();
  readonly #controls: Map<string | undefined, Element>;
  readonly #counts = new Map<string | undefined, number[]>();
  #floating: Block[] = [];

  constructor(file: Package) {
    this.#file = file;
    const roots = [file.xml("styles.xml"), file.required("content.xml")];
    for (const style of roots.flatMap((root) => findAll(root, "style", "list-style", "outline-style"))) {
      this.#styles.set(style.name === "outline-style" ? "\0outline" : style.attributes.name, style);
    }
    this.#controls = new Map(
      findAll(roots[1], "form")
        .flatMap(({ children }) => children)
        .map((each) => [each.attributes.id, each]),
    );
  }

  /** An attribute of a style's properties, or of those of a style that it is based on. */
  property(name: string | undefined, attribute: string, depth = 0): string | undefined {
    const style = name === undefined || depth > 20 ? undefined : this.#styles.get(name);
    const own = style?.children.map(({ attributes }) => attributes[attribute]).find(Boolean);
    return style && (own ?? this.property(style.attributes["parent-style-name"], attribute, depth + 1));
  }

  marksOf(style: string | undefined, outer: Marks = {}): Marks {
    const [line, position] = ["text-line-through-style", "text-position"].map((name) => this.property(style, name));
    return {
      struck: line ? line !== "none" : outer.struck,
      hidden: this.property(style, "display") === "none" || outer.hidden,
      raised: position ? /^(super|[1-9])/.test(position) : outer.raised,
    };
  }

  blocks(parent: Element | undefined): Block[] {
    return (parent?.children ?? []).flatMap((element) => this.block(element));
  }

  block(element: Element): Block[] {
    const { name, attributes } = element;
    if (name === "p" || name === "h") return this.#paragraph(element);
    if (name === "list") return this.#list(element, attributes["style-name"], 0, this.#countsOf(element));
    if (name === "table") return [{ text: this.#table(element) }];
    if (name === "frame") return this.#frame(element);
    if (name === "control") return [{ text: this.#control(attributes.control) }];
    if (name === "annotation") return [{ text: `(Comment: ${inOneLine(this.blocks(element))})` }];
    return UNSEEN.test(name) ? [] : this.blocks(element);
  }

  #paragraph(element: Element, label?: string): Block[] {
    const { "style-name": style, "outline-level": outline = "1", "is-list-header": unnumbered } = element.attributes;
    const outer = this.#floating;
    this.#floating = [];
    const [text, floating] = [joined(this.#inline(element, this.marksOf(style))), this.#floating];
    this.#floating = outer;
    const isTitle = [style, this.#styles.get(style)?.attributes["parent-style-name"]].includes("Title");
    if (text === "") return floating;
    if (element.name === "p" && !isTitle) return [{ text: label ? `${label} ${text}` : text }, ...floating];
    const depth = repeats(outline, 10) - 1;
    const number =
      label ?? (isTitle || isTrue(unnumbered) ? "" : this.#label("\0outline", depth, this.#countsFor("\0outline")));
    return [
      { text: ["#".repeat(Math.min(6, depth + 1)), number.replace(/^-$/, ""), text].filter(Boolean).join(" ") },
      ...floating,
    ];
  }

  #inline(parent: Element, marks: Marks): string {
    return parent.children.map((element) => this.#piece(element, marks)).join("");
  }

  #piece(element: Element, marks: Marks): string {
    const { name, attributes, text } = element;
    if (text !== undefined) return marked(text.replace(/[\r\n\t ]+/g, " "), marks);
    if (name === "s") return " ".repeat(repeats(attributes.c, 200));
    if (name === "tab" || name === "line-break") return name === "tab" ? "\t" : "\n";
    if (name === "span") return this.#inline(element, this.marksOf(attributes["style-name"], marks));
    if (name === "a") return linked(this.#inline(element, marks), attributes.href);
    if (name === "control") return this.#control(attributes.control);
    if (name === "fieldmark" && attributes.type?.endsWith("FORMCHECKBOX")) {
      return checkBox(
        childrenOf(element, "param").some(
          (each) => each.attributes.name === "Checkbox_Checked" && isTrue(each.attributes.value),
        ),
      );
    }
    if (name === "note" || name === "annotation") return this.#note(element);
    if (!SHAPES.test(name)) return ["ruby-text", "page-number"].includes(name) ? "" : this.#inline(element, marks);
    const blocks = this.block(element);
    if (blocks.length === 1 && /^\[(image|equation)/.test(blocks[0]?.text ?? "")) return inOneLine(blocks);
    this.#floating.push(...blocks);
    return "";
  }

  #note(element: Element): string {
    const [body, author] = [child(element, "note-body"), textIn(child(element, "creator"))];
    const [text, label] = [inOneLine(this.blocks(body ?? element)), this.notes.length + 1];
    const mark = `[^${textIn(child(element, "note-citation")) || label}]`;
    this.notes.push({
      text: body ? `${mark}: ${text}` : `(Comment ${label}${author ? ` by ${author}` : ""}: ${text})`,
    });
    return body ? mark : ` (see comment ${label})`;
  }

  #control(id: string | undefined): string {
    const control = this.#controls.get(id);
    const { label = "", ...state } = control?.attributes ?? {};
    if (control?.name === "checkbox" || control?.name === "radio") {
      return `${checkBox(state["current-state"] === "checked" || isTrue(state["current-selected"]))} ${label}`;
    }
    const chosen = childrenOf(control, "option").filter(({ attributes }) => isTrue(attributes["current-selected"]));
    return (
      chosen.map(({ attributes }) => attributes.label).join(", ") || (state["current-value"] ?? state.value ?? label)
    );
  }

  #frame(frame: Element): Block[] {
    const object = child(frame, "object");
    const root = object && this.#file.xml(`${object.attributes.href?.replace(/^\.\/|\/$/g, "")}/content.xml`);
    if (root?.name === "math")
      return [
        { text: `[equation: ${(textIn(findAll(root, "annotation")[0]) || textIn(root)).replace(/\s+/g, " ").trim()}]` },
      ];
    const chart = child(root, "body", "chart", "chart");
    if (chart)
      return [
        { text: `[chart: ${textIn(child(chart, "title")).trim() || "no title"}]` },
        ...childrenOf(chart, "table").flatMap((table) => this.block(table)),
      ];
    if (object || child(frame, "object-ole")) return [{ text: "[an embedded object, not read]" }];
    const blocks = this.blocks(frame).filter(({ text }) => text);
    return blocks.length === 0 && child(frame, "image")
      ? [{ text: picture(textIn(child(frame, "desc") ?? child(frame, "title"))) }]
      : blocks;
  }

  #countsFor(key: string | undefined): number[] {
    const counts = this.#counts.get(key) ?? [];
    this.#counts.set(key, counts);
    return counts;
  }

  /** A list may count on from an earlier one: the one that it names, or the last in its style. */
  #countsOf({ attributes }: Element): number[] {
    const earlier =
      attributes["continue-list"] ?? (isTrue(attributes["continue-numbering"]) ? attributes["style-name"] : undefined);
    const counts = earlier === undefined ? [] : this.#countsFor(earlier);
    this.#counts.set(attributes.id, counts).set(attributes["style-name"], counts);
    return counts;
  }

  /** Counts an item, and gives its label. */
  #label(style: string | undefined, depth: number, counts: number[], start?: string): string {
    const levelAt = (at: number) =>
      this.#styles.get(style)?.children.find(({ attributes }) => Number(attributes.level) === at + 1);
    const first = (at: number) => Number(levelAt(at)?.attributes["start-value"] ?? 1);
    for (let at = 0; at < depth; at++) counts[at] ??= first(at);
    counts[depth] = start ? Number(start) : (counts[depth] ?? first(depth) - 1) + 1;
    counts.length = depth + 1;
    const {
      "num-format": format,
      "num-prefix": prefix = "",
      "num-suffix": suffix = "",
      "display-levels": shown,
    } = levelAt(depth)?.attributes ?? {};
    if (!format) return format === undefined ? "-" : "";
    const numbers = counts.map((count, at) => listNumber(count, COUNTING[levelAt(at)?.attributes["num-format"] ?? ""]));
    return prefix + numbers.slice(-repeats(shown, 10)).filter(Boolean).join(".") + suffix;
  }

  #list(list: Element, style: string | undefined, depth: number, counts: number[]): Block[] {
    return list.children.flatMap((item) =>
      item.children
        .filter(({ name }) => name)
        .flatMap((element, at) => {
          if (element.name === "list")
            return this.#list(element, element.attributes["style-name"] ?? style, depth + 1, counts);
          if (at > 0 || item.name !== "list-item") return this.block(element);
          const blocks = this.#paragraph(element, this.#label(style, depth, counts, item.attributes["start-value"]));
          return blocks.map((block, place) => (place === 0 && element.name === "p" ? { ...block, depth } : block));
        }),
    );
  }

  #table(table: Element): string {
    const rows = findAll(table, "table-row").map((row) => {
      let across = 0;
      return row.children
        .filter(({ name }) => name)
        .flatMap((cell) => Array<Element>(repeats(cell.attributes["number-columns-repeated"], 63)).fill(cell))
        .map((cell): TableCell => {
          if (cell.name === "covered-table-cell") return { merged: --across > 0 ? "left" : "above" };
          across = repeats(cell.attributes["number-columns-spanned"], 63);
          if (cell.attributes.value === "NaN") return "";
          return inOneLine(cell.children.flatMap((each) => (each.name === "g" ? [] : this.block(each))));
        });
    });
    return tableText(rows);
  }
}
