/** A chart as plain shapes, for the formats that have no charts of their own. Sizes are in points, and y grows downwards. */
import { textWidth } from "../../documents/text-width.ts";
import { sum } from "../../text/amounts.ts";
import { clip } from "../../text/clip.ts";
import { ACCENTS, COLORS } from "../colors.ts";
import { type Chart, formatted, labelsItsBars } from "./chart.ts";

type Shape =
  /** `path` is in SVG's syntax. With a `width` it is stroked, and otherwise filled. */
  | { path: string; color: string; width?: number; opacity?: number }
  /** `anchor` is the share of the text that lies left of x. `upright` turns it to read from bottom to top. */
  | {
      text: string;
      x: number;
      y: number;
      size: number;
      color: string;
      anchor: 0 | 0.5 | 1;
      bold?: boolean;
      upright?: boolean;
    };

interface Frame {
  left: number;
  top: number;
  right: number;
  bottom: number;
}

const SIZE = 9;

/** Past the sixth, the colours come again, paler. */
function colorOf(at: number): string {
  const paleness = 1 - 0.55 ** Math.floor(at / ACCENTS.length);
  const pale = (hex: string) =>
    Math.round(Number(`0x${hex}`) * (1 - paleness) + 255 * paleness)
      .toString(16)
      .padStart(2, "0");
  return (ACCENTS[at % ACCENTS.length] ?? "").replace(/../g, pale);
}

const points = (list: number[][]) =>
  list.map((point, at) => `${at ? "L" : "M"}${point.map((each) => each.toFixed(1)).join(" ")}`).join("");
const box = (x1: number, y1: number, x2: number, y2: number, color: string): Shape => ({
  path: `${points([
    [x1, y1],
    [x2, y1],
    [x2, y2],
    [x1, y2],
  ])}Z`,
  color,
});
const dot = (x: number, y: number, color: string): Shape => ({
  path: `${points([[x - 2.5, y]])}a2.5 2.5 0 1 0 5 0a2.5 2.5 0 1 0 -5 0Z`,
  color,
});
const label = (text: string, x: number, y: number, anchor: 0 | 0.5 | 1, color = COLORS.muted): Shape => ({
  text,
  x,
  y,
  size: SIZE,
  color,
  anchor,
});
const widest = (texts: string[]) => Math.max(0, ...texts.map((text) => textWidth(text, SIZE)));
const within = (text: string, width: number) =>
  clip(text, Math.max(2, Math.floor((text.length * width) / (textWidth(text, SIZE) || 1))));

/** Round values, about five of them, that span these. */
function ticksOver(values: number[]): number[] {
  const [low, high] = [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
  const rough = (high - low || Math.abs(high) || 1) / 5;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = Math.max(
    values.every(Number.isInteger) ? 1 : 0,
    power * ([1, 2, 5, 10].find((each) => each * power >= rough) ?? 10),
  );
  const [first, last] = [Math.floor(low / step), Math.ceil(high / step)];
  return Array.from({ length: Math.max(2, last - first + 1) }, (_, at) =>
    Number(((first + at) * step).toPrecision(12)),
  );
}

const scale = (ticks: number[], from: number, to: number) => (value: number) =>
  from + ((to - from) * (value - (ticks[0] ?? 0))) / ((ticks.at(-1) ?? 1) - (ticks[0] ?? 0));

/** Where each value of each series starts and ends. In a stack, those below zero pile up downwards. */
function spansOf({ series, stacked }: Chart): ([number, number] | null)[][] {
  const piles = new Map<string, number>();
  return series.map(({ values }) =>
    values.map((value, at) => {
      if (value === null) return null;
      const pile = `${at} ${value < 0}`;
      const from = stacked ? (piles.get(pile) ?? 0) : 0;
      piles.set(pile, from + value);
      return [from, from + value];
    }),
  );
}

/** The axes of a chart, and how to find a place on them: `along` its labels, at a value. */
function axesOf(chart: Chart, values: number[], frame: Frame) {
  const [lying, bare, ticks] = [chart.type === "bar", labelsItsBars(chart), ticksOver(values)];
  const figures = widest((bare ? values : ticks).map((value) => formatted(chart, value)));
  const gutter = lying ? Math.min(widest(chart.labels), (frame.right - frame.left) / 3) + 6 : bare ? 0 : figures + 6;
  const below = bare && values.some((value) => value < 0) ? (lying ? figures + 4 : 12) : 0;
  const plot = {
    left: frame.left + gutter,
    right: frame.right - (lying ? figures + 4 : 8),
    top: frame.top + 10,
    bottom: frame.bottom - (lying && bare ? 0 : 16),
  };
  const across = lying ? scale(ticks, plot.left + below, plot.right) : scale(ticks, plot.bottom - below, plot.top);
  const [start, end] = lying ? [plot.top, plot.bottom] : [plot.left, plot.right];
  const band = (end - start) / chart.labels.length;
  const place = (along: number, value: number) =>
    (lying ? [across(value), along] : [along, across(value)]) as [number, number];
  const rule = (value: number, color: string): Shape => ({
    path: points([place(start, value), place(end, value)]),
    color,
    width: 0.6,
  });
  const grid = (bare ? [] : ticks).flatMap((tick) => [
    rule(tick, COLORS.rule),
    lying
      ? label(formatted(chart, tick), across(tick), plot.bottom + 12, 0.5)
      : label(formatted(chart, tick), plot.left - 6, across(tick) + 3, 1),
  ]);
  const xTicks = chart.type === "scatter" ? ticksOver(chart.labels.map(Number)) : undefined;
  const middleOf = (at: number) =>
    xTicks ? scale(xTicks, start, end)(Number(chart.labels[at])) : start + band * (at + 0.5);
  // Crowded labels are thinned out rather than turned on their side.
  const every = Math.ceil((lying ? SIZE + 2 : Math.min(widest(chart.labels), 48) + 4) / band);
  const names = xTicks
    ? xTicks.map((tick) => label(String(tick), scale(xTicks, start, end)(tick), plot.bottom + 12, 0.5))
    : chart.labels.flatMap((text, at) => {
        if (at % every > 0) return [];
        return lying
          ? label(within(text, gutter - 5), plot.left - 6, middleOf(at) + 3, 1)
          : label(within(text, band * every - 3), middleOf(at), plot.bottom + 12, 0.5);
      });
  return {
    shapes: [...grid, ...names],
    zero: (ticks[0] ?? 0) <= 0 ? [rule(0, COLORS.muted)] : [],
    place,
    middleOf,
    band,
  };
}

type Axes = ReturnType<typeof axesOf>;

function bars(chart: Chart, spans: ReturnType<typeof spansOf>, { place, middleOf, band }: Axes): Shape[] {
  const slots = chart.stacked ? 1 : spans.length;
  const thickness = Math.min(48, (band * 0.72) / slots);
  return spans.flatMap((series, which) =>
    series.flatMap((span, at) => {
      if (!span) return [];
      const from = middleOf(at) + thickness * ((chart.stacked ? 0 : which) - slots / 2);
      const bar = box(...place(from, span[0]), ...place(from + thickness * 0.94, span[1]), colorOf(which));
      if (!labelsItsBars(chart)) return bar;
      const [[x, y], rises, text] = [place(from + thickness * 0.47, span[1]), span[1] >= 0, formatted(chart, span[1])];
      const figure =
        chart.type === "bar"
          ? label(text, x + (rises ? 3 : -3), y + 3, rises ? 0 : 1, COLORS.text)
          : label(text, x, y + (rises ? -3 : 10), 0.5, COLORS.text);
      return [
        bar,
        {
          ...figure,
          size: chart.type === "bar" ? SIZE : Math.min(SIZE, (thickness * (slots > 1 ? 1 : 1.3)) / textWidth(text, 1)),
        },
      ];
    }),
  );
}

function lines({ type, stacked }: Chart, spans: ReturnType<typeof spansOf>, { place, middleOf }: Axes): Shape[] {
  return spans.flatMap((series, which) => {
    const color = colorOf(which);
    const edge = (end: 0 | 1) => series.flatMap((span, at) => (span ? [place(middleOf(at), span[end])] : []));
    if (type === "area")
      return { path: `${points([...edge(1), ...edge(0).reverse()])}Z`, color, opacity: stacked ? 1 : 0.6 };
    const dots = type === "scatter" || series.length <= 24 ? edge(1).map(([x, y]) => dot(x, y, color)) : [];
    const path = series
      .map((span, at) => (span ? points([place(middleOf(at), span[1])]).replace("M", series[at - 1] ? "L" : "M") : ""))
      .join("");
    return type === "scatter" ? dots : [{ path, color, width: 1.8 }, ...dots];
  });
}

function pie({ series }: Chart, { left, top, right, bottom }: Frame): Shape[] {
  const values = series[0]?.values.map((value) => value ?? 0) ?? [];
  const total = sum(values) || 1;
  const [x, y, radius] = [(left + right) / 2, (top + bottom) / 2, (bottom - top) / 2 - 16];
  const at = (share: number, reach = radius) =>
    [x + reach * Math.sin(share * 2 * Math.PI), y - reach * Math.cos(share * 2 * Math.PI)] as const;
  let done = 0;
  return values.flatMap((value, which) => {
    const [from, share] = [done, value / total];
    done += share;
    const rim = Array.from({ length: Math.ceil(share * 180) + 1 }, (_, step) => [
      ...at(Math.min(done, from + step / 180)),
    ]);
    const [textX, textY] = at(from + share / 2, radius + 8);
    const figure =
      share >= 0.02 ? [label(`${Math.round(share * 100)}%`, textX, textY + 3, textX < x ? 1 : 0, COLORS.text)] : [];
    return [{ path: `${points([[x, y], ...rim])}Z`, color: colorOf(which) }, ...figure];
  });
}

/** Centred rows of keys, which end at `bottom`. */
function legend(names: string[], width: number, bottom: number): { shapes: Shape[]; height: number } {
  const keyWidth = (name: string) => textWidth(name, SIZE) + 26;
  const rows: { name: string; at: number; x: number }[][] = [];
  for (const [at, name] of names.entries()) {
    const last = rows.at(-1)?.at(-1);
    const x = last ? last.x + keyWidth(last.name) : Infinity;
    if (x + keyWidth(name) > width) rows.push([{ name, at, x: 0 }]);
    else rows.at(-1)?.push({ name, at, x });
  }
  const shapes = rows.flatMap((row, line) => {
    const [indent, y] = [
      (width + 14 - row.reduce((sum, { name }) => sum + keyWidth(name), 0)) / 2,
      bottom - (rows.length - 1 - line) * 13 - 3,
    ];
    return row.flatMap(({ name, at, x }) => [
      box(indent + x, y - 7, indent + x + 8, y + 1, colorOf(at)),
      label(name, indent + x + 12, y, 0),
    ]);
  });
  return { shapes, height: rows.length > 0 ? rows.length * 13 + 6 : 0 };
}

export function chartShapes(chart: Chart, width: number, height: number): Shape[] {
  const { type, title, series, labels } = chart;
  const [under, beside] = type === "bar" ? [chart.yTitle, chart.xTitle] : [chart.xTitle, chart.yTitle];
  const keys = legend(type === "pie" ? labels : series.length > 1 ? series.map(({ name }) => name) : [], width, height);
  const frame = {
    left: beside ? 16 : 0,
    top: title ? 20 : 0,
    right: width,
    bottom: height - keys.height - (under ? 14 : 0),
  };
  const titles: Shape[] = [
    {
      text: title,
      x: width / 2,
      y: 12,
      size: Math.min(11.5, width / textWidth(title || " ", 1.08)),
      color: COLORS.text,
      anchor: 0.5,
      bold: true,
    },
    label(under, width / 2, frame.bottom + 11, 0.5),
    { ...label(beside, 9, (frame.top + frame.bottom) / 2, 0.5), upright: true },
  ];
  const around = [...titles.filter((shape) => "text" in shape && shape.text), ...keys.shapes];
  if (type === "pie") return [...around, ...pie(chart, frame)];
  const spans = spansOf(chart);
  // A bar's length means nothing unless it starts at zero. A line may start where its values do.
  const values = spans.flat().flatMap((span) => span?.slice(type === "line" || type === "scatter" ? 1 : 0) ?? []);
  const axes = axesOf(chart, values, frame);
  return [
    ...around,
    ...axes.shapes,
    ...(type === "bar" || type === "column" ? bars : lines)(chart, spans, axes),
    ...axes.zero,
  ];
}
