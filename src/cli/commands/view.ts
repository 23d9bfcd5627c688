import { chmodSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { Secrets } from "../../journal/secrets.ts";
import { latestRun, listRuns, stateFolder } from "../../journal/state-folder.ts";
import { isFile } from "../../system/files.ts";
import type { Library } from "../../viewer/library.ts";
import { withPlace } from "../flags.ts";
import { print, say } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";

const DEFAULT_EXPORT = "milepost.html";

type ViewFlags = Flags & { port?: number; export?: string; control?: boolean; force?: boolean };

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError("A port is a whole number up to 65535.");
}

/** In place, so that a link or `/dev/stdout` is written through. */
function writePrivately(path: string, html: string): void {
  if (isFile(path)) chmodSync(path, 0o600);
  writeFileSync(path, html, { mode: 0o600 });
}

function writePage(path: string, html: string): void {
  try {
    mkdirSync(dirname(path), { recursive: true });
    writePrivately(path, html);
  } catch (error) {
    const cause = codeOf(error) === "EISDIR" ? "it is a folder" : messageOf(error);
    throw new UsageError(`Cannot write ${path}: ${cause}. Name another file after --export.`);
  }
}

/** An earlier export may be replaced, and so may an empty file, such as `mktemp` leaves. */
async function checkTarget(path: string, force: boolean): Promise<"new" | "replaced"> {
  if (!isFile(path) || statSync(path).size === 0) return "new";
  const { isExport } = await import("../../viewer/html.ts");
  if (force || isExport(readFileSync(path))) return "replaced";
  throw new UsageError(
    `${path} exists, and is not an earlier export. Name another file, or add --force to replace it.`,
  );
}

async function exportTo(path: string, library: Library, force: boolean): Promise<void> {
  // With no run there is nothing to send, and this says so.
  latestRun(library.place.folder);
  const target = await checkTarget(path, force);
  const { exportPage } = await import("../../viewer/export.ts");
  writePage(path, await exportPage(library, new Secrets(process.env)));
  print(path);
  if (target === "replaced") say("It replaces the file that was there.");
  say("It holds the conversations and files of every run in this workspace. Look it over before you send it.");
}

async function serve(library: Library, port: number | undefined, control: boolean): Promise<void> {
  const { root, folder } = library.place;
  const hasRuns = listRuns(folder).length > 0;
  if (!hasRuns && !statSync(root, { throwIfNoEntry: false })?.isDirectory())
    throw new UsageError(`There is no folder ${root}. Name the workspace with -w; to watch a new one, make it first.`);
  const { serveViewer } = await import("../../viewer/server.ts");
  print((await serveViewer(library, port, control)).url);
  say("Open that address in a browser. Ctrl-C stops the page, and leaves the run alone.");
  if (control) say("Whoever has that address can steer the run, with all that it is allowed to do.");
  if (!hasRuns) say(`There is no run in ${folder.root} yet. The page will show one as soon as it starts.`);
}

async function view({ port, export: file, control = false, force = false, ...flags }: ViewFlags): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const { openLibrary } = await import("../../viewer/library.ts");
  const library = openLibrary(place.workspace, stateFolder(place.workspace, place.stateDir));
  await (file === undefined ? serve(library, port, control) : exportTo(resolve(file), library, force));
}

export function addViewCommand(program: Command): void {
  const exporting = new Option("--export [file]", "write one HTML file instead").preset(DEFAULT_EXPORT);
  withPlace(program.command("view").description("watch the runs in a browser, or export them as a page"))
    .option("--port <number>", "the port on 127.0.0.1 (default: any free one)", parsePort)
    .option("--control", "let the page answer, steer, pause and cancel")
    .addOption(exporting.conflicts(["port", "control"]))
    .option("--force", "let --export replace a file that is not an earlier export")
    .action(view);
}
