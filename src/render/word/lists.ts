import type { Parts } from "../office/parts.ts";
import { NAMESPACES, tag } from "../office/xml.ts";
import { MAIN } from "./base.ts";
import { w } from "./styles.ts";

/** Clear of the ids that a template uses. */
const FIRST_ID = 2000;

/** In twentieths of a point. */
export const indentAt = (depth: number): number => 440 * (depth + 1);

/** Real lists, which Word goes on numbering when they are edited. Each has a definition of its own, so each starts anew. */
export class Lists {
  readonly #definitions: string[] = [];

  /** Returns the list's id. `start` is undefined for bullets. */
  add(start: number | undefined, depth: number): number {
    const id = FIRST_ID + this.#definitions.length;
    const levels = Array.from({ length: 9 }, (_, at) => {
      const label =
        start === undefined
          ? w("numFmt", "bullet") + w("lvlText", at % 2 ? "–" : "•")
          : w("numFmt", "decimal") + w("lvlText", `%${at + 1}.`);
      const indent = `<w:pPr>${tag("w:ind", { "w:left": indentAt(at), "w:hanging": start === undefined ? 280 : 380 })}</w:pPr>`;
      return tag(
        "w:lvl",
        { "w:ilvl": at },
        w("start", at === depth ? (start ?? 1) : 1) + label + w("lvlJc", "left") + indent,
      );
    });
    this.#definitions.push(
      tag("w:abstractNum", { "w:abstractNumId": id }, w("multiLevelType", "multilevel") + levels.join("")),
    );
    return id;
  }

  /** Adds them to those of the template, whose headings may be numbered. */
  save(parts: Parts): void {
    const [part = "word/numbering.xml"] = parts.related(MAIN, "numbering");
    const earlier = parts.text(part);
    if (earlier === undefined) parts.relate(MAIN, "numbering", part);
    const uses = this.#definitions.map((_, at) =>
      tag("w:num", { "w:numId": FIRST_ID + at }, w("abstractNumId", FIRST_ID + at)),
    );
    // A template may be a document of ours. The format wants all definitions before their uses.
    const own = /<w:(abstractNum w:abstractNumId|num w:numId)="[2-9]\d{3}">.*?<\/w:(abstractNum|num)>/gs;
    const xml = (
      earlier?.includes("</w:numbering>") ? earlier.replace(own, "") : `<w:numbering ${NAMESPACES.w}></w:numbering>`
    )
      .replace(/<w:num |<w:numIdMacAtCleanup|<\/w:numbering>/, (next) => this.#definitions.join("") + next)
      .replace(/<w:numIdMacAtCleanup|<\/w:numbering>/, (next) => uses.join("") + next);
    parts.add(part, xml, "wordprocessingml.numbering+xml");
  }
}
