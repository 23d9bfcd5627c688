import { expect, test } from "vitest";
import { shell } from "../changes/support.ts";
import { revise } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { finish, giveUp, honest, subtask, textOf, until, write } from "../support/milepost.ts";
import { command, hasCommitted, onBranch } from "./support.ts";

sampleThisFile();

/** `a` and `b` start from the same commit, and `b` goes on once `a` is on the branch. */
async function sideBySide({ a, b, ...more }) {
  const run = await onBranch({
    plan: [subtask("a"), subtask("b")],
    ...more,
    async worker(request) {
      await until(() => (request.subtask === "a" ? run.asked("worker", "b").length > 0 : hasCommitted(run, "a")));
      return request.subtask === "a" ? [shell(a), ...honest(request)] : b(request);
    },
  });
  return run;
}

test("a sibling's older copy of a build or a package does not replace a newer one", async () => {
  const isNew = "grep new dist/app && grep new node_modules/dep/index.js";
  const run = await sideBySide({
    files: { ".gitignore": "dist\nnode_modules\n", "dist/app": "old", "node_modules/dep/index.js": "old" },
    a: "echo new > dist/app; rm node_modules/dep; mkdir node_modules/dep; echo new > node_modules/dep/index.js",
    b: honest,
    plan: [subtask("a"), subtask("b"), subtask("c", { depends_on: ["a", "b"], checks: [command(isNew)] })],
  });
  const { code, stderr } = await run.run(["--no-audit"]);
  expect(code, stderr).toBe(0);
  expect(run.read("dist/app") + run.read("node_modules/dep/index.js")).toBe("oldold");
});

test("marks that a failed try has left are not committed by the next", async () => {
  const replies = [
    [write("list", "b\n"), ...honest({ subtask: "b" })],
    [giveUp()],
    honest({ subtask: "b" }),
    [write("list", "a\nb\n"), finish()],
  ];
  const run = await sideBySide({
    files: { list: "start\n" },
    a: "echo a > list",
    b: () => replies.shift(),
    replanner: () => revise({ subtasks: [subtask("b")] }),
  });
  expect((await run.run()).code).toBe(0);
  expect(run.git("show night:list")).toBe("a\nb");
});

test("where a conflict leaves no marks, the worker is told how to get each side", async () => {
  const run = await sideBySide({
    files: { picture: "\0start" },
    a: "printf '\\0a' > picture",
    b(request) {
      if (request.turn === 0) return [shell("printf '\\0b' > picture"), ...honest(request)];
      const [others, own] = textOf(request)
        .match(/git show \w+:\.\/PATH/g)
        .map((text) => text.replace("PATH", "picture"));
      return [shell(`{ ${others}; ${own}; } > picture`), finish()];
    },
  });
  expect((await run.run()).code).toBe(0);
  expect(textOf(run.asked("worker", "b")[1])).toContain("There are no marks in picture");
  expect(run.git("show night:picture")).toBe("\0a\0b");
});

const ignoring = (made, check) =>
  onBranch({
    files: { ".gitignore": "build/\n*.log\n" },
    plan: [subtask("a", { checks: [command(check)] })],
    worker: (request) => [shell(made), ...honest(request)],
  });

test("a check that needs a file which git ignores is a doubt, and the file is kept", async () => {
  const run = await ignoring("mkdir -p src/build; echo 'exit 0' > src/build/tool.sh", "sh src/*/tool.sh");
  const { code, stdout } = await run.run();
  expect(code).toBe(1);
  expect(stdout).toContain("passes only with src/build/tool.sh, which git ignores and the branch lacks");
  expect(run.read(".milepost/runs/0001/ignored/src/build/tool.sh")).toBe("exit 0\n");
});

test("what no check needs is no doubt, and is not kept if it holds a value of --env", async () => {
  const run = await ignoring("echo $REGION > server.log", "test -f out/a.md");
  expect((await run.run(["--env", "REGION=north-of-here"])).code).toBe(0);
  expect(run.has(".milepost/runs/0001/ignored/server.log")).toBe(false);
});
