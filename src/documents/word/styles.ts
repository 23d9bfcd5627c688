import { child, childrenOf, type Element, settingOf } from "../xml.ts";

/** A Word document's styles, each of which may be based on another. */
export class Styles {
  readonly #byId: Map<string | undefined, Element>;

  constructor(root: Element | undefined) {
    this.#byId = new Map(childrenOf(root, "style").map((style) => [style.attributes.styleId, style]));
  }

  /** The style, and then those that it is based on. */
  chain(id: string | undefined): Element[] {
    const chain: Element[] = [];
    for (let style = id && this.#byId.get(id); style && !chain.includes(style); ) {
      chain.push(style);
      style = this.#byId.get(settingOf(style, "basedOn") ?? "");
    }
    return chain;
  }

  /** Built-in styles have English names in every language, though their ids are translated. */
  nameOf(id: string | undefined): string {
    return (settingOf(this.chain(id)[0], "name") ?? id ?? "").toLowerCase();
  }

  /** The `pPr` or `rPr` of a style and its ancestors, the nearest first. */
  properties(id: string | undefined, kind: "pPr" | "rPr"): Element[] {
    return this.chain(id).flatMap((style) => child(style, kind) ?? []);
  }
}
