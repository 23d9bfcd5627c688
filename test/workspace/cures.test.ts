import { execFileSync } from "node:child_process";
import { statSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { installCure, namespaceCure } from "../../src/workspace/sandbox/cures.ts";
import { mktempFolder } from "../../src/workspace/sandbox/mktemp.ts";
import { folderWith } from "../support/folders.ts";

const UBUNTU = { "etc/os-release": "ID=ubuntu\n", "proc/sys/kernel/apparmor_restrict_unprivileged_userns": "1\n" };

test.each([
  [UBUNTU, /apt install apparmor-profiles && .*extra-profiles\/bwrap-userns-restrict.* && sudo apparmor_parser -r/],
  [{ ...UBUNTU, "etc/apparmor.d/bwrap-userns-restrict": "" }, /`sudo apparmor_parser -r \/etc\/apparmor\.d\/bwrap-/],
  [
    { ".dockerenv": "" },
    /docker run .*seccomp=unconfined .*apparmor=unconfined .*systempaths=unconfined`\. If .*--no-sandbox/,
  ],
  [{ ...UBUNTU, ".dockerenv": "" }, /docker run .*host also needs/],
  [{ "run/.containerenv": "" }, /unmask=ALL/],
  [{ "proc/sys/user/max_user_namespaces": "0\n" }, /sysctl -w user\.max_user_namespaces=15000/],
])("a machine with %j gets its own cure", (files, cure) => {
  expect(namespaceCure(folderWith(files))).toMatch(cure);
});

test("the advice to install bubblewrap fits the system, and says when that is not enough", () => {
  expect(installCure(folderWith({ "etc/os-release": 'ID=rocky\nID_LIKE="rhel fedora"\n' }))).toBe(
    "Install it with `sudo dnf install bubblewrap`.",
  );
  expect(installCure(folderWith(UBUNTU))).toMatch(/apt install bubblewrap.*apparmor_parser/);
});

test("the mktemp for macOS keeps to TMPDIR, unless it is given a place", () => {
  const [program, TMPDIR, other] = [join(mktempFolder(folderWith()), "mktemp"), folderWith(), folderWith()];
  const made = (...args) => execFileSync(program, args, { env: { TMPDIR }, encoding: "utf8" }).trim();
  const paths = [made(), made("-d"), made("-d", "-t", "my job"), made("-d", join(other, "a.XXXXXX"))];
  expect(paths.map(dirname)).toEqual([TMPDIR, TMPDIR, TMPDIR, other]);
  expect(paths.map((path) => statSync(path).isDirectory())).toEqual([false, true, true, true]);
});
