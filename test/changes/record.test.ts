import fs from "node:fs";
import { dirname, join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { bytesBeforeRun } from "../../src/changes/earlier.ts";
import { Inventory } from "../../src/changes/inventory.ts";
import { defineTool, run, scriptedModel } from "../../src/index.ts";
import { howChanged } from "../../src/journal/changes.ts";
import { loadState } from "../../src/journal/journal.ts";
import { openVersions } from "../../src/workspace/versions.ts";
import { folderWith } from "../support/folders.ts";
import { call, honest, subtask, write } from "../support/milepost.ts";
import { SEEDED } from "../support/plans.ts";
import { workspaceAt, workspaceWith } from "../support/workspace.ts";
import { sh, shell } from "./support.ts";

test("the record has each change with its subtask and earlier bytes, from a tool, a command or a program's tool", async () => {
  const root = folderWith({ tool: "1", command: "2", custom: "3", user: "4" });
  sh(root, "truncate -s 51M large");
  const custom = defineTool({ name: "custom", description: "Writes.", run: () => fs.rmSync(join(root, "custom")) });
  const model = scriptedModel((request) => {
    if (request.subtask === "a") return [write("tool"), shell("echo x | tee command large"), ...honest(request)];
    fs.writeFileSync(join(root, "user"), "5");
    return [call("custom"), ...honest(request)];
  });
  const plan = { subtasks: [subtask("a"), subtask("b", { depends_on: ["a"] })] };
  await run({ workspace: root, goal: "Go.", plan, model, tools: [custom], audit: false });

  const state = loadState(join(root, ".milepost/runs/0001/journal.jsonl"));
  const source = { state, workspace: workspaceAt(root), versions: openVersions(join(root, ".milepost/versions")) };
  const rows = [];
  for (const [path, record] of state.changes) {
    const { was, bytes } = await bytesBeforeRun(source, path);
    rows.push(`${path} ${howChanged(record)} by ${record.subtasks}, was ${bytes ?? was}`);
  }
  expect(rows.sort()).toEqual([
    "command changed by a, was 2",
    "custom deleted by b, was 3",
    "large changed by a, was not kept",
    "out/a.md created by a, was absent",
    "out/b.md created by b, was absent",
    "tool changed by a, was 1",
  ]);
});

test("in a large workspace, looking only where the kernel points finds all that looking everywhere does", async () => {
  const workspace = workspaceWith(Object.fromEntries(Array.from({ length: 210 }, (_, n) => [`many/${n}`, ""])));
  const versions = openVersions(join(workspace.stateDir, "versions"));
  const inventory = new Inventory(workspace, join(workspace.stateDir, "inventory"), versions);
  const at = (path) => join(workspace.root, path);
  let count = 0;
  const EDITS = {
    write: (path) => fs.mkdirSync(dirname(at(path)), { recursive: true }) + fs.writeFileSync(at(path), `${count++}`),
    folder: (path) => fs.mkdirSync(at(path), { recursive: true }),
    remove: (path) => fs.rmSync(at(path), { recursive: true }),
    move: (path, other) => fs.renameSync(at(path), at(other)),
    link: (path, other) => fs.symlinkSync(at(other), at(path)),
    chmod: (path) => fs.chmodSync(at(path), fs.statSync(at(path)).mode ^ 0o010),
  };
  const path = fc.array(fc.constantFrom("a", "b"), { minLength: 1, maxLength: 3 }).map((parts) => parts.join("/"));
  const edit = fc.tuple(fc.constantFrom("write", "move", ...Object.keys(EDITS)), path, path);
  inventory.look();
  let found = 0;

  // The edits build on each other, so there is nothing to shrink.
  for (const edits of fc.sample(fc.array(edit, { minLength: 1, maxLength: 6 }), { ...SEEDED, numRuns: 150 })) {
    for (const [how, ...paths] of edits) {
      try {
        EDITS[how](...paths);
      } catch {
        // The edit does not fit what is there.
      }
    }
    await inventory.settle();
    found += inventory.look().length;
    expect(inventory.look(true), JSON.stringify(edits)).toEqual([]);
  }
  inventory.close();
  expect(found).toBeGreaterThan(100);
});
