/** Charts and SmartArt, which Word, PowerPoint and Excel store alike. */
import { BUILTIN_FORMATS, numberText } from "./number-format.ts";
import type { Package } from "./package.ts";
import { type Block, tableText } from "./prose.ts";
import { child, childrenOf, type Element, findAll, textIn } from "./xml.ts";

/** The text of DrawingML paragraphs, on one line. */
export const drawnText = (element: Element | undefined, joint = " ") =>
  findAll(element, "p")
    .map((paragraph) => findAll(paragraph, "t").map(textIn).join("").trim())
    .filter(Boolean)
    .join(joint);

const MOST_POINTS = 500;

/** The values that a chart saved of a range, each at its place. */
function pointsOf(data: Element | undefined): string[] {
  const [level] = findAll(data, "lvl");
  const format = textIn(findAll(data, "formatCode")[0]) || (level?.attributes.formatCode ?? "");
  const points: string[] = [];
  for (const point of findAll(level ?? data, "pt")) {
    const [at, text] = [Number(point.attributes.idx), textIn(point).trim()];
    const code = new Map(BUILTIN_FORMATS).get(Number(format)) ?? format;
    if (at < MOST_POINTS)
      points[at] = format && text && Number.isFinite(Number(text)) ? numberText(Number(text), code, false) : text;
  }
  return points;
}

const titleOf = (owner: Element | undefined) =>
  drawnText(child(owner, "title")) || textIn(findAll(child(owner, "title"), "v")[0]);

function seriesOf(space: Element): { name: string; labels: string[]; values: string[] }[] {
  const nameOf = (series: Element) => findAll(child(series, "tx"), "v").map(textIn).join(" ");
  const classic = findAll(space, "ser").map((series) => ({
    name: nameOf(series),
    labels: pointsOf(child(series, "cat") ?? child(series, "xVal")),
    values: pointsOf(child(series, "val") ?? child(series, "yVal")),
  }));
  // Waterfalls, funnels and the other newer kinds keep their data apart from their series.
  const newer = childrenOf(child(space, "chartData"), "data").map((data, at) => ({
    name: nameOf(findAll(space, "series")[at] ?? data),
    labels: pointsOf(child(data, "strDim")),
    values: pointsOf(child(data, "numDim")),
  }));
  return [...classic, ...newer];
}

function chartBlocks(space: Element): Block[] {
  const chart = child(space, "chart");
  const plot = child(chart, "plotArea")?.children ?? [];
  const axes = plot
    .filter(({ name }) => name.endsWith("Ax"))
    .map(titleOf)
    .filter(Boolean);
  const series = seriesOf(space);
  const length = Math.max(0, ...series.map(({ values }) => values.length));
  const sharesLabels = series.every(({ labels }) => labels.length === 0 || labels.join() === series[0]?.labels.join());
  const rows = Array.from({ length }, (_, at) => [
    sharesLabels ? (series[0]?.labels[at] ?? String(at + 1)) : "",
    ...series.map(({ labels, values }) =>
      sharesLabels || !values[at] ? (values[at] ?? "") : `${values[at]} at ${labels[at]}`,
    ),
  ]);
  const notes = [
    titleOf(chart) || "no title",
    axes.length > 0 && `axes: ${axes.join(", ")}`,
    length === 0 && "its data is not saved with it",
    length === MOST_POINTS && `only its first ${MOST_POINTS} points are shown`,
  ];
  return [
    { text: `[chart: ${notes.filter(Boolean).join("; ")}]` },
    { text: length > 0 ? tableText([["", ...series.map(({ name }) => name)], ...rows]) : "" },
  ];
}

/** What the charts and diagrams within `element` say. `part` holds the element. */
export function graphicBlocks(element: Element, file: Package, part: string): Block[] {
  return findAll(element, "chart", "relIds").flatMap(({ name, attributes }) => {
    const root = file.xml(file.target(part, name === "chart" ? attributes["ref:id"] : attributes.dm));
    if (!root) return { text: `[${name === "chart" ? "chart" : "diagram"}: missing from the file]` };
    return name === "chart" ? chartBlocks(root) : { text: `[diagram: ${drawnText(root, "; ")}]` };
  });
}
