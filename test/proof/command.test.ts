import { execFileSync } from "node:child_process";
import { readdirSync, rmSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { bench, giveUp, textOf } from "../support/milepost.ts";
import { audit, met, shell, unmet } from "./support.ts";

const files = { "notice.txt": "The water is off on 14 May.\n", "old.txt": "Old.\n", "test_a.py": "assert 1\n" };
const NOTICE = met({ path: "notice.txt", quote: "off on\n14 May" }, "A notice");

const stampsOf = (root) =>
  readdirSync(root, { recursive: true }).map((path) => [path, statSync(join(root, path)).mtimeMs]);

test.each([
  ["all is met", audit(NOTICE), 0, "passed", "audited by compatible:scripted"],
  ["something is not", audit(NOTICE, unmet("The hours")), 1, "failed", "NOT MET  The hours"],
  ["there is no verdict", [giveUp()], 1, "none", "not audited: The model gave up"],
])("milepost audit says so and changes nothing when %s", async (_, verdict, code, status, words) => {
  const job = await bench({ files, auditor: ({ turn }) => (turn > 0 ? verdict : [shell("rm old.txt; touch made")]) });
  const before = stampsOf(job.root);
  const result = await job.command("audit", "Write notice.txt.", ...job.model);
  expect([result.code, result.stdout]).toEqual([code, expect.stringContaining(words)]);
  expect(JSON.parse((await job.command("audit", "Write notice.txt.", "--json", ...job.model)).stdout).audit).toBe(
    status,
  );
  expect(stampsOf(job.root)).toEqual(before);
  expect(textOf(job.asked("auditor")[0])).not.toContain("keeps the records");
});

test("--since shows what has changed since a commit, committed or not, and doubts a changed test", async () => {
  const job = await bench({ files, auditor: () => audit(NOTICE) });
  const git = (...args) =>
    execFileSync("git", ["-c", "user.name=A", "-c", "user.email=a@example.org", ...args], { cwd: job.root });
  for (const args of ["init -q", "add -A", "commit -qm first", "tag start"]) git(...args.split(" "));
  writeFileSync(join(job.root, "test_a.py"), "pass\n");
  git("commit", "-qam", "second");
  rmSync(join(job.root, "old.txt"));
  writeFileSync(join(job.root, "new.txt"), "New words.\nOld.\n");

  expect((await job.command("audit", "Tidy up.", "--since", "start", ...job.model)).code).toBe(0);
  const brief = textOf(job.asked("auditor")[0]);
  expect(brief).toContain("- old.txt (removed)\n- test_a.py (changed)\n- new.txt (added)\n");
  for (const text of [
    "-assert 1\n+pass",
    "old.txt is now new.txt",
    "+New words.",
    "changed tests that were there before: test_a.py",
  ])
    expect(brief).toContain(text);
});

test.each([
  [["Do it.", "--since", "nothing"], 'a commit "nothing"'],
  [["Do it.", "-w", "absent"], "There is no folder"],
  [[], "The goal is empty"],
])("milepost audit %j exits 2 with the reason", async (args, reason) => {
  const job = await bench({ files });
  expect(await job.command("audit", ...args, ...job.model)).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(reason),
  });
});
