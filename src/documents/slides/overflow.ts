/** Estimates whether a shape's text fits. No font is at hand, so only a clear excess counts. */
import { linesTaken, widthFactor } from "../text-width.ts";
import { child, childrenOf, type Element, findAll, isTrue, textIn } from "../xml.ts";
import { type Layout, pointsOf } from "./inheritance.ts";

const LINE_HEIGHT = 1.2;

const first = <T>(elements: (Element | undefined)[], pick: (element: Element | undefined) => T | undefined) =>
  elements.map(pick).find((each) => each !== undefined);

/** A spacing in points, given as such or as a share of `size`. */
function spacing(properties: (Element | undefined)[], name: string, size: number): number | undefined {
  const { name: unit, attributes } =
    first(properties, (each) => child(each, name))?.children.find((each) => each.name) ?? {};
  const value = Number.parseFloat(attributes?.val ?? "") * (attributes?.val?.endsWith("%") ? 1000 : 1);
  return (unit && (unit === "spcPts" ? value / 100 : (size * value) / 1e5)) || undefined;
}

interface Setting {
  width: number;
  scale: number;
  font: string | undefined;
  levelOf(depth: number): Element[];
}

function paragraphsHeight(body: Element | undefined, { width, scale, font, levelOf }: Setting): number {
  const paragraphs = childrenOf(body, "p");
  const used = paragraphs.slice(0, 1 + paragraphs.findLastIndex((paragraph) => textIn(paragraph).trim()));
  return used.reduce((sum, paragraph, at) => {
    const own = child(paragraph, "pPr");
    const properties = [own, ...levelOf(Number(own?.attributes.lvl ?? 0))];
    const runs = [
      child(paragraph, "r", "rPr") ?? child(paragraph, "endParaRPr"),
      ...properties.map((each) => child(each, "defRPr")),
    ];
    const size = (Number(first(runs, (run) => run?.attributes.sz) ?? 1800) / 100) * scale;
    const face = first(runs, (run) => child(run, "latin")?.attributes.typeface?.replace(/^\+.*/, font ?? "")) ?? font;
    const wider = widthFactor(face) * (isTrue(first(runs, (run) => run?.attributes.b)) ? 1.06 : 1);
    const text = findAll(paragraph, "t", "br")
      .map((each) => (each.name === "br" ? "\n" : textIn(each)))
      .join("");
    const lines = linesTaken(text, size * wider, width - pointsOf(first(properties, (each) => each?.attributes.marL)));
    const gaps =
      (at > 0 ? (spacing(properties, "spcBef", size) ?? 0) : 0) +
      (at < used.length - 1 ? (spacing(properties, "spcAft", size) ?? 0) : 0);
    return sum + gaps + lines * (spacing(properties, "lnSpc", size * LINE_HEIGHT) ?? size * LINE_HEIGHT);
  }, 0);
}

/** The height of a table, whose rows grow with their text. */
function tableHeight(table: Element, font: string | undefined): number {
  const widths = findAll(table, "gridCol").map(({ attributes }) => pointsOf(attributes.w));
  return childrenOf(table, "tr").reduce((sum, row) => {
    const heights = childrenOf(row, "tc").map((cell, at) => {
      const { marL, marR, marT, marB } = child(cell, "tcPr")?.attributes ?? {};
      const spanned = widths.slice(at, at + Number(cell.attributes.gridSpan ?? 1)).reduce((a, b) => a + b, 0);
      const setting = { width: spanned - pointsOf(marL, 7.2) - pointsOf(marR, 7.2), scale: 1, font, levelOf: () => [] };
      return (
        (paragraphsHeight(child(cell, "txBody"), setting) + pointsOf(marT, 3.6) + pointsOf(marB, 3.6)) /
        Number(cell.attributes.rowSpan ?? 1)
      );
    });
    return sum + Math.max(pointsOf(row.attributes.h), ...heights);
  }, 0);
}

/** The points of height that a shape's text or table needs, and those that it has. */
export function roomOf(
  shape: Element,
  layout: Layout,
  slideHeight: number,
): { needed: number; given: number } | undefined {
  const box = layout.boxOf(shape);
  const [table] = findAll(shape, "tbl");
  if (!box) return undefined;
  const toBottom = slideHeight - box.y;
  if (table) return { needed: tableHeight(table, layout.fontOf(shape)), given: toBottom };
  const bodies = layout.lineage(shape).map((each) => child(each, "txBody", "bodyPr"));
  const setting = (name: string) => first(bodies, (body) => body?.attributes[name]);
  if ((setting("vert") ?? "horz") !== "horz") return undefined;
  const fit = first(bodies, (body) => body?.children.find(({ name }) => /autofit/i.test(name)));
  const columns = Number(setting("numCol") ?? 1);
  const width =
    setting("wrap") === "none"
      ? Infinity
      : (box.width - pointsOf(setting("lIns"), 7.2) - pointsOf(setting("rIns"), 7.2)) / columns;
  const scale =
    (Number.parseFloat(fit?.attributes.fontScale ?? "") || 1e5) /
    (fit?.attributes.fontScale?.endsWith("%") ? 100 : 1e5);
  const height = paragraphsHeight(child(shape, "txBody"), {
    width,
    scale,
    font: layout.fontOf(shape),
    levelOf: (depth) => layout.levelOf(shape, depth),
  });
  const needed = (height * (1 - (Number(fit?.attributes.lnSpcReduction) || 0) / 1e5)) / columns;
  return {
    needed,
    given:
      fit?.name === "spAutoFit"
        ? toBottom
        : box.height - pointsOf(setting("tIns"), 3.6) - pointsOf(setting("bIns"), 3.6),
  };
}

/** By how many percent a shape's content is too long, if clearly so. */
export function overflowOf(shape: Element, layout: Layout, slideHeight: number): number | undefined {
  const { needed = 0, given = 0 } = roomOf(shape, layout, slideHeight) ?? {};
  return given > 0 && needed > given * 1.05 + 12 ? Math.round((needed / given - 1) * 100) : undefined;
}
