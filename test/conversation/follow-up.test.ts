import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { lastResult, revise } from "../proof/support.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";
import { bench, call, finish, gate, honest, milepost, subtask, textOf, until, write } from "../support/milepost.ts";

sampleThisFile();

test.each([[[]], [["--session", "s"]]])(
  "--continue after a run with %j knows what was said, made and allowed",
  async (flags) => {
    const files = { "same.txt": "Same.\n", "edited.txt": "Old.\n", "gone.txt": "Gone.\n" };
    const recall = [call("search_earlier_rounds", { text: "write_file", round: 1 })];
    const worker = (request) => (textOf(request).includes("Round 2") && request.turn === 0 ? recall : honest(request));
    const job = await bench({ plan: [subtask("a")], files, worker });
    await job.run(["--allow-net", "--protect", "same.txt", ...flags]);
    writeFileSync(join(job.root, "edited.txt"), "New.\n");
    writeFileSync(join(job.root, "added.txt"), "Added.\n");
    rmSync(join(job.root, "gone.txt"));

    expect((await job.command("run", "--continue", "Make it shorter.", "--attempts", "2")).code).toBe(0);
    const brief = textOf(job.asked("planner")[1]);
    expect(brief).toMatch(/Round 1\. The user: Do the job\..*\[out\/a\.md\]: Wrote a\./s);
    expect(brief).toContain("ended\n- new: added.txt\n- changed: edited.txt\n- removed: gone.txt\n\n");
    expect(job.journal("0002")[0].settings).toMatchObject({ allowNet: true, protect: ["same.txt"], attempts: 2 });

    await job.command("run", "--continue", "Once more.");
    expect(textOf(job.asked("planner")[2])).toMatch(/Round 1.*Round 2\. The user: Make it shorter/s);
    expect(textOf(job.asked("planner")[2])).not.toContain("Files that differ");
    expect(lastResult(job.asked("worker").at(-1))).toContain("[Round 1, a] write_file");
  },
);

test("--continue needs a run, and takes no permission or command from a journal that is not the user's", async () => {
  const job = await bench({ plan: [subtask("a")] });
  expect(await job.run(["--continue"])).toMatchObject({ code: 2, stderr: expect.stringContaining("no run") });
  await job.run(["--notify", "echo >> notified"]);
  const stranger = await milepost(["run", "--continue", "More."], { cwd: job.root, env: { HOME: folderWith() } });
  expect(stranger).toMatchObject({ code: 2, stderr: expect.stringMatching(/--notify.*milepost trust/s) });
  expect(job.read("notified")).toBe("\n");
});

test("work that follows a new instruction is not failed by the check that it overrules, and titles follow too", async () => {
  const [steered, handedIn] = [gate(), gate()];
  const deck = subtask("a", { title: "5-slide deck", checks: [{ kind: "contains", path: "out/a.md", text: "five" }] });
  const job = await bench({
    plan: [deck],
    worker: () => steered.opened.then(() => [write("out/a.md", "It has three slides.\n"), finish()]),
    replanner: () =>
      handedIn.opened.then(() => revise({ retire: ["a#1"], retitle: [{ id: "a", title: "3-slide deck" }] })),
  });
  const { ended } = job.start(["--attempts", "1"]);
  await until(() => job.asked("worker").length > 0);
  await job.command("steer", "three slides");
  await until(() => job.asked("replanner").length > 0);
  steered.open();
  await until(() => job.journal().filter(({ type }) => type === "call_started").length === 3);
  handedIn.open();
  expect([(await ended).code, job.asked("replanner").length]).toEqual([0, 1]);
  const [top] = job.read("final_report.md").split("\n---\n");
  expect(top).toMatch(/You added: three slides.*3-slide deck/s);
  expect(top).not.toContain("5-slide");
});
