import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { documentText } from "../../src/documents/read.ts";
import { folderWith } from "../support/folders.ts";
import { bench, finish, milepost, subtask, write } from "../support/milepost.ts";

test("the final report is rendered, without a chart from outside the workspace and without replacing a file", async () => {
  const secret = join(folderWith({ "a.csv": "Name,Pay\nSecret,5\n" }), "a.csv");
  const text = `Sales rose in Orléans.\n\n\`\`\`chart\ndata: ${secret}\n\`\`\`\n`;
  const plan = { subtasks: [subtask("a")], report: [{ title: "Sales", from: "out/a.md" }] };
  const { root, run } = await bench({ plan, worker: () => [write("out/a.md", text), finish()] });
  await run();
  const cwd = folderWith({ "mine.pdf": "Mine" });
  const report = (...flags) => milepost(["report", "-w", root, ...flags], { cwd });

  expect(await report("--to", "r.html")).toMatchObject({
    code: 0,
    stderr: expect.stringContaining("A figure is left out"),
  });
  expect(await documentText(join(cwd, "r.html"))).toContain("Sales rose in Orléans.");
  expect(readFileSync(join(cwd, "r.html"), "utf8")).not.toContain("Secret");
  expect(await report("--to", "mine.pdf")).toMatchObject({ code: 2, stderr: expect.stringContaining("--force") });
  expect(readFileSync(join(cwd, "mine.pdf"), "utf8")).toBe("Mine");
});
