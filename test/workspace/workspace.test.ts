import { execFileSync } from "node:child_process";
import { chmodSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { replaceFile } from "../../src/system/files.ts";
import { openVersions } from "../../src/workspace/versions.ts";
import { confine } from "../../src/workspace/workspace.ts";
import { folderWith } from "../support/folders.ts";
import { workspaceAt, workspaceWith } from "../support/workspace.ts";

function withLinks(workspace, links) {
  for (const [name, target] of Object.entries(links)) symlinkSync(target, join(workspace.root, name));
  return workspace;
}

describe("resolving", () => {
  test("every spelling of a path inside gives the same place", () => {
    const workspace = withLinks(workspaceWith({ "out/deep/": "" }), { o: "out", d: "out/deep", later: "out/a.md" });
    const absolute = join(workspace.root, "out/a.md");
    for (const path of [
      "./out//a.md",
      absolute,
      "$WORKSPACE/out/a.md",
      "o/a.md",
      "d/../a.md",
      "later",
      "x/../o/a.md",
    ]) {
      expect(workspace.resolve(path, "write")).toEqual({ absolute, relative: "out/a.md" });
    }
  });

  test("a workspace that is named through a link works under both names", () => {
    const real = folderWith();
    const alias = join(folderWith(), "alias");
    symlinkSync(real, alias);
    const workspace = workspaceAt(alias);
    expect(workspace.resolve(join(alias, "a"), "write").absolute).toBe(join(real, "a"));
    expect(() => workspace.resolve("progress.md", "write")).toThrow("record");
  });

  test.each(["../a", "~/a", "folder/a", "folder/new/a", "dangling", "chain", "folder/../a", "x/../folder/a"])(
    "%s leads outside and is refused",
    (path) => {
      const outside = folderWith({ a: "a" });
      const workspace = withLinks(workspaceWith(), { folder: outside, dangling: `${outside}/b`, chain: "dangling" });
      for (const access of ["read", "write"]) expect(() => workspace.resolve(path, access)).toThrow("outside");
    },
  );

  test.each(["progress.md", "subtasks/new.md", "link", ".milepost/x", ".milepost/output/1.txt"])(
    "%s is kept by Milepost",
    (path) => {
      const workspace = withLinks(workspaceWith(), { link: "final_report.md" });
      expect(() => workspace.resolve(path, "write")).toThrow("Milepost keeps itself, so you need not write it");
    },
  );

  test.each([".git/hooks/pre-commit", ".git/config", "lib/.git", "milepost.yaml"])("%s is read-only", (path) => {
    const workspace = workspaceWith();
    expect(workspace.resolve(path, "read").relative).toBe(path);
    expect(() => workspace.resolve(path, "write")).toThrow(/may/);
  });

  test.each(["PROGRESS.md", "Subtasks/a", ".GIT/config", "Milepost.YAML"])(
    "%s is guarded where case is ignored",
    (path) => {
      const workspace = workspaceWith();
      expect(() => confine(workspace, true)(path, "write")).toThrow(path);
      expect(confine(workspace, false)(path, "write").relative).toBe(path);
    },
  );

  test("of the state folder only output can be read, under its usual name", () => {
    const stateDir = folderWith({ "output/1.txt": "", journal: "" });
    const workspace = workspaceWith({}, { stateDir, allowRead: [stateDir] });
    const relative = ".milepost/output/1.txt";
    expect(workspace.resolve(relative, "read")).toEqual({ absolute: join(stateDir, "output/1.txt"), relative });
    expect(() => workspace.resolve(join(stateDir, "journal"), "read")).toThrow("own state");
  });

  test("allowed folders are open as far as they were allowed", () => {
    const [readable, writable] = [folderWith(), folderWith()];
    const workspace = workspaceWith({}, { allowRead: [readable], allowWrite: [writable] });
    expect(workspace.resolve(`${readable}/a`, "read").relative).toBe(`${readable}/a`);
    expect(workspace.resolve(`${writable}/a`, "write").relative).toBe(`${writable}/a`);
    expect(() => workspace.resolve(`${readable}/a`, "write")).toThrow("read-only");
    expect(() => workspace.resolve(`${writable}-other/a`, "write")).toThrow("outside");
  });

  test("keys stay closed when the workspace is the home folder", () => {
    const home = folderWith({ ".ssh/id": "" });
    vi.stubEnv("HOME", home);
    onTestFinished(() => vi.unstubAllEnvs());
    expect(() => workspaceAt(home).resolve(".ssh/id", "read")).toThrow("keys");
  });

  test("pipes, loops and non-paths are refused", () => {
    const workspace = withLinks(workspaceWith(), { a: "b", b: "a" });
    execFileSync("mkfifo", [join(workspace.root, "fifo")]);
    for (const [path, reason] of Object.entries({ fifo: "pipe", a: "loop", " ": "empty", "a\0": "not a path" })) {
      expect(() => workspace.resolve(path, "read")).toThrow(reason);
    }
  });
});

describe("listing", () => {
  const names = [
    "a.md",
    "a/b.md",
    "a/c/d.txt",
    "[id].tsx",
    ".env",
    "node_modules/p/i.md",
    "progress.md",
    "subtasks/1.md",
  ];
  const files = Object.fromEntries(names.map((name) => [name, ""]));

  test.each([
    [undefined, [".env", "[id].tsx", "a.md", "a/b.md", "a/c/d.txt"]],
    ["a/", ["a/b.md", "a/c/d.txt"]],
    ["*.md", ["a.md"]],
    ["./**/*.md", ["a.md", "a/b.md"]],
    ["$WORKSPACE/a/**/*.{md,txt}", ["a/b.md", "a/c/d.txt"]],
    ["[id].tsx", ["[id].tsx"]],
    ["node_modules", ["node_modules/p/i.md"]],
    ["missing", []],
  ])("%s", async (pattern, paths) => {
    const workspace = withLinks(workspaceWith(files), { outside: folderWith({ x: "" }), loop: "." });
    expect(await workspace.list(pattern)).toEqual({ paths, more: false });
  });

  test("a limit says that there is more", async () => {
    expect(await workspaceWith(files).list("a", 1)).toEqual({ paths: ["a/b.md"], more: true });
  });
});

describe("versions", () => {
  test("saved bytes come back, and damage is named", async () => {
    const dir = join(folderWith(), "versions");
    const hash = openVersions(dir).save(Buffer.from("old"));
    expect(openVersions(dir).load(hash).toString()).toBe("old");
    writeFileSync(join(dir, "pack"), "ol");
    expect(() => openVersions(dir).load(hash)).toThrow("damaged");
  });

  test("replacing keeps the mode, makes folders and leaves nothing behind when it fails", () => {
    const root = folderWith({ run: "old" });
    chmodSync(join(root, "run"), 0o750);
    for (const name of ["run", "a/b/c"]) replaceFile(join(root, name), Buffer.from("new"));
    expect(() => replaceFile(join(root, "a"), Buffer.from("new"))).toThrow();
    expect([readFileSync(join(root, "run"), "utf8"), statSync(join(root, "run")).mode & 0o777]).toEqual(["new", 0o750]);
    expect(readdirSync(root, { recursive: true }).sort()).toEqual(["a", "a/b", "a/b/c", "run"]);
  });
});
