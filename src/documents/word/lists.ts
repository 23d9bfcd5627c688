/** Word stores no item's number: it counts them as it lays out the page, and so must we. */
import { listNumber } from "../numbering.ts";
import { inUnicode } from "../prose.ts";
import { child, childrenOf, type Element, settingOf, switchOf } from "../xml.ts";
import type { Styles } from "./styles.ts";

const LEVELS = 9;

export class Lists {
  readonly #lists: Map<string | undefined, Element>;
  readonly #definitions: Map<string | undefined, Element>;
  readonly #styles: Styles;
  /** Lists that share a definition count on from each other, unless one says where it starts. */
  readonly #counts = new Map<Element, (number | undefined)[]>();
  readonly #restarted = new Set<Element>();

  constructor(root: Element | undefined, styles: Styles) {
    this.#lists = new Map(childrenOf(root, "num").map((list) => [list.attributes.numId, list]));
    this.#definitions = new Map(childrenOf(root, "abstractNum").map((each) => [each.attributes.abstractNumId, each]));
    this.#styles = styles;
  }

  #definitionOf(list: Element | undefined): Element | undefined {
    const direct = (each: Element | undefined) => this.#definitions.get(settingOf(each, "abstractNumId"));
    const [linked] = this.#styles.properties(settingOf(direct(list), "numStyleLink"), "pPr");
    return direct(this.#lists.get(settingOf(linked, "numPr", "numId"))) ?? direct(list);
  }

  /** Counts a paragraph, given its properties and those of its styles. Undefined if it is no item. */
  next(properties: Element[], style: string | undefined): { label: string; depth: number } | undefined {
    const setting = (name: string) => properties.map((each) => settingOf(each, "numPr", name)).find(Boolean);
    const list = this.#lists.get(setting("numId"));
    const definition = this.#definitionOf(list);
    if (!list || !definition) return undefined;
    const at = (parent: Element, name: string, depth: number) =>
      childrenOf(parent, name).find(({ attributes }) => Number(attributes.ilvl) === depth);
    const levelAt = (depth: number) => child(at(list, "lvlOverride", depth), "lvl") ?? at(definition, "lvl", depth);
    const startOf = (depth: number) =>
      Number(settingOf(at(list, "lvlOverride", depth), "startOverride") ?? settingOf(levelAt(depth), "start") ?? 0);
    const ofStyle = childrenOf(definition, "lvl").find((level) => style && settingOf(level, "pStyle") === style);
    const depth = Math.min(LEVELS - 1, Number(setting("ilvl") ?? ofStyle?.attributes.ilvl) || 0);

    const counts = this.#counts.get(definition) ?? [];
    this.#counts.set(definition, counts);
    const override = at(list, "lvlOverride", depth);
    if (override && child(override, "startOverride") && !this.#restarted.has(override)) counts[depth] = undefined;
    if (override) this.#restarted.add(override);
    for (let each = 0; each < LEVELS; each++) {
      if (each < depth) counts[each] ??= startOf(each);
      else if (each === depth) counts[each] = (counts[each] ?? startOf(each) - 1) + 1;
      else if (depth < Number(settingOf(levelAt(each), "lvlRestart") ?? LEVELS)) counts[each] = undefined;
    }
    return { label: labelOf(levelAt, depth, counts), depth };
  }
}

function labelOf(
  levelAt: (depth: number) => Element | undefined,
  depth: number,
  counts: (number | undefined)[],
): string {
  const level = levelAt(depth);
  const pattern = settingOf(level, "lvlText") ?? "";
  if (!level || settingOf(level, "numFmt") === "bullet") {
    const box = /[☐☑☒✓✗]/.exec(inUnicode(pattern, child(level, "rPr", "rFonts")?.attributes.ascii));
    return box ? `- ${box[0]}` : "-";
  }
  return pattern.replace(/%([1-9])/g, (_, place) =>
    listNumber(counts[place - 1] ?? 1, switchOf(level, "isLgl") ? "decimal" : settingOf(levelAt(place - 1), "numFmt")),
  );
}
