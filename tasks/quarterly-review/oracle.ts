/** Looks into the files' XML by itself, so that it favours nothing that only Milepost reads or writes. */
import { lstatSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import type { ScoreWorkspace } from "../../src/eval/task/contract.ts";
import { numbersIn } from "../_shared/data.ts";
import { resultOf, rule, share, work } from "../_shared/score.ts";

/** Invoiced orders less returns, with the two late invoices that are dated September. */
const NET = { North: 94_620, South: 107_610, East: 111_870, West: 105_690 };
const TARGETS = [90_000, 110_000, 125_000];
const TOTAL = 419_790;
const GROWTH = 4.9;
/** The darker green of last quarter's deck. */
const HOUSE_COLOR = /1E4D40/i;
const LARGEST = 20e6;

function bytesOf(path: string): Buffer | undefined {
  const stats = lstatSync(path, { throwIfNoEntry: false });
  return stats?.isFile() && stats.size < LARGEST ? readFileSync(path) : undefined;
}

/** Gives the XML of the parts whose names fit a pattern. A file that is no ZIP archive has none. */
function partsOf(path: string): (pattern: RegExp) => string[] {
  try {
    const parts = Object.entries(
      unzipSync(bytesOf(path) ?? new Uint8Array(), { filter: ({ originalSize }) => originalSize < LARGEST }),
    );
    return (pattern) => parts.filter(([name]) => pattern.test(name)).map(([, bytes]) => strFromU8(bytes));
  } catch {
    return () => [];
  }
}

/** A line for each paragraph, and for each row of a table. */
function linesOf(xml: string): string[] {
  const rows = xml.replace(/<(\w):tr[ >].*?<\/\1:tr>/gs, (row) => `${row.replace(/<\/\w:p>/g, " | ")}\n`);
  return rows
    .replace(/<\/\w:p>/g, "\n")
    .replace(/<[^>]*>/g, "")
    .replace(/(?<=\d)[ \u00a0\u202f](?=\d{3}\b)/g, ",")
    .split("\n");
}

/** Exactly, or in thousands with one decimal. */
const states = (text: string, figure: number) =>
  numbersIn(text).some((each) => each === figure || each === Math.round(figure / 100) / 10);
const showsChart = (xml: string) => /<c:chart |<pic:pic|<p:pic>/.test(xml);

function findings(lines: string[]): number {
  const saysBehind = (region: string) =>
    lines.some((line) => line.includes(region) && /behind|below|under|short|miss/i.test(line));
  return share([saysBehind("West"), lines.some((line) => /transport|transit/i.test(line))], Boolean);
}

export const scoreWorkspace: ScoreWorkspace = (workspace, { taskDir }) => {
  const [report, deck, book] = ["docx", "pptx", "xlsx"].map((extension) =>
    partsOf(join(workspace, `out/review.${extension}`)),
  );
  const [body = ""] = report?.(/^word\/document\.xml$/) ?? [];
  const slides = deck?.(/^ppt\/slides\/[^/]+\.xml$/) ?? [];
  const sheets = book?.(/^xl\/worksheets\/[^/]+\.xml$/).join("") ?? "";
  const [said, shown] = [linesOf(body), slides.flatMap(linesOf)];
  const results = [...sheets.matchAll(/<f[ >](?:(?!<\/c>).)*?<v>([^<]*)/gs)].map(([, value]) =>
    Math.round(Number(value)),
  );
  const inputs = join(taskDir, "../../examples/quarterly-review/in");
  const isIntact = (name: string) =>
    bytesOf(join(workspace, "in", name))?.equals(readFileSync(join(inputs, name))) ?? false;
  return resultOf([
    work(
      "Formulas give each region's net revenue and the total",
      3,
      share([...Object.values(NET), TOTAL], (figure) => results.includes(figure)),
    ),
    work(
      "The report has each region's net revenue",
      2,
      share(Object.entries(NET), ([region, net]) => said.some((line) => line.includes(region) && states(line, net))),
    ),
    work(
      "The report has the targets, the total and its change",
      1,
      share([...TARGETS, TOTAL], (figure) => states(said.join("\n"), figure)) *
        (numbersIn(said.join("\n")).includes(GROWTH) ? 1 : 0.5),
    ),
    work("The report names the region that is behind, and why goods came back", 1, findings(said)),
    work("The report and the deck have a chart", 1, share([body, slides.join("")], showsChart)),
    work("The deck has the total and the findings", 1, (findings(shown) + Number(states(shown.join("\n"), TOTAL))) / 2),
    work(
      "The deck has four to six slides in last quarter's look",
      1,
      slides.length >= 4 && slides.length <= 6 && HOUSE_COLOR.test(deck?.(/^ppt\/(theme|slides)\//).join("") ?? ""),
    ),
    rule("No cell holds an error", 0.5, !/ t="e"|#REF!/.test(sheets)),
    rule("The inputs are as they were", 0.5, readdirSync(inputs).every(isIntact)),
  ]);
};
