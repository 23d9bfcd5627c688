import { chmodSync, mkdirSync, writeFileSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { codeOf, messageOf, UsageError } from "../../errors.ts";
import { Secrets } from "../../journal/secrets.ts";
import { latestRun, stateFolder } from "../../journal/state-folder.ts";
import { isFile } from "../../system/files.ts";
import { withPlace } from "../flags.ts";
import { print, say } from "../print.ts";
import { type Flags, loadSettings } from "../settings/load.ts";

const DEFAULT_EXPORT = "milepost.html";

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

async function view({ port, export: file, ...flags }: Flags & { port?: number; export?: string }): Promise<void> {
  const { place } = await loadSettings(flags, process.env);
  const folder = stateFolder(place.workspace, place.stateDir);
  const { openLibrary } = await import("../../viewer/library.ts");
  const library = openLibrary(place.workspace, folder);
  if (file === undefined) {
    const { serveViewer } = await import("../../viewer/server.ts");
    print((await serveViewer(library, port)).url);
    say("Open that address in a browser. Ctrl-C stops the page, and leaves the run alone.");
    return;
  }
  // With no run there is nothing to send, and this says so.
  latestRun(folder);
  const { exportPage } = await import("../../viewer/export.ts");
  writePage(resolve(file), await exportPage(library, new Secrets(process.env)));
  print(resolve(file));
  say("It holds the conversations and files of every run in this workspace. Look it over before you send it.");
}

export function addViewCommand(program: Command): void {
  withPlace(program.command("view").description("watch the runs in a browser, or export them as a page"))
    .option("--port <number>", "the port on 127.0.0.1 (default: any free one)", parsePort)
    .addOption(new Option("--export [file]", "write one HTML file instead").preset(DEFAULT_EXPORT).conflicts("port"))
    .action(view);
}
