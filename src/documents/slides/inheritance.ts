/** A slide's shapes take their place and their type from its layout, and that from its master. */
import type { Package } from "../package.ts";
import { child, type Element, findAll } from "../xml.ts";

/** In points. */
export interface Box {
  x: number;
  y: number;
  width: number;
  height: number;
}

const EMU_PER_POINT = 12_700;

export const pointsOf = (emu: string | undefined, otherwise = 0) =>
  emu === undefined ? otherwise : Number(emu) / EMU_PER_POINT;

/** The `type` and `idx` of a shape that is a placeholder. */
export function placeholderOf(shape: Element): { type: string; index: string | undefined } | undefined {
  const found = child(
    shape.children.find(({ name }) => name.startsWith("nv")),
    "nvPr",
    "ph",
  );
  return found && { type: found.attributes.type ?? "obj", index: found.attributes.idx };
}

const roleOf = (type: string) =>
  /^(ctrT|t)itle$/.test(type) ? "title" : ["dt", "ftr", "sldNum"].includes(type) ? type : "body";

export const isTitle = (shape: Element) => roleOf(placeholderOf(shape)?.type ?? "") === "title";

export class Layout {
  readonly root: Element | undefined;
  readonly master: Element | undefined;
  readonly #fonts: Element | undefined;

  constructor(file: Package, part: string | undefined) {
    const master = file.target(part, "slideMaster");
    this.root = file.xml(part);
    this.master = file.xml(master);
    this.#fonts = findAll(file.xml(file.target(master, "theme")), "fontScheme")[0];
  }

  /** The shape, and then the placeholders that it stands in for. */
  lineage(shape: Element): Element[] {
    const own = placeholderOf(shape);
    if (!own) return [shape];
    const find = (root: Element | undefined, test: (other: NonNullable<typeof own>) => boolean) =>
      findAll(root, "sp").find((each) => test(placeholderOf(each) ?? { type: "", index: "none" }));
    const hasRole = ({ type }: typeof own) => type !== "" && roleOf(type) === roleOf(own.type);
    const inLayout = find(this.root, ({ index }) => index === own.index) ?? find(this.root, hasRole);
    return [shape, inLayout, find(this.master, hasRole)].filter((each) => each !== undefined);
  }

  boxOf(shape: Element): Box | undefined {
    const transforms = this.lineage(shape).map(
      (each) => child(each, "spPr", "xfrm") ?? child(each, "xfrm") ?? child(each, "grpSpPr", "xfrm"),
    );
    const transform = transforms.find((each) => child(each, "ext"));
    const [{ x, y } = {}, { cx, cy } = {}] = [child(transform, "off")?.attributes, child(transform, "ext")?.attributes];
    return transform && { x: pointsOf(x), y: pointsOf(y), width: pointsOf(cx), height: pointsOf(cy) };
  }

  /** The paragraph properties that hold at a level of a shape's text, the nearest first. */
  levelOf(shape: Element, depth: number): Element[] {
    const own = placeholderOf(shape);
    const style = own && { title: "titleStyle", body: "bodyStyle" }[roleOf(own.type)];
    const lists = [
      ...this.lineage(shape).map((each) => child(each, "txBody", "lstStyle")),
      child(this.master, "txStyles", style ?? "otherStyle"),
    ];
    return lists.flatMap((list) => child(list, `lvl${depth + 1}pPr`) ?? []);
  }

  fontOf(shape: Element): string | undefined {
    return child(this.#fonts, isTitle(shape) ? "majorFont" : "minorFont", "latin")?.attributes.typeface;
  }
}
