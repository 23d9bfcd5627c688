import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { sampled, sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { call, until, write } from "../support/milepost.ts";
import { NEW_REPOSITORY, pictureOf, runOf, sh, shell } from "./support.ts";

sampleThisFile();

const append = (path, content) => call("write_file", { path, content, append: true });

test.for(sampled(["a repository", "a folder"], 1))(
  "in %s, undo and redo give back every byte, mode and folder",
  async (kind) => {
    const files = {
      ".gitignore": ".env\nbuild/\n",
      ".env": "Ignored.",
      "report.docx": Buffer.from([0x50, 0x4b, 0, 255, 13, 10]),
      "old.txt": "Old.",
      "run.sh": "true",
      "docs/deep/a.md": "A.",
      "empty/": "",
      "test/a.test.js": "1",
      turns: "A file.",
    };
    const run = await runOf(files, [
      write("old.txt", "By a tool."),
      write("new/by/tool.md"),
      shell(`echo new > report.docx; rm -r old.txt .env docs empty link turns caf*; chmod +x run.sh; ln -s run.sh link
           mkdir -p turns build fresh/__pycache__; touch turns/x build/x fresh/__pycache__/x $'na\\xefve'
           echo 2 > test/a.test.js; chmod 700 test; mkdir locked; touch locked/x; chmod 555 locked`),
    ]);
    sh(run.root, `chmod 600 .env; chmod 750 docs; ln -s old.txt link; echo Latin-1 > $'caf\\xe9'`);
    if (kind === "a repository") sh(run.root, NEW_REPOSITORY);
    const before = pictureOf(run.root);
    expect((await run.run(["--records", "."])).code).toBe(0);
    const after = pictureOf(run.root);
    const report = run.read("final_report.md");
    const lines = ["[report.docx](report.docx) (changed", "old.txt (removed", ".env (removed", "caf\\xE9 (removed"];
    for (const line of lines) expect(report).toContain(`- ${line}`);
    expect(report).toContain("ignored by git: 1.\n\n### Changed tests\n\n- [test/a.test.js](test/a.test.js) (changed");

    const dry = await run.command("undo", "--dry-run");
    expect(dry).toMatchObject({ code: 0, stdout: expect.stringContaining("would restore report.docx\n") });
    expect(pictureOf(run.root)).toEqual(after);

    const real = await run.command("undo");
    expect(real).toMatchObject({ code: 0, stderr: "" });
    expect(real.stdout.match(/^re\w+d .*/gm)).toHaveLength(dry.stdout.match(/^would .*/gm).length);
    expect(pictureOf(run.root)).toEqual(before);

    expect(await run.command("undo", "--redo")).toMatchObject({ code: 0, stderr: "" });
    expect(pictureOf(run.root)).toEqual(after);
    expect(run.read("final_report.md")).toBe(report);
    sh(run.root, "chmod 755 locked");
  },
);

test.for([
  ["a tool", append],
  ["a command", (path, text) => shell(`printf '${text}' >> ${path}`)],
])("the user's line stays when %s appends before and after it", async ([, add]) => {
  const run = await runOf({ "notes.md": "Start.\n" }, [add("notes.md", "First.\n")], ({ root }) => {
    appendFileSync(join(root, "notes.md"), "Mine.\n");
    return [add("notes.md", "Second.\n")];
  });
  await run.run();

  expect(await run.command("undo")).toMatchObject({ code: 1, stderr: expect.stringContaining("notes.md: you edited") });
  expect(run.read("notes.md")).toBe("Start.\nFirst.\nMine.\n");
});

test("the user's line comes back when the run made the file, and deleted it after the edit", async () => {
  const run = await runOf({}, [write("notes.md", "First.\n")], ({ root }) => {
    appendFileSync(join(root, "notes.md"), "Mine.\n");
    return [shell("rm notes.md")];
  });
  await run.run();

  expect(await run.command("undo")).toMatchObject({ code: 1, stderr: expect.stringContaining("notes.md: you edited") });
  expect(run.read("notes.md")).toBe("First.\nMine.\n");
});

test("a file edited since is refused; forced, it is kept aside, and redo brings it back", async () => {
  const run = await runOf({ "edited.md": "Before.", "web/yarn.lock": "old" }, [
    write("edited.md"),
    write("web/yarn.lock"),
  ]);
  await run.run();
  sh(run.root, "echo Mine. > edited.md; echo Mine. > out/mine.md; chmod 600 web/yarn.lock");

  const { code, stdout, stderr } = await run.command("undo");
  expect([code, stderr]).toEqual([1, expect.stringContaining("edited.md: it has been edited since")]);
  expect(stdout).toContain("Install the packages again: undo changed web/yarn.lock.\n");
  expect(pictureOf(run.root)).toMatchObject({ "web/yarn.lock": "100600 old", "out/mine.md": "100644 Mine.\n" });
  expect([run.read("edited.md"), run.has("out/a.md")]).toEqual(["Mine.\n", false]);

  expect((await run.command("undo", "--force", "other.md")).code).toBe(2);
  expect((await run.command("undo", "--force", "edited.md")).code).toBe(0);
  expect(["edited.md", ".milepost/undone/2/workspace/edited.md"].map(run.read)).toEqual(["Before.", "Mine.\n"]);
  await run.command("undo", "--redo");
  expect(run.read("edited.md")).toBe("Mine.\n");
});

test("what the user writes while a command runs cannot be told from its work, and is kept aside", async () => {
  const run = await runOf({}, [shell("touch began; until [ -e mine.txt ]; do sleep 0.02; done")]);
  const { ended } = run.start();
  await until(() => run.has("began"));
  sh(run.root, "echo Mine. > draft; mv draft mine.txt");
  await ended;

  expect((await run.command("undo")).stdout).toMatch(/removed {2}mine.txt\n.*is in .milepost\/undone\/1\./s);
  expect(run.read(".milepost/undone/1/workspace/mine.txt")).toBe("Mine.\n");
});

describe("after a kill in a command", () => {
  async function killed() {
    const run = await runOf({ "a.txt": "Before." }, [shell("echo After. > a.txt; touch made; sleep 600")]);
    const { child, ended } = run.start();
    await until(() => run.has("made"));
    const seenAt = Date.now();
    await until(() => run.has(".milepost/inventory/alive") && run.read(".milepost/inventory/alive") > seenAt + 50);
    await (child.kill("SIGKILL") && ended);
    await until(() => !run.has("milepost.yaml"));
    return run;
  }

  test("undo takes back what the command did", async () => {
    const run = await killed();

    expect((await run.command("undo")).code).toBe(0);
    expect(pictureOf(run.root)).toEqual({ "a.txt": "100644 Before." });
  });

  test("a file that the user writes before the resume stays, and is named", async () => {
    const run = await killed();
    writeFileSync(join(run.root, "mine.txt"), "Mine.");
    expect((await run.command("resume")).code).toBe(0);

    expect(await run.command("undo")).toMatchObject({ code: 1, stderr: expect.stringMatching(/mine.txt: .*be yours/) });
    expect(pictureOf(run.root)).toEqual({ "a.txt": "100644 Before.", "mine.txt": "100644 Mine." });
  });
});

test("what a command changed as the disk filled up is taken back, or named", async () => {
  const files = { "a.txt": "Before." };
  const run = await runOf(files, [shell("echo After. > a.txt; head -c 300000 /dev/urandom | split -b 100000")]);
  const before = ["bash", "-c", 'trap "" XFSZ; ulimit -f 270; exec "$0" "$@"', process.execPath];
  expect(await run.run([], { before })).toMatchObject({ code: 3, stderr: expect.stringContaining("disk is full") });

  const { code, stderr } = await run.command("undo");
  const isAccountedFor = (path) =>
    (run.has(path) ? run.read(path) : undefined) === files[path] || stderr.includes(path);
  expect(["a.txt", "xaa", "xab", "xac"].filter((path) => !isAccountedFor(path))).toEqual([]);
  expect(code).toBe(stderr === "" ? 0 : 1);
});

test("a file too large to keep is named before any work, and again when it cannot come back", async () => {
  const run = await runOf({}, [shell("rm big.bin; truncate -s 60M made.bin")]);
  sh(run.root, "truncate -s 51M big.bin");

  expect((await run.run()).stderr).toMatch(/Warning: Not saved, .*big\.bin \(51 MB\)\.\n.*\[planner\]/);
  expect(await run.command("undo")).toMatchObject({ code: 1, stderr: expect.stringMatching(/big.bin: .*too large/) });
  expect(["made.bin", ".milepost/undone/1/workspace/made.bin"].map(run.has)).toEqual([false, true]);
});

test("what was not saved and only moved goes back, or stays in the workspace", async () => {
  const run = await runOf({ "env/pyvenv.cfg": "" }, [shell("mkdir films parts; mv a.mov films; mv *.rar env parts")]);
  sh(run.root, "truncate -s 51M a.mov; truncate -s 52M 1.rar 2.rar; touch -r 1.rar 2.rar");
  await run.run();

  const { code, stdout, stderr } = await run.command("undo");
  expect([code, stdout]).toEqual([1, expect.stringContaining("restored a.mov\n")]);
  expect(stderr.match(/parts\/\S+(?=: it may be the only copy)/g)).toEqual([
    "parts/1.rar",
    "parts/2.rar",
    "parts/env/",
  ]);
  const missing = (...paths) => paths.filter((path) => !run.has(path));
  expect(missing("a.mov", "films", "parts/1.rar", "parts/2.rar", "parts/env/pyvenv.cfg")).toEqual(["films"]);
  expect((await run.command("undo", "--redo")).code).toBe(0);
  expect(missing("a.mov", "films/a.mov")).toEqual(["a.mov"]);
});

test("a folder opened with --allow-write is covered too", async () => {
  const other = folderWith({ a: "Before." });
  const run = await runOf({}, [shell(`echo After. > ${other}/a; touch ${other}/b`), write(`${other}/c/d`)]);
  await run.run(["--allow-write", other]);

  expect((await run.command("undo")).code).toBe(0);
  expect(pictureOf(other)).toEqual({ a: "100644 Before." });
});

test("nothing is restored through a folder that the user has made a link", async () => {
  const outside = folderWith({ a: "Theirs." });
  const run = await runOf({ "docs/a": "Before." }, [shell("rm -r docs")]);
  await run.run();
  sh(run.root, `ln -s ${outside} docs`);

  expect(await run.command("undo", "--force")).toMatchObject({ code: 1, stderr: expect.stringContaining("docs/a") });
  expect(readFileSync(join(outside, "a"), "utf8")).toBe("Theirs.");
});
