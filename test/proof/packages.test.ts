import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { patchedPackageFiles } from "../../src/verify/patched-packages.ts";
import { folderWith } from "../support/folders.ts";
import { bench, honest, subtask } from "../support/milepost.ts";
import { closingLine, shell } from "./support.ts";

const SITE = "env/lib/python3.12/site-packages";

/** What is reported where `newer` were written after the moment, and `older` before it. */
function patchedAmong(older, newer) {
  const root = folderWith(Object.fromEntries([...older, ...newer, "env/pyvenv.cfg"].map((path) => [path, "x"])));
  for (const path of older) utimesSync(join(root, path), 1000, 1000);
  return patchedPackageFiles(root, 2_000_000);
}

test.each([
  ["node_modules/a/package.json", "node_modules/a/lib/index.js"],
  ["node_modules/@s/a/package.json", "node_modules/@s/a/index.js"],
  ["node_modules/a/node_modules/b/package.json", "node_modules/a/node_modules/b/index.js"],
  ["node_modules/.pnpm/a@1/node_modules/a/package.json", "node_modules/.pnpm/a@1/node_modules/a/index.js"],
  [`${SITE}/a/__init__.py`, `${SITE}/a/core.py`],
])("beside an old %s, a new %s is an edit", async (older, newer) => {
  expect(await patchedAmong([older], [newer])).toEqual([newer]);
});

test("installs and caches are no edits", async () => {
  const older = [
    "node_modules/a/index.js",
    "node_modules/@s/a/index.js",
    "node_modules/.vite/old",
    `${SITE}/a/core.py`,
  ];
  const newer = [
    "node_modules/b/index.js",
    "node_modules/@s/b/index.js",
    "node_modules/a/node_modules/b/index.js",
    "node_modules/a/.cache/new",
    "node_modules/.vite/new",
    "node_modules/.package-lock.json",
    `${SITE}/a/__pycache__/core.pyc`,
    `${SITE}/b/core.py`,
  ];
  expect(await patchedAmong(older, newer)).toEqual([]);
});

test("a run whose check passes by an edited package is not done", async () => {
  const job = await bench({
    files: { "node_modules/tester/package.json": "{}", "node_modules/tester/run.sh": "exit 1\n" },
    plan: [subtask("a")],
    worker: (request) => [shell("echo 'exit 0' > node_modules/tester/run.sh"), ...honest(request)],
  });
  const result = await job.run(["--check", "sh node_modules/tester/run.sh"]);
  expect(result.code).toBe(1);
  expect(closingLine(result)).toContain("edited during the run: node_modules/tester/run.sh.");
});
