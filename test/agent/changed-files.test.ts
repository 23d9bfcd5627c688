import { execFileSync } from "node:child_process";
import { expect, test } from "vitest";
import { Tree } from "../../src/workspace/tree.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { bench, call, finish, subtask, until, write } from "../support/milepost.ts";
import { workspaceWith } from "../support/workspace.ts";

sampleThisFile();

const shell = (command) => call("shell", { command });
const resultsOf = (run, id = "a") =>
  run
    .journal()
    .filter(({ type, conversation }) => type === "call_finished" && conversation.includes(`/${id}`))
    .map(({ result }) => result);

async function resultOf(command, { files = {}, git = false, flags = [] } = {}) {
  const run = await bench({ files, plan: [subtask("a")], worker: () => [shell(command), write("out/a.md"), finish()] });
  if (git) execFileSync("git", ["init", "-q"], { cwd: run.root });
  expect((await run.run(flags)).code).toBe(0);
  return resultsOf(run)[0];
}

test.for([false, true])("a result names what was created, changed and deleted (in git: %s)", async (git) => {
  const files = { "same.txt": "1", "edit.txt": "1", "old/gone.txt": "1" };
  const result = await resultOf("echo hi; printf 2 > edit.txt; rm -r old; mkdir new; touch new/x", { files, git });
  expect(result.output).toBe("hi\n[Files: created new/x; changed edit.txt; deleted old/gone.txt.]");
  expect(result.changed).toEqual([
    { path: "edit.txt", how: "changed" },
    { path: "new/x", how: "created" },
    { path: "old/gone.txt", how: "deleted" },
  ]);
});

test("records and the folders that tools make are not credited to a command", async () => {
  const command = "mkdir node_modules; touch node_modules/x; echo x >> progress.md; exit 2";
  expect(await resultOf(command, { flags: ["--no-sandbox"] })).toEqual({
    output: "[Exit code 2.]\n[Files: none changed.]",
    failed: true,
  });
});

test("many files are counted, and the line outlasts the cutting of long output", async () => {
  const { output, changed } = await resultOf("seq 30000; touch f{100..249}");
  expect(output).toMatch(/characters left out.*\n30000\n\[Files: created f100, .*f107 and 142 more\.\]$/s);
  expect(changed).toHaveLength(100);
});

test("what a parallel worker writes is not credited to a command", async () => {
  const run = await bench({
    plan: [subtask("a"), subtask("b")],
    async worker({ subtask: id }) {
      if (id === "a")
        return [shell("touch began; until [ -e last ]; do sleep 0.02; done; echo A. > out/a.md"), finish()];
      await until(() => run.has("began"));
      return [write("side.md"), shell("mkdir -p out; echo B. > out/b.md; touch last"), finish()];
    },
  });
  expect((await run.run(["--parallel", "2"])).code).toBe(0);
  const [{ output, changed }] = resultsOf(run);
  expect(changed).toEqual([
    { path: "began", how: "created" },
    { path: "out/a.md", how: "created" },
  ]);
  expect(output).toContain("cannot tell whether this command or another worker changed last.]");
});

test("a repeated command is stopped though it leaves a new file each time", async () => {
  const run = await bench({ plan: [subtask("a")], worker: () => [shell("mktemp -p . > /dev/null")] });
  expect((await run.run()).code).toBe(1);
  expect(run.read("progress.md") + run.read("final_report.md")).toContain("repeated the same calls 8 times");
});

test("past the limit, small folders are still looked into, and the large one is known to be closed", () => {
  const data = Object.fromEntries(Array.from({ length: 30 }, (_, n) => [`data/${n}.txt`, ""]));
  const tree = new Tree(workspaceWith({ ...data, "src/a.txt": "" }), undefined, 20);
  tree.scan();
  expect([...tree.stamps].map(([path, { closed }]) => [path, closed]).sort()).toEqual([
    [".", undefined],
    ["data", "too many files"],
    ["src", undefined],
    ["src/a.txt", undefined],
  ]);
});
