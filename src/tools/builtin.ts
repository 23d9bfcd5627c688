import { editFileTool } from "./edit-file.ts";
import { fetchUrlTool } from "./fetch-url.ts";
import { listFilesTool } from "./list-files.ts";
import { readFileTool } from "./read-file.ts";
import { renderTool } from "./render.ts";
import { searchFilesTool } from "./search-files.ts";
import { shellTool } from "./shell.ts";
import type { Tool } from "./tool.ts";
import { writeFileTool } from "./write-file.ts";

/** The tools that change nothing. */
export const readingTools: Tool[] = [readFileTool, listFilesTool, searchFilesTool];

/** All that a worker has for its work, always in the same order, so that prompt caches hit. */
export function workingTools({ shell, net }: { shell: boolean; net: boolean }): Tool[] {
  return [
    ...readingTools,
    writeFileTool,
    editFileTool,
    renderTool,
    ...(shell ? [shellTool] : []),
    ...(net ? [fetchUrlTool] : []),
  ];
}

/** A run's tools, besides those that end a conversation, which each role adds. */
export interface Toolbox {
  reading: Tool[];
  working: Tool[];
}
