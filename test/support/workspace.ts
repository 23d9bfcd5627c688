import { join } from "node:path";
import { replaceFile } from "../../src/system/files.ts";
import { openShell } from "../../src/workspace/shell.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { folderWith } from "./folders.ts";

/** A workspace with Milepost's usual records reserved. */
export function workspaceAt(root, options = {}) {
  const stateDir = options.stateDir ?? join(root, ".milepost");
  const reserved = [...["subtasks", "progress.md", "final_report.md"].map((name) => join(root, name)), stateDir];
  return openWorkspace({ root, reserved, stateDir, allowRead: [], allowWrite: [], ...options });
}

export function workspaceWith(files = {}, options = {}) {
  return workspaceAt(folderWith(files), options);
}

/** A sandboxed shell whose user has an empty home folder. */
export function shellIn(workspace, options = {}) {
  const env = { PATH: "/usr/bin:/bin", HOME: folderWith(), ...options.env };
  const homeDir = join(workspace.stateDir, "home");
  return openShell({ workspace, homeDir, allowNet: false, sandbox: true, ...options, env });
}

/** What a tool is called with. `reads` collects what it noted as read. */
export function toolContext(workspace, overrides = {}) {
  const reads = [];
  return {
    workspace,
    callId: "call-1",
    signal: new AbortController().signal,
    maxOutputChars: 4000,
    seesImages: false,
    writeFile: (path, bytes) => replaceFile(path.absolute, bytes),
    runCommand: (command) => shellIn(workspace).run(command, { timeoutMs: 60_000 }),
    runWatched: async (command) => ({
      ...(await shellIn(workspace).run(command, { timeoutMs: 60_000 })),
      effects: { changed: [], unsure: [] },
    }),
    noteRead: (...read) => reads.push(read),
    reads,
    ...overrides,
  };
}
