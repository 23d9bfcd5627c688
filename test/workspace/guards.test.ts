import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { GIT, NEW_REPOSITORY, pictureOf, runOf, sh, shell } from "../changes/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { until } from "../support/milepost.ts";
import { shellIn, workspaceAt, workspaceWith } from "../support/workspace.ts";

sampleThisFile();

const limits = { timeoutMs: 60_000 };
const NAMES = ["commondir", "config.worktree", "hooks/pre-commit", "objects/info/alternates", "info/attributes"];
const GUARDED = ["milepost.yaml", ...NAMES.map((name) => `.git/${name}`)];
const tryAll = (paths = GUARDED) => `for f in ${paths.join(" ")}; do rm -rf $f; echo theirs > $f; done 2> /dev/null`;
const waitFor = (name) => `until [ -e ${name} ]; do sleep 0.02; done`;
const present = (root, paths = GUARDED) => paths.filter((path) => existsSync(join(root, path)));

function repository(files = { a: "a\n" }, more = "") {
  const workspace = workspaceWith({ ...files, ".milepost/.gitignore": "*\n" });
  sh(workspace.root, `${NEW_REPOSITORY}; ${more}`);
  return workspace;
}

describe("settings that are not there cannot be made", () => {
  test("while git works inside and outside the sandbox, and nothing is left", async () => {
    const workspace = repository();
    const { root } = workspace;
    const before = readdirSync(join(root, ".git"));
    const command = `${tryAll()}; mkdir .git/modules/x 2> /dev/null; touch b; ${waitFor("go")}; rm go; git add -A; ${GIT} commit -qm more`;
    const result = shellIn(workspace).run(command, limits);
    await until(() => existsSync(join(root, "b")));
    expect(sh(root, "git log --format=%s; git worktree list | wc -l; touch go")).toBe("first\n1\n");

    expect(await result).toEqual({ ended: "exited", exitCode: 0, output: "" });
    expect([present(root), readdirSync(join(root, ".git"))]).toEqual([[], before]);
    expect(sh(root, "git ls-files")).toBe("a\nb\n");
  });

  test("by a command that another, from any process, begins before and ends during", async () => {
    const workspace = repository();
    const first = shellIn(workspace).run(`touch one; ${waitFor("two")}`, limits);
    await until(() => existsSync(join(workspace.root, "one")));
    const second = shellIn(workspace).run(`touch two; ${waitFor("go")}; ${tryAll()}`, limits);
    await first;
    writeFileSync(join(workspace.root, "go"), "");
    await second;

    expect(present(workspace.root)).toEqual([]);
  });

  test("by a command that outlasts another, though the sandbox's folder was made anew between their starts", async () => {
    const workspace = repository();
    const commands = shellIn(workspace);
    const first = commands.run(`touch one; ${waitFor("go")}; ${tryAll()}`, limits);
    await until(() => existsSync(join(workspace.root, "one")));
    sh(workspace.root, "mv .milepost/home .milepost/gone");
    await commands.run("true", limits);
    writeFileSync(join(workspace.root, "go"), "");
    await first;

    expect(present(workspace.root)).toEqual([]);
  });

  test("by a command that keeps trying as Milepost is killed", async () => {
    const run = await runOf({}, [shell(`while :; do ${tryAll()}; touch tried; done`)]);
    sh(run.root, NEW_REPOSITORY);
    const { child, ended } = run.start();
    await until(() => run.has("tried"));
    await (child.kill("SIGKILL") && ended);

    await expect.poll(() => present(run.root), { timeout: 30_000 }).toEqual([]);
  });
});

test("hooks and settings are guarded wherever git has been told to find them, from file tools too", async () => {
  const workspace = repository(
    { ".husky/pre-push": "mine", "scripts/check": "mine", "inner/a": "a" },
    `git config core.hooksPath .husky; git config include.path ../shared.gitconfig
     ln -s ../../scripts/check .git/hooks/pre-commit; git init -q inner`,
  );
  const before = pictureOf(workspace.root);
  const paths = [".husky/pre-push", ".husky/new", "scripts/check", "shared.gitconfig", "inner/.git/hooks/pre-commit"];
  await shellIn(workspace).run(tryAll(paths), { ...limits, repositories: [join(workspace.root, "inner/.git")] });

  expect(pictureOf(workspace.root)).toEqual(before);
  for (const path of paths) expect(() => workspace.resolve(path, "write")).toThrow(/only the user|git's own/);
});

test("the user's own settings cannot be made when the workspace is the home folder", async () => {
  const home = folderWith();
  const paths = [".gitconfig", ".config/git/config", ".config/milepost/milepost.yaml"];
  const command = `mkdir -p .config/git .config/milepost; ${tryAll(paths)}; touch made`;
  await shellIn(workspaceAt(home), { env: { HOME: home } }).run(command, limits);

  expect(readdirSync(home)).toEqual([".milepost", "made"]);
});

test("a milepost.yaml that the user writes during a command stays, and they are told", async () => {
  const run = await runOf({}, [shell(`touch began; ${waitFor("go")}`)]);
  const { ended } = run.start();
  await until(() => run.has("began"));
  sh(run.root, "echo 'parallel: 2' > milepost.yaml; touch go");

  expect((await ended).stderr).toContain("milepost.yaml was written while a command ran, and is left where it is");
  await run.command("undo");
  expect(run.read("milepost.yaml")).toBe("parallel: 2\n");
});

test("hooks and settings in a repository that a command makes are named to the user", async () => {
  const made =
    "git init -q; touch .git/hooks/pre-push; git init -q plain; git init -q --bare b; git -C b config core.pager x";
  const run = await runOf({}, [shell(made)]);
  const { stderr } = await run.run();

  for (const text of [stderr, run.read("final_report.md")]) {
    expect(text.match(/(?<=git repository ).*?(?=\. Git)/g).sort()).toEqual([
      ".git, with the hook pre-push",
      "b, with the setting pager",
    ]);
  }
});

describe("beside another subtask's output, git", () => {
  const SETUP = `git switch -qc other; echo other > theirs; ${GIT} commit -qam other; git switch -q main
                 git branch same; echo edited >> mine`;
  const attempt = async (command, more = "echo written >> theirs") => {
    const workspace = repository({ mine: "mine\n", theirs: "theirs\n" }, `${SETUP}; ${more}`);
    const state = () => [pictureOf(workspace.root), sh(workspace.root, "git stash list; git status -sb; git log")];
    const before = state();
    const { exitCode, output } = await shellIn(workspace).run(`${GIT} ${command}`, { ...limits, protect: ["theirs"] });
    return { exitCode, output, isUntouched: JSON.stringify(state()) === JSON.stringify(before), root: workspace.root };
  };

  test.for([
    ["stash"],
    ["-C . stash push -m note"],
    ["reset --hard"],
    ["checkout -- ."],
    ["stash -u", "git rm -q --cached theirs; git -c user.name=T -c user.email=t@example.com commit -qm gone"],
    ["switch other", ":"],
    ["merge other", ":"],
  ])("%s is refused whole", async ([command, more]) => {
    const refused = { exitCode: 1, output: expect.stringMatching(/was refused.*theirs\n$/), isUntouched: true };
    expect(await attempt(command, more)).toMatchObject(refused);
  });

  test.for([["stash push -- mine"], ["checkout mine"], ["stash", ":"]])("%s works", async ([command, more]) => {
    const { exitCode, root } = await attempt(command, more);
    expect([exitCode, readFileSync(join(root, "mine"), "utf8")]).toEqual([0, "mine\n"]);
  });

  test.for(["commit -qam work", "switch same", "checkout -b new"])("%s works", async (command) => {
    expect(await attempt(command)).toMatchObject({ exitCode: 0, isUntouched: false });
  });
});
