import { cpSync, existsSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { encodeLine, readJournal } from "../../src/journal/lines.ts";
import { Secrets } from "../../src/journal/secrets.ts";
import { runOf, sh, shell } from "../changes/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, honest, milepost, subtask, textOf, write } from "../support/milepost.ts";

sampleThisFile();

const JOURNAL = ".milepost/runs/0001/journal.jsonl";
const NO_CREDIT = { status: 402, body: { error: { message: "No credit." } } };
const REFUSED = { code: 2, stderr: expect.stringContaining("milepost trust") };

/** A run that has written outside its workspace, and stopped with work left. */
async function stopped(flags = []) {
  const outside = folderWith({ "a.txt": "Before." });
  const replies = [[write(`${outside}/a.txt`, "After.")], NO_CREDIT];
  const run = await bench({ plan: [subtask("a")], worker: (request) => replies.shift() ?? honest(request) });
  await run.run(["--allow-write", outside, "--check", "echo ran >> ran.txt", ...flags]);
  return { run, outside };
}

test("another user's journal is obeyed only once it is trusted, and until that is revoked", async () => {
  const { run, outside } = await stopped(["--no-sandbox"]);
  const there = { cwd: folderWith(), env: { HOME: folderWith() } };
  cpSync(run.root, there.cwd, { recursive: true });
  const requests = run.server.requests.length;

  for (const verb of ["verify", "resume", "undo"]) expect(await milepost([verb], there)).toMatchObject(REFUSED);
  expect([run.server.requests.length, existsSync(join(there.cwd, "ran.txt"))]).toEqual([requests, false]);
  expect(readFileSync(join(outside, "a.txt"), "utf8")).toBe("After.");

  const { stdout } = await milepost(["trust"], there);
  for (const claim of ["--no-sandbox", run.server.url, outside, "echo ran"]) expect(stdout).toContain(claim);
  expect((await milepost(["resume"], there)).code).toBe(0);
  await milepost(["trust", "--revoke"], there);
  expect(await milepost(["verify"], there)).toMatchObject(REFUSED);
});

test("the user's own workspace resumes after a move, but not after its journal is altered", async () => {
  const { run } = await stopped();
  const [moved, altered] = [join(folderWith(), "moved"), folderWith()];
  renameSync(run.root, moved);
  cpSync(moved, altered, { recursive: true });
  expect((await milepost(["resume"], { cwd: moved })).code).toBe(0);

  const [first] = readJournal(join(altered, JOURNAL)).entries;
  const rest = readFileSync(join(altered, JOURNAL), "utf8").replace(/.*\n/, "");
  writeFileSync(
    join(altered, JOURNAL),
    encodeLine({ ...first, settings: { ...first.settings, sandbox: false } }) + rest,
  );
  // Adding to a journal must not vouch for what it held.
  expect((await milepost(["cancel"], { cwd: altered })).code).toBe(0);
  expect(await milepost(["verify"], { cwd: altered })).toMatchObject(REFUSED);
});

test("an unsigned journal needs no trust for an unfinished write, unless another folder is open", async () => {
  const run = await runOf({}, [write("unfinished.md")]);
  await run.run();
  const lines = run.read(JOURNAL).split(/(?<=\n)/);
  const asked = lines.findIndex((line) => line.includes("unfinished.md"));
  writeFileSync(join(run.root, JOURNAL), lines.slice(0, asked + 1).join(""));
  sh(run.root, "rm -r unfinished.md out");
  const there = { cwd: run.root, env: { HOME: folderWith() } };
  const resume = (...flags) => milepost(["resume", "--base-url", run.server.url, ...flags], there);

  expect(await resume("--allow-write", folderWith())).toMatchObject(REFUSED);
  expect((await resume()).code).toBe(0);
  expect(run.has("unfinished.md")).toBe(true);
});

test("a link in a downloaded state folder is refused", async () => {
  const root = folderWith({ ".milepost/home/": "" });
  symlinkSync(folderWith(), join(root, ".milepost/home/home"));
  expect(await milepost(["run", "Go."], { cwd: root })).toMatchObject({
    code: 2,
    stderr: expect.stringContaining("is a link"),
  });
});

test("a link in a downloaded state folder does not lead a stray file out of it", async () => {
  const run = await bench({ plan: [subtask("a")] });
  const outside = folderWith();
  await run.run();
  sh(run.root, `touch subtasks/stray; mkdir .milepost/strays; ln -s ${outside} .milepost/strays/subtasks`);

  expect((await run.command("resume")).code).toBe(2);
  expect(existsSync(join(outside, "stray"))).toBe(false);
});

describe("known keys", () => {
  const KEY = "sk-made-up-0123456789abcdef";

  test("reach neither the model, the journal nor an export, and stay in a file that is written back", async () => {
    const run = await runOf(
      { ".env": `KEY=${KEY}\n` },
      [shell("cat .env; seq 20000; cat .env"), call("read_file", { path: ".env" })],
      [write(".env", "KEY=[hidden MILEPOST_API_KEY]\nMORE=1\n")],
    );
    const env = { MILEPOST_API_KEY: KEY };
    const { stdout } = await run.run(["--json"], { env });
    await milepost(["view", "--export", "page.html"], { cwd: run.root, env });

    const saved = /\.milepost\/output\/\w+\.txt/.exec(stdout)[0];
    for (const text of [stdout, textOf(run.asked("worker").at(-1)), ...[JOURNAL, saved, "page.html"].map(run.read)]) {
      expect(text).toContain("KEY=[hidden MILEPOST_API_KEY]");
      expect(text).not.toContain(KEY);
    }
    expect(run.read(".env")).toBe(`KEY=${KEY}\nMORE=1\n`);
    expect(statSync(join(run.root, "page.html")).mode & 0o777).toBe(0o600);
  });

  test("are told from ordinary settings", () => {
    const plain = { OPENAI_API_KEY: "ollama", SSH_KEY: "/home/me/.ssh/id_ed25519", KEYMAP: "layout-0123456789abc" };
    const secrets = new Secrets({ ...plain, GITHUB_TOKEN: "ghp_0123456789abcdefghij" });
    const text = Object.values(plain).join(" ");
    expect(secrets.mask(`${text} ghp_0123456789abcdefghij`)).toBe(`${text} [hidden GITHUB_TOKEN]`);
  });
});
