import { posix } from "node:path";
import { messageOf } from "../../errors.ts";
import { RECORD_MARK } from "../../records/markdown.ts";
import { renderReport } from "../../records/report-record.ts";
import type { ReportSource } from "../../records/report-source.ts";
import { percentDecoded } from "../../text/escapes.ts";
import { type FileBrief, type Html, linkTo } from "../documents.ts";
import { renderMarkdown, type Surroundings } from "../markdown.ts";
import { asPicture } from "./contents.ts";

/** For all the images of one text. */
const MAX_PICTURE_CHARS = 12_000_000;

interface Shelf {
  run: string;
  files(): FileBrief[];
  load: ReportSource["load"];
}

/** For a text that lies in the workspace's folder `dir`. A writer may have meant a path from the root, so that is tried too. */
export function surroundingsOf({ run, files, load }: Shelf, dir: string): Surroundings {
  let byPath: Map<string, FileBrief> | undefined;
  let room = MAX_PICTURE_CHARS;
  function fileAt(address: string): FileBrief | undefined {
    byPath ??= new Map(files().map((file) => [file.path, file]));
    const path = URL.canParse(address) ? "" : percentDecoded(address.replace(/[#?].*/s, ""));
    return byPath.get(posix.join(dir, path)) ?? byPath.get(posix.normalize(path));
  }
  return {
    placeOf(address) {
      const file = fileAt(address);
      return file && linkTo({ run, view: "files", file: file.path });
    },
    pictureOf(address) {
      const { path = "", after, isUndone } = fileAt(address) ?? {};
      try {
        const picture = after && !isUndone && room > 0 ? asPicture(load(after), path) : undefined;
        room -= picture?.length ?? 0;
        return picture;
      } catch {
        return undefined;
      }
    },
  };
}

/** A lost version spoils only its own section. */
export function reportBlocks(source: ReportSource, around: Surroundings): Html[] {
  const load = (hash: string) => {
    try {
      return source.load(hash);
    } catch (error) {
      return Buffer.from(messageOf(error));
    }
  };
  // The page's links lead to saved versions.
  const report = renderReport({ ...source, load, canLink: true });
  return renderMarkdown(report.slice(0, report.lastIndexOf(RECORD_MARK)), around);
}
