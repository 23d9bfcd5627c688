import { join } from "node:path";
import { writeWhole } from "../../system/files.ts";
import { type Selection, select } from "../matrix/selection.ts";
import { readResults } from "../matrix/store.ts";
import { renderCsv } from "./csv.ts";
import { renderMarkdown } from "./markdown.ts";
import { renderPage } from "./page/page.ts";
import { type Report, summarise } from "./summary.ts";

/** What `eval report --json` prints. */
export async function reportOn(dir: string, only: Selection = {}): Promise<Report> {
  return summarise(select(await readResults(dir), only));
}

/** Writes `report.json`, `.csv`, `.md` and `.html`, each whole or not at all, and returns their paths. */
export async function writeReports(dir: string, report: Report): Promise<string[]> {
  const write = async (name: string, content: string | AsyncIterable<string>) => {
    await writeWhole(join(dir, name), content);
    return join(dir, name);
  };
  return [
    await write("report.json", `${JSON.stringify(report, null, 2)}\n`),
    await write("report.csv", renderCsv(report)),
    await write("report.md", renderMarkdown(report)),
    await write("report.html", renderPage(report, dir)),
  ];
}
