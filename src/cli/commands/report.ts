import { readFile } from "node:fs/promises";
import { extname, resolve } from "node:path";
import type { Command } from "commander";
import { Refusal, UsageError } from "../../errors.ts";
import { currentReport, readLatestRun, refuseUnsignedDone } from "../../runs/index.ts";
import { entryAt, isFile, replaceFile } from "../../system/files.ts";
import { isWithin, realPath } from "../../workspace/paths.ts";
import { withPlace } from "../flags.ts";
import { print, say } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";
import { shortPath } from "../whereabouts.ts";

type ReportFlags = Flags & { to?: string; template?: string; force?: boolean };

async function writeReport(flags: ReportFlags): Promise<void> {
  const { to, template, force } = flags;
  const { place } = await loadSettings(flags, process.env);
  const run = readLatestRun(place);
  refuseUnsignedDone(run);
  const { records, live } = run;
  const { path: from, text } = currentReport(run);
  if (live) say("The run is still going, so this is the report so far.");
  if (to === undefined) return print(text.trimEnd());
  if (!/^\.(docx|pdf|html?)$/i.test(extname(to))) throw new UsageError(`--to ${to} must end in .docx, .pdf or .html.`);
  if (entryAt(to) && !(force && isFile(to)))
    throw new UsageError(`${to} exists. Name another file${isFile(to) ? ", or add --force to replace it" : ""}.`);

  // The report is a model's work, so the files that it names are taken only from the workspace.
  const read = async (path: string) => {
    if (path === from) return Buffer.from(text);
    const root = realPath(place.workspace);
    const inside = [records, root]
      .map((folder) => realPath(resolve(folder, path)))
      .filter((each) => isWithin(root, each));
    const found = (path === template ? [path] : inside).find(isFile);
    if (!found) throw new Refusal(`${path} is not a file${path === template ? "" : " in the workspace"}.`);
    return readFile(found);
  };
  const { render } = await import("../../render/render.ts");
  const { bytes, remarks } = await render({ from, to, template, read, lenient: true });
  replaceFile(realPath(resolve(to)), bytes);
  for (const remark of remarks) say(remark);
  print(`Wrote ${shortPath(resolve(to))}`);
}

export function addReportCommand(program: Command): void {
  withPlace(program.command("report").description("print the latest run's report, or make a document of it"))
    .option("--to <file>", "write it as .docx, .pdf or .html")
    .option("--template <file>", "a .docx whose look to take")
    .option("--force", "replace the file if it exists")
    .action(writeReport);
}
