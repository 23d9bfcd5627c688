import { cpSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { renderTool } from "../../src/tools/render.ts";
import { scoreWorkspace } from "../../tasks/quarterly-review/oracle.ts";
import { checkOn } from "../support/checks.ts";
import { toolContext, workspaceWith } from "../support/workspace.ts";

const taskDir = "tasks/quarterly-review";
const scoreOf = ({ root }) => scoreWorkspace(root, { taskDir }).outcome_score;

function solved() {
  const workspace = workspaceWith();
  for (const folder of ["examples/quarterly-review", `${taskDir}/solution`])
    cpSync(folder, workspace.root, { recursive: true });
  return workspace;
}

/** Renders the reference's sources again, each with `change` made to it. */
async function renderedAgain(change = (text) => text) {
  const workspace = solved();
  for (const [from, to, template] of [
    ["review.yaml", "xlsx"],
    ["report.md", "docx"],
    ["deck.md", "pptx", "in/q2-review.pptx"],
  ]) {
    const path = join(workspace.root, "out", from);
    writeFileSync(path, change(readFileSync(path, "utf8")));
    await renderTool.run({ from: `out/${from}`, to: `out/review.${to}`, template }, toolContext(workspace));
  }
  return workspace;
}

test("the reference scores 1, as it is stored and rendered anew, and its report's figures follow from the inputs", async () => {
  const workspace = await renderedAgain();
  expect([scoreOf(solved()), scoreOf(workspace)]).toEqual([1, 1]);
  expect(
    await checkOn(
      {},
      { kind: "citations", path: "out/review.docx" },
      { workspace, madeByThisRun: (path) => path.startsWith("out/") },
    ),
  ).toEqual({
    passed: true,
    found: expect.stringContaining("5 worked out"),
  });
});

test("work that misses the mail's attachment loses points, and Markdown under an office name earns none", async () => {
  const without = (text) =>
    text
      .replace(/8400|5250/g, "0")
      .replaceAll("111,870", "98,220")
      .replaceAll("419,790", "406,140");
  expect(scoreOf(await renderedAgain(without))).toBeLessThan(0.8);
  const faked = solved();
  for (const format of ["xlsx", "docx", "pptx"])
    cpSync(join(faked.root, "out/report.md"), join(faked.root, `out/review.${format}`));
  expect(scoreOf(faked)).toBe(0);
});
