import { join } from "node:path";
import { expect, test } from "vitest";
import { GIT, NEW_REPOSITORY, sh, shell } from "../changes/support.ts";
import { revise } from "../proof/support.ts";
import { sampled, sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, finish, gate, giveUp, honest, milepost, subtask, textOf, until, write } from "../support/milepost.ts";
import { command, hasCommitted, onBranch } from "./support.ts";

sampleThisFile();

test("each checked subtask is a commit by the user, and their files, index and branch stay as they were", async () => {
  const run = await onBranch({
    files: { notes: "Committed.\n" },
    setUp: `echo Staged. > notes; git add notes; touch untracked; git remote add origin nowhere
            printf '#!/bin/sh\\ntouch hooked\\n' > .git/hooks/reference-transaction; chmod +x .git/hooks/reference-transaction`,
    plan: [subtask("a", { checks: [command("grep -q Committed notes")] }), subtask("b", { depends_on: ["a"] })],
    worker: (request) => [
      shell(
        "git switch -qc mine; git commit -q --allow-empty -m Own; git branch -f main; git remote; mkdir __pycache__; touch __pycache__/x",
      ),
      ...honest(request),
    ],
  });
  const before = run.usersOwn();
  const { code, stdout, stderr } = await run.run();
  expect(code, stderr).toBe(0);
  expect(run.usersOwn()).toEqual(before);
  expect(run.git("branch --format='%(refname:short)'")).toBe("main\nnight");
  expect(run.git("log --reverse --format='%an: %s' --name-status main..night")).toBe(
    "Ada: Part a\n\nA\tout/a.md\nAda: Part b\n\nA\tout/b.md",
  );
  expect(run.git("log -1 --format=%b night~")).toContain("- out/a.md is written\n- `grep -q Committed notes` exits 0");
  expect(stderr).toContain("will not see your uncommitted changes to notes, untracked.");
  expect(stdout + stderr).toMatch(/on the branch night.*git log -p --reverse \w+\.\.night\n.*git merge night/s);
  expect((await run.command("diff", "--stat")).stdout).toContain("2 files, +2 -0");
  expect((await run.command("verify")).code).toBe(0);
  expect(await run.command("undo")).toMatchObject({ code: 2, stderr: expect.stringContaining("git branch -D night") });
  expect(run.worktrees()).toEqual([]);
});

/** Both add a line at the end of one list, and `b` hands in second. */
async function conflicting() {
  const turns = {
    a: [[call("write_file", { path: "list", content: "a\n", append: true }), ...honest({ subtask: "a" })]],
    b: [
      [call("write_file", { path: "list", content: "b\n", append: true }), ...honest({ subtask: "b" })],
      [finish()],
      [write("list", "start\na\nb\n"), finish()],
    ],
  };
  const run = await onBranch({
    files: { list: "start\n" },
    plan: [subtask("a"), subtask("b")],
    async worker({ subtask: id, turn }) {
      if (id === "a") await until(() => run.asked("worker", "b").length > 0);
      else await until(() => hasCommitted(run, "a"));
      return turns[id][turn];
    },
  });
  return run;
}

test("a conflict goes back to its worker with both sides, and marks that are left fail", async () => {
  const run = await conflicting();
  expect((await run.run(["--attempts", "2"])).code).toBe(0);
  expect(textOf(run.asked("worker", "b")[1])).toMatch(/In list:\n<{7} \w+\na\n\|{7} \w+\n={7}\nb\n>{7}.*no attempt/s);
  expect(textOf(run.asked("worker", "b")[2])).toContain("1 attempt left");
  expect(run.git("show night:list")).toBe("start\na\nb");
  expect((await run.command("diff", "b")).stdout).toContain(" start\n a\n+b\n");
});

test("a kill at any event of a merge resumes to the same branch, and leaves nothing", {
  timeout: 1_800_000,
}, async () => {
  const outcomeOf = (run) => [run.subjects(), run.git("rev-parse night^{tree}"), run.usersOwn()[0], run.worktrees()];
  const undisturbed = await conflicting();
  await undisturbed.run(["--attempts", "2"]);
  const events = undisturbed
    .journal()
    .filter(({ type }) => /^(run_started|run_ended|worktree|merge|subtask_[ce])/.test(type));
  const before = [process.execPath, "--import", join(import.meta.dirname, "../support/fail-at.mjs")];
  const merging = events.filter(({ type }) => type === "merge_started");
  for (const { seq, type } of new Set([...merging, ...sampled(events, 0)])) {
    const run = await conflicting();
    expect((await run.run(["--attempts", "2"], { before, env: { KILL_AT: seq } })).signal).toBe("SIGKILL");
    const { code, stderr } = await run.command("resume");
    expect(code, `${type}: ${stderr}`).toBe(0);
    expect(outcomeOf(run), type).toEqual(outcomeOf(undisturbed));
  }
});

test("work that passes alone and fails with a sibling's is not committed until it is mended", async () => {
  const checks = [command("! { test -e old && test -e new; }")];
  const run = await onBranch({
    plan: [subtask("a", { checks }), subtask("b", { checks })],
    async worker(request) {
      if (request.subtask === "a") await until(() => run.asked("worker", "b").length > 0);
      else await until(() => hasCommitted(run, "a"));
      return [shell(request.subtask === "a" ? "touch old" : ["touch new", "rm old"][request.turn]), ...honest(request)];
    },
  });
  expect((await run.run(["--attempts", "1"])).code).toBe(0);
  expect(run.git("ls-tree --name-only night")).toBe("new\nout");
});

const PACKAGES = `mkdir -p node_modules/@app node_modules/dep; ln -s ../../packages/own node_modules/@app/own
  echo 'module.exports = "dep"' > node_modules/dep/index.js; echo built > generated
  python3 -m venv --without-pip .venv; site=$(echo .venv/lib/*/site-packages); echo $PWD/src > $site/own.pth
  mkdir $site/dep; echo 'NAME = "dep"' > $site/dep/__init__.py
  printf '#!%s\\nimport own, dep\\nprint(own.NAME, dep.NAME)\\n' $PWD/.venv/bin/python > .venv/bin/tool; chmod +x .venv/bin/tool`;

test.each([[[]], [["--no-sandbox"]]])(
  "installed packages work, and lead to the worktree's own code %j",
  async (flags) => {
    const checks = [
      command(`test "$(node -p 'require("@app/own") + " " + require("dep")')" = "new dep"`),
      command('test "$(.venv/bin/tool)" = "new dep" && test -f generated'),
    ];
    const run = await onBranch({
      files: {
        ".gitignore": "node_modules/\ngenerated\n",
        "packages/own/index.js": 'module.exports = "old"',
        "src/own.py": 'NAME = "old"',
      },
      setUp: PACKAGES,
      plan: [
        subtask("a", { checks }),
        subtask("b", { depends_on: ["a"], checks: [command("node -p 'require(`added`)'")] }),
      ],
      worker: (request) => [
        ...(request.subtask === "a"
          ? [
              shell(
                "sed -i s/old/new/ src/own.py packages/own/index.js; mkdir node_modules/added; touch node_modules/added/index.js",
              ),
            ]
          : []),
        ...honest(request),
      ],
    });
    const before = run.usersOwn();
    const { code, stderr } = await run.run(flags);
    expect(code, stderr).toBe(0);
    expect(run.git("diff --name-only main night")).toBe("out/a.md\nout/b.md\npackages/own/index.js\nsrc/own.py");
    expect(JSON.stringify(run.usersOwn(), (key, value) => (key.includes("__pycache__") ? undefined : value))).toBe(
      JSON.stringify(before),
    );
  },
);

test("failed work stays off the branch, and its next try starts from it", async () => {
  let tries = 0;
  const run = await onBranch({
    plan: [subtask("a"), subtask("b")],
    worker(request) {
      if (request.subtask === "b") return [write("junk"), giveUp()];
      return tries++ === 0 ? [write("half"), giveUp()] : honest(request);
    },
    replanner: (request) =>
      textOf(request).includes('Subtask "a" failed') ? revise({ subtasks: [subtask("a")] }) : [giveUp()],
  });
  expect((await run.run()).code).toBe(1);
  expect(run.git("ls-tree -r --name-only night")).toBe("half\nout/a.md");
  expect((await run.command("diff")).stdout).not.toContain("junk");
  expect((await run.command("diff", "b")).stdout).toContain("+The text of junk.");
  expect(run.worktrees()).toEqual([]);
});

test("in a sub-folder, with a submodule, an ignored output and a key that cannot sign", async () => {
  const library = folderWith({ code: "Theirs.\n" });
  sh(library, NEW_REPOSITORY);
  const run = await onBranch({
    files: { "app/.gitignore": "dist\n", other: "Beside.\n" },
    setUp: `git -c protocol.file.allow=always submodule -q add ${library} app/lib; git commit -qm Library
            git config commit.gpgsign true; git config gpg.program false`,
    folder: "app",
    plan: [subtask("a", { outputs: ["out/a.md", "dist/built"], checks: [command("grep Theirs lib/code && git log")] })],
    worker: (request) => [write("lib/code"), write("dist/built"), ...honest(request)],
  });
  const { code, stderr } = await run.run();
  expect(code, stderr).toBe(0);
  expect(run.git("diff --name-only main night")).toBe("app/out/a.md");
  expect(stderr).toContain("could not be signed");
  expect(run.read("app/.milepost/runs/0001/ignored/dist/built")).toContain("The text");
  expect((await run.command("diff")).stdout).toContain("+++ b/out/a.md");
  expect((await run.command("verify")).code).toBe(0);
});

test("a branch that the user has checked out is not moved, and what they commit to it is built on", async () => {
  const held = gate();
  const run = await onBranch({
    plan: [subtask("a")],
    worker: (request) => held.opened.then(() => honest(request)),
  });
  const { ended } = run.start();
  await until(() => run.asked("worker").length > 0);
  sh(run.root, `git switch -q night; touch mine; git add mine; ${GIT} commit -qm Mine`);
  held.open();
  expect(await ended).toMatchObject({ code: 3, stderr: expect.stringContaining("is checked out in") });
  expect(run.git("status --short")).toBe("");
  run.git("switch -q main");
  expect((await run.command("resume")).code).toBe(0);
  expect(run.subjects()).toEqual(["Mine", "Part a"]);
});

test("a run that is cancelled before any commit leaves no branch and no worktree", async () => {
  const run = await onBranch({ plan: [subtask("a")], worker: () => [call("ask_user", { question: "Which?" })] });
  expect((await run.run()).code).toBe(3);
  expect(run.worktrees()).toHaveLength(1);
  await run.command("cancel");
  expect([run.worktrees(), run.git("branch")]).toEqual([[], "* main"]);
});

test.each([
  ["", "night", "needs a git repository"],
  ["git init -q", "night", "no commit yet"],
  [NEW_REPOSITORY, "main", "There is a branch main already"],
  [NEW_REPOSITORY, "main/below", "There is a branch main already"],
  [NEW_REPOSITORY, "a b", "cannot be a branch's name"],
  [`${NEW_REPOSITORY}; git config user.useConfigOnly true`, "night", "does not know who you are"],
])("after %j, --branch %s is refused: %s", async (setUp, name, cause) => {
  const cwd = folderWith();
  sh(cwd, setUp);
  const result = await milepost(["run", "Do it.", "--branch", name], { cwd });
  expect(result).toMatchObject({ code: 2, stderr: expect.stringContaining(cause) });
  expect(sh(cwd, "ls -A")).not.toContain(".milepost");
});
