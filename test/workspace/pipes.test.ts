import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { folderWith } from "../support/folders.ts";

test("a linked package is found at its real place straight after a command was started", () => {
  const root = folderWith({ "store/a/index.js": "module.exports = __dirname;", "node_modules/b/index.js": "" });
  symlinkSync(join(root, "store/a"), join(root, "node_modules/a"));
  const script = `
    const { realPipes } = require(${JSON.stringify(join(import.meta.dirname, "../../node_modules/jiti"))}).createJiti(${JSON.stringify(import.meta.filename)})("../../src/workspace/process/pipes.ts");
    require("b");
    realPipes();
    require("node:fs").writeSync(1, require("a"));
    process.exit();`;
  expect(execFileSync(process.execPath, ["-e", script], { cwd: root, encoding: "utf8" })).toBe(join(root, "store/a"));
});
