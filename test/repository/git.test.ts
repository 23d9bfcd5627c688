import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { NEW_REPOSITORY, runOf, sh, shell } from "../changes/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { shellIn, workspaceAt } from "../support/workspace.ts";

sampleThisFile();

const home = () =>
  folderWith({
    ".gitconfig": '[user]\nname = "Ada \\"A\\" L"\nemail = ada@example.com\n[credential]\nhelper = hunter2\n',
    ".config/git/ignore": "*.swp\n",
  });

function repository() {
  const top = folderWith({ "app/a": "a\n", "lib/b": "b\n", ".gitignore": ".env\n", ".env": "hunter2\n" });
  sh(
    top,
    `${NEW_REPOSITORY}; git config commit.gpgsign true; git remote add origin https://u:hunter2@example.com/r
     printf '#!/bin/sh\\nexit 1\\n' > .git/hooks/pre-commit; chmod +x .git/hooks/pre-commit`,
  );
  return top;
}

const inSandbox = (root, command) =>
  shellIn(workspaceAt(root, { stateDir: folderWith() }), { env: { HOME: home() } }).run(command, { timeoutMs: 60_000 });

const COMMIT = "touch new new.swp; git add -A && git commit -qm Mine && git show --format=%an --name-status";

function linked(top) {
  const root = join(folderWith(), "linked");
  sh(top, `git worktree add -q ${root}`);
  return root;
}

test.each([
  ["a sub-folder", (top) => join(top, "app"), "app/new"],
  ["a linked worktree", linked, "new"],
  ["the top", (top) => top, "new"],
])("in %s, git commits as the user, with their ignore list and without hooks", async (_, place, added) => {
  expect((await inSandbox(place(repository()), COMMIT)).output).toBe(`Ada "A" L\n\nA\t${added}\n`);
});

test.each([
  ["a sub-folder", (top) => join(top, "app")],
  ["a linked worktree", linked],
])("from %s, the rest of the repository shows no key and takes no hook or edit", async (_, place) => {
  const top = repository();
  const { output } = await inSandbox(
    place(top),
    `git config --list; cat ${top}/.env ${top}/.git/config; touch ${top}/.git/hooks/post-merge ${top}/lib/c; git log --format=%s`,
  );
  expect(output).toContain("first");
  expect(output).not.toContain("hunter2");
  expect([".git/hooks/post-merge", "lib/c"].filter((path) => existsSync(join(top, path)))).toEqual([]);
});

test("in a sub-folder, a stash that would stop half way at the user's other edits is refused", async () => {
  const top = repository();
  sh(top, "echo mine >> lib/b");
  expect((await inSandbox(join(top, "app"), "echo x >> a; git stash")).output).toContain("git stash was refused");
});

test("a repository that does not know the workspace stays closed", async () => {
  const top = repository();
  sh(top, "mkdir untracked");
  for (const root of [join(top, "untracked"), folderWith({ ".git": `gitdir: ${top}/.git\n` })])
    expect((await inSandbox(root, "git log")).output).toContain("not a git repository");
});

test("a worker's commits, switches and stashes are reported", async () => {
  const run = await runOf({ a: "a\n" }, [
    shell("git switch -qc side; git commit -q --allow-empty -m Saved; echo b > a; git stash -q"),
  ]);
  sh(run.root, NEW_REPOSITORY);
  const { stderr } = await run.run([], { env: { HOME: home() } });
  expect(stderr).toMatch(
    /Subtask "a" used git: checkout: moving from main to side .*commit: Saved .*stash: WIP on side/,
  );
  expect(run.read(".milepost/records/final_report.md")).toContain("commit: Saved");
});
