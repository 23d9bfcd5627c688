/** What a page's drawing commands tell that its text does not. */
import { getResolvedPDFJS } from "unpdf";
import type { PdfPage } from "./open.ts";
import type { Rectangle } from "./spans.ts";

interface Drawing {
  /** The thin level lines, which may cross text out. */
  lines: Rectangle[];
  /** The text of each glyph, in the order printed. */
  glyphs: string[];
}

/** More are a chart or a map. */
const MOST_LINES = 2000;

export async function drawingOf(page: PdfPage): Promise<Drawing> {
  const { OPS, Util } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList({ annotationMode: 0 });
  const drawing: Drawing = { lines: [], glyphs: [] };
  const saved: number[][] = [];
  let matrix = [1, 0, 0, 1, 0, 0];
  for (const [at, operation] of fnArray.entries()) {
    const args = argsArray[at];
    if (operation === OPS.save || operation === OPS.paintFormXObjectBegin) saved.push(matrix);
    if (operation === OPS.restore || operation === OPS.paintFormXObjectEnd) matrix = saved.pop() ?? matrix;
    const change = operation === OPS.transform ? args : operation === OPS.paintFormXObjectBegin && args[0];
    if (change) matrix = Util.transform(matrix, change);
    if (operation === OPS.showText) for (const glyph of args[0]) if (glyph?.unicode) drawing.glyphs.push(glyph.unicode);
    if (operation !== OPS.constructPath || args[0] === OPS.endPath || !args[2] || drawing.lines.length > MOST_LINES)
      continue;
    const [a = 1, , , d = 1, e = 0, f = 0] = matrix;
    const [x1, y1, x2, y2] = args[2];
    const y = (d * (y1 + y2)) / 2 + f;
    if (Math.abs(d * (y2 - y1)) < 2.5 && a * (x2 - x1) > 3) drawing.lines.push([a * x1 + e, y, a * x2 + e, y]);
  }
  return drawing;
}
