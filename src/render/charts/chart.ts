import { format } from "numfmt";

export const CHART_TYPES = ["column", "bar", "line", "area", "pie", "scatter"] as const;

export interface Chart {
  type: (typeof CHART_TYPES)[number];
  stacked: boolean;
  title: string;
  xTitle: string;
  yTitle: string;
  /** A spreadsheet's number format. */
  format: string;
  /** In a scatter chart, the numbers along the x axis. */
  labels: string[];
  /** `null` is a gap. */
  series: { name: string; values: (number | null)[] }[];
}

export const formatted = (chart: Chart, value: number): string =>
  format(chart.format, value, { nbsp: false, throws: false });

/** With few enough bars, each carries its figure, and the axis and its grid can go. */
export const labelsItsBars = ({ type, stacked, labels, series }: Chart): boolean =>
  (type === "column" || type === "bar") && !stacked && labels.length * series.length <= (type === "bar" ? 16 : 10);

/** For a reader who cannot see it. */
export const chartDescription = ({ type, title, series }: Chart): string =>
  `${type} chart: ${title || series.map(({ name }) => name).join(", ")}`;
