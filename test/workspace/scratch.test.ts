import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { openShell } from "../../src/workspace/shell.ts";
import { openWorkspace } from "../../src/workspace/workspace.ts";
import { folderWith } from "../support/folders.ts";

const limits = { timeoutMs: 60_000 };

function siteWith(files, sandbox) {
  const [root, more] = [folderWith(files), folderWith()];
  const stateDir = join(root, ".milepost");
  const reserved = [stateDir, join(root, "progress.md")];
  const workspace = openWorkspace({ root, stateDir, reserved, allowRead: [], allowWrite: [more] });
  const env = { PATH: process.env.PATH, HOME: folderWith() };
  return {
    root,
    more,
    shell: openShell({ workspace, homeDir: join(stateDir, "home"), env, allowNet: false, sandbox }),
  };
}

describe.each([
  ["an overlay, where there is one", true, undefined],
  ["a copy in the sandbox", true, new Map()],
  ["a copy with no sandbox", false, undefined],
])("a command that runs aside, on %s", (_, sandbox, replace) => {
  test("sees its own changes, and leaves none for the workspace or the next command", async () => {
    const { root, shell } = siteWith({ "a.txt": "old\n", "b/c.txt": "c\n" }, sandbox);
    const change = 'echo new >> "$WORKSPACE/a.txt"; rm -r b; touch made; cat a.txt';
    expect((await shell.runAside(change, { ...limits, replace })).output).toBe("old\nnew\n");
    expect((await shell.runAside("cat a.txt b/c.txt", { ...limits, replace })).output).toBe("old\nc\n");
    expect(readFileSync(join(root, "a.txt"), "utf8")).toBe("old\n");
    expect(existsSync(join(root, "made"))).toBe(false);
  });

  test("cannot read the records", async () => {
    const { shell } = siteWith({ "progress.md": "A summary.", ".milepost/journal": "A summary." }, sandbox);
    const { output } = await shell.runAside("cat progress.md .milepost/journal", { ...limits, replace });
    expect(output).not.toContain("summary");
    expect(output).not.toContain("progress.md: Permission denied");
  });

  test.runIf(sandbox)("changes no other folder that the run may write", async () => {
    const { more, shell } = siteWith({}, sandbox);
    await shell.runAside(`touch ${more}/made`, { ...limits, replace });
    expect(existsSync(join(more, "made"))).toBe(false);
  });
});

test.each([true, false])("files can be replaced or left out for one command (sandbox: %s)", async (sandbox) => {
  const { root, shell } = siteWith({ "check.sh": "exit 0\n", "extra.txt": "" }, sandbox);
  const replace = new Map([
    ["check.sh", Buffer.from("#!/bin/sh\nls; exit 3\n")],
    ["extra.txt", null],
  ]);
  expect(await shell.runAside("./check.sh", { ...limits, replace })).toMatchObject({
    exitCode: 3,
    output: "check.sh\n",
  });
  expect(readFileSync(join(root, "check.sh"), "utf8")).toBe("exit 0\n");
});
