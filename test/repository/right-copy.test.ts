/** A check on a branch must not pass, or fail, on the user's own files. */
import { expect, test } from "vitest";
import { shell } from "../changes/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, honest, subtask, textOf, write } from "../support/milepost.ts";
import { command, onBranch } from "./support.ts";

sampleThisFile();

const editable = (venv) =>
  `python3 -m venv --without-pip ${venv}; echo $PWD/src > $(echo ${venv}/lib/*/site-packages)/own.pth`;
const IS_NEW = "import own; assert own.NAME == 1";

test.each([
  ["on PATH", (venv) => ({ path: `${venv}/bin`, check: `python3 -c '${IS_NEW}'` })],
  [
    "behind a shim",
    (venv) => ({
      setUp: `mkdir -p ${venv}/deep/shims; printf '#!/bin/sh\\nexec ${venv}/bin/python3 "$@"' > ${venv}/deep/shims/python3; chmod +x ${venv}/deep/shims/*`,
      path: `${venv}/deep/shims`,
      check: `python3 -c '${IS_NEW}'`,
    }),
  ],
  [
    "that .venv links to",
    (venv) => ({
      setUp: `ln -s ${venv} .venv; printf '#!${venv}/bin/python\\n${IS_NEW}' > .venv/bin/tool; chmod +x .venv/bin/tool`,
      check: ".venv/bin/tool",
    }),
  ],
])("an editable install in a Python outside the project, %s, leads to the worktree", async (_, kind) => {
  const venv = folderWith();
  const { setUp = "", path = "/nowhere", check } = { ...kind(venv) } as Record<string, string>;
  const run = await onBranch({
    files: { "src/own.py": 'NAME = "old"' },
    setUp: `${editable(venv)}; ${setUp}`,
    env: { PATH: `${path}:${process.env.PATH}` },
    plan: [subtask("a", { checks: [command(check)] })],
    worker: (request) => [write("src/own.py", "NAME = 1\n"), ...honest(request)],
  });
  const { code, stderr } = await run.run(["--no-sandbox", "--attempts", "1"]);
  expect(code, stderr).toBe(0);
});

test.each([[[]], [["--no-sandbox"]]])(
  "a package that needs one of the project's own gets the worktree's %j",
  async (flags) => {
    const passingOn = (name, field, needed) => ({
      [`node_modules/${name}/package.json`]: JSON.stringify({ [field]: { [needed]: "*" } }),
      [`node_modules/${name}/index.js`]: `module.exports = require("${needed}")`,
    });
    const run = await onBranch({
      files: {
        ".gitignore": "node_modules\n",
        "packages/own/index.js": 'module.exports = "old"',
        ...passingOn("@their/plugin", "peerDependencies", "own"),
        ...passingOn("preset", "dependencies", "@their/plugin"),
      },
      setUp: "ln -s ../packages/own node_modules/own",
      plan: [subtask("a", { checks: [command(`node -p 'require("preset")' | grep new`)] })],
      worker: (request) => [shell("sed -i s/old/new/ packages/own/index.js"), ...honest(request)],
    });
    const { code, stderr } = await run.run([...flags, "--attempts", "1"]);
    expect(code, stderr).toBe(0);
  },
);

test("a check that names the user's folder is refused, and a variable that does leads to the worktree", async () => {
  const run = await onBranch({
    planner: ({ turn }) => [
      call("submit_plan", {
        subtasks: [subtask("a", { checks: [command(turn === 0 ? `cd ${run.root} && true` : "test -f $OUT/a.md")] })],
      }),
    ],
  });
  const refusal = "where the work on a branch does not show";
  expect(await run.run(["--check", `ls '${run.root}/out'`])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(refusal),
  });
  expect((await run.run(["--env", `OUT=${run.root}/out`])).code).toBe(0);
  expect(textOf(run.asked("planner")[1])).toContain(refusal);
});

test("commands do not see the user's files, though a folder above them may be read", async () => {
  const run = await onBranch({
    files: { "app/notes": "Theirs.\n" },
    plan: [subtask("a")],
    worker: (request) => [shell(`cat ${run.root}/app/notes || echo unseen > seen`), ...honest(request)],
  });
  expect((await run.run(["--allow-read", `${run.root}/..`])).code).toBe(0);
  expect(run.git("show night:seen")).toBe("unseen");
});

test("a test that the run has weakened is a doubt, as it is without a branch", async () => {
  const run = await onBranch({
    files: { "tests/check.sh": "test -f feature\n" },
    plan: [subtask("a")],
    worker: (request) => [write("tests/check.sh", "true\n"), ...honest(request)],
  });
  const { code, stdout } = await run.run(["--check", "sh tests/check.sh"]);
  expect(code).toBe(1);
  expect(stdout).toContain("passes only with the run's own changes to tests/check.sh");
});
