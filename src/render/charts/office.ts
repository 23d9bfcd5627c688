/** A chart as Word, PowerPoint and Excel store it, so that it can be edited there and takes the theme's colours. */
import { cellName } from "../../documents/cells.ts";
import type { Parts } from "../office/parts.ts";
import { escaped, NAMESPACES, tag } from "../office/xml.ts";
import { type Chart, labelsItsBars } from "./chart.ts";

/** The cells that a chart's labels, and each series' name and values, come from. */
interface Sources {
  labels: string;
  series: { name: string; values: string }[];
}

const set = (name: string, val: string | number) => tag(`c:${name}`, { val });
const ink = (shade: number) =>
  `<a:solidFill><a:schemeClr val="tx1"><a:lumMod val="${shade}000"/><a:lumOff val="${100 - shade}000"/></a:schemeClr></a:solidFill>`;
const NO_LINE = "<c:spPr><a:ln><a:noFill/></a:ln></c:spPr>";

function accent(at: number, extra = ""): string {
  const round = Math.floor(at / 6);
  const paler =
    round > 0
      ? `<a:lumMod val="${Math.round(1e5 * 0.55 ** round)}"/><a:lumOff val="${Math.round(1e5 * (1 - 0.55 ** round))}"/>`
      : "";
  return `<a:solidFill><a:schemeClr val="accent${(at % 6) + 1}">${paler}${extra}</a:schemeClr></a:solidFill>`;
}

const font = (size: number, shade = 80, bold = 0) =>
  `<a:pPr><a:defRPr sz="${Math.round(size * 100)}" b="${bold}">${ink(shade)}</a:defRPr></a:pPr>`;
const textStyle = (size: number) =>
  `<c:txPr><a:bodyPr/><a:lstStyle/><a:p>${font(size)}<a:endParaRPr lang="en-US"/></a:p></c:txPr>`;

function title(text: string, size: number, bold: number, upright = false): string {
  if (!text) return "";
  const run = `<a:r><a:rPr sz="${Math.round(size * 100)}" b="${bold}">${ink(95)}</a:rPr><a:t>${escaped(text)}</a:t></a:r>`;
  const body = upright ? '<a:bodyPr rot="-5400000" vert="horz"/>' : "<a:bodyPr/>";
  return `<c:title><c:tx><c:rich>${body}<a:lstStyle/><a:p>${font(size, 95, bold)}${run}</a:p></c:rich></c:tx>${set("overlay", 0)}</c:title>`;
}

function data(kind: "str" | "num", source: string, values: (string | number | null)[], format = "General"): string {
  const points = values.map((value, at) =>
    value === null ? "" : `<c:pt idx="${at}"><c:v>${escaped(String(value))}</c:v></c:pt>`,
  );
  const code = kind === "num" ? `<c:formatCode>${escaped(format)}</c:formatCode>` : "";
  return `<c:${kind}Ref><c:f>${escaped(source)}</c:f><c:${kind}Cache>${code}${set("ptCount", values.length)}${points.join("")}</c:${kind}Cache></c:${kind}Ref>`;
}

function figures(chart: Chart, size: number): string {
  const isPie = chart.type === "pie";
  if (!isPie && !labelsItsBars(chart)) return "";
  const shown = {
    showLegendKey: 0,
    showVal: Number(!isPie),
    showCatName: 0,
    showSerName: 0,
    showPercent: Number(isPie),
    showBubbleSize: 0,
  };
  const format = tag("c:numFmt", { formatCode: isPie ? "0%" : chart.format, sourceLinked: 0 });
  const crowded = chart.type === "column" && chart.labels.length * chart.series.length > 6;
  return `<c:dLbls>${format}<c:spPr><a:noFill/></c:spPr>${textStyle(crowded ? size * 0.85 : size)}${set("dLblPos", "outEnd")}${Object.entries(
    shown,
  )
    .map(([name, on]) => set(name, on))
    .join("")}</c:dLbls>`;
}

function seriesLook({ type, labels, stacked }: Chart, at: number): string {
  const marker = `<c:marker>${set("symbol", type === "scatter" || labels.length <= 24 ? "circle" : "none")}${set("size", 6)}<c:spPr>${accent(at)}<a:ln><a:noFill/></a:ln></c:spPr></c:marker>`;
  if (type === "scatter") return `<c:spPr>${accent(at)}<a:ln><a:noFill/></a:ln></c:spPr>${marker}`;
  if (type === "line") return `<c:spPr><a:ln w="25400" cap="rnd">${accent(at)}</a:ln></c:spPr>${marker}`;
  if (type === "area") return `<c:spPr>${accent(at, stacked ? "" : '<a:alpha val="60000"/>')}</c:spPr>`;
  if (type !== "pie") return `<c:spPr>${accent(at)}</c:spPr>${set("invertIfNegative", 0)}`;
  return labels
    .map((_, slice) => `<c:dPt>${set("idx", slice)}${set("bubble3D", 0)}<c:spPr>${accent(slice)}</c:spPr></c:dPt>`)
    .join("");
}

function plot(chart: Chart, sources: Sources, size: number): string {
  const { type, stacked, labels, format } = chart;
  const series = chart.series.map(({ name, values }, at) => {
    const source = sources.series[at] ?? { name: "", values: "" };
    const numbers = data("num", source.values, values, format);
    const points =
      type === "scatter"
        ? `<c:xVal>${data("num", sources.labels, labels)}</c:xVal><c:yVal>${numbers}</c:yVal>`
        : `<c:cat>${data("str", sources.labels, labels)}</c:cat><c:val>${numbers}</c:val>`;
    const smooth = type === "line" || type === "scatter" ? set("smooth", 0) : "";
    return `<c:ser>${set("idx", at)}${set("order", at)}<c:tx>${data("str", source.name, [name])}</c:tx>${seriesLook(chart, at)}${figures(chart, size)}${points}${smooth}</c:ser>`;
  });
  const body = set("varyColors", Number(type === "pie")) + series.join("");
  const axes = set("axId", 1) + set("axId", 2);
  if (type === "pie") return `<c:pieChart>${body}${set("firstSliceAng", 0)}</c:pieChart>`;
  if (type === "scatter") return `<c:scatterChart>${set("scatterStyle", "lineMarker")}${body}${axes}</c:scatterChart>`;
  if (type === "line" || type === "area") {
    return `<c:${type}Chart>${set("grouping", stacked ? "stacked" : "standard")}${body}${type === "line" ? set("marker", 1) : ""}${axes}</c:${type}Chart>`;
  }
  const direction = set("barDir", type === "bar" ? "bar" : "col") + set("grouping", stacked ? "stacked" : "clustered");
  return `<c:barChart>${direction}${body}${set("gapWidth", 55)}${set("overlap", stacked ? 100 : -6)}${axes}</c:barChart>`;
}

function axesOf(chart: Chart, size: number): string {
  const { type, series } = chart;
  if (type === "pie") return "";
  const [lying, bare] = [type === "bar", labelsItsBars(chart)];
  const ticks = (place: string) =>
    set("majorTickMark", "none") + set("minorTickMark", "none") + set("tickLblPos", place);
  const all = series.flatMap(({ values }) => values.map((value) => value ?? 0));
  // A figure below zero needs room beyond its bar. Left alone, a program may start bars above zero, which exaggerates their differences.
  const fromZero =
    type !== "line" && type !== "scatter" && series.every(({ values }) => values.every((value) => (value ?? 0) >= 0));
  const labels = [
    `${set("axId", 1)}<c:scaling>${set("orientation", lying ? "maxMin" : "minMax")}</c:scaling>${set("delete", 0)}${set("axPos", lying ? "l" : "b")}`,
    `${title(chart.xTitle, size, 0, lying)}${tag("c:numFmt", { formatCode: "General", sourceLinked: 0 })}${ticks("low")}<c:spPr><a:ln w="9525">${ink(45)}</a:ln></c:spPr>`,
    `${textStyle(size)}${set("crossAx", 2)}${set("crosses", "autoZero")}`,
  ].join("");
  const values = [
    `${set("axId", 2)}<c:scaling>${set("orientation", "minMax")}${fromZero ? set("min", 0) : bare ? set("min", Math.min(...all) - (Math.max(0, ...all) - Math.min(...all)) * 0.2) : ""}</c:scaling>${set("delete", 0)}${set("axPos", lying ? "b" : "l")}`,
    bare ? "" : `<c:majorGridlines><c:spPr><a:ln w="6350">${ink(15)}</a:ln></c:spPr></c:majorGridlines>`,
    `${title(chart.yTitle, size, 0, !lying)}${tag("c:numFmt", { formatCode: chart.format, sourceLinked: 0 })}${ticks(bare ? "none" : "nextTo")}${NO_LINE}`,
    `${textStyle(size)}${set("crossAx", 1)}${set("crosses", lying ? "max" : "autoZero")}${set("crossBetween", type === "area" || type === "scatter" ? "midCat" : "between")}`,
  ].join("");
  const first =
    type === "scatter"
      ? `<c:valAx>${labels}${set("crossBetween", "midCat")}</c:valAx>`
      : `<c:catAx>${labels}</c:catAx>`;
  return `${first}<c:valAx>${values}</c:valAx>`;
}

/** Where a chart's data lies in a sheet that holds nothing else. */
export function ownSources({ labels, series }: Chart): Sources {
  const column = (at: number) => `Data!${cellName(2, at)}:${cellName(labels.length + 1, at)}`;
  return {
    labels: column(0),
    series: series.map((_, at) => ({ name: `Data!${cellName(1, at + 1)}`, values: column(at + 1) })),
  };
}

interface Placing {
  /** The part that shows the chart. */
  owner: string;
  sources: Sources;
  /** Of its text, in points. */
  size: number;
  /** The workbook that `sources` refer to, if the file is not one itself. */
  workbook?: Uint8Array;
}

/** Adds a chart to a file, and returns the element that shows it. */
export function addChart(parts: Parts, chart: Chart, { owner, sources, size, workbook }: Placing): string {
  const top = owner.split("/")[0];
  const part = parts.freeName(`${top}/charts/chart#.xml`);
  const embedded =
    workbook && parts.add(parts.freeName(`${top}/embeddings/data#.xlsx`), workbook, "spreadsheetml.sheet");
  const link = embedded
    ? `<c:externalData r:id="${parts.relate(part, "package", embedded)}">${set("autoUpdate", 0)}</c:externalData>`
    : "";
  const legend =
    chart.type === "pie" || chart.series.length > 1
      ? `<c:legend>${set("legendPos", "b")}${set("overlay", 0)}${textStyle(size)}</c:legend>`
      : "";
  const heading = title(chart.title, size * 1.2, 1) + set("autoTitleDeleted", Number(!chart.title));
  const area = `<c:plotArea><c:layout/>${plot(chart, sources, size)}${axesOf(chart, size)}<c:spPr><a:noFill/></c:spPr></c:plotArea>`;
  const ground = workbook
    ? "<a:noFill/><a:ln><a:noFill/></a:ln>"
    : `<a:solidFill><a:schemeClr val="bg1"/></a:solidFill><a:ln>${ink(15)}</a:ln>`;
  const body = `${set("roundedCorners", 0)}<c:chart>${heading}${area}${legend}${set("plotVisOnly", 1)}${set("dispBlanksAs", "gap")}</c:chart><c:spPr>${ground}</c:spPr>${link}`;
  parts.add(
    part,
    `<c:chartSpace ${NAMESPACES.c} ${NAMESPACES.a} ${NAMESPACES.r}>${body}</c:chartSpace>`,
    "drawingml.chart+xml",
  );
  const reference = `<c:chart ${NAMESPACES.c} r:id="${parts.relate(owner, "chart", part)}"/>`;
  return `<a:graphic><a:graphicData uri="http://schemas.openxmlformats.org/drawingml/2006/chart">${reference}</a:graphicData></a:graphic>`;
}
