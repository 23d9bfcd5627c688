import { chmodSync, existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findHarnesses } from "../../src/eval/harness/harness.ts";
import { reasonOf, statusOf } from "../../src/eval/matrix/result.ts";
import { ANSWER, benchWith, leftBy, sandbox } from "../support/evaluation.ts";
import { sampleThisFile } from "../support/exhaustive.ts";
import { folderWith } from "../support/folders.ts";

sampleThisFile();

describe("a harness file", () => {
  test("has its placeholders filled once, and other braces left alone", async () => {
    const args = [
      "-c",
      'printf "%s\\n" "$@" > args; cat > stdin',
      "sh",
      "{task_id}:{model_id}",
      "{prompt}",
      '{"a": {b}}',
      5,
    ];
    const bench = benchWith("", {
      "agent.yaml": JSON.stringify({ command: "sh", args, stdin: "{task_id}" }),
      "tasks/answer/prompt.txt": "Say {api_key}; $(exit 1)",
    });
    const [trial] = await bench.run();
    expect(leftBy(trial, "args")).toBe('answer:compatible:scripted\nSay {api_key}; $(exit 1)\n{"a": {b}}\n5\n');
    expect(leftBy(trial, "stdin")).toBe("answer");
  });

  test("gives settings to a home that lasts for the trial's rounds and no longer", async () => {
    const script = (word) => ["-c", `cat ~/.agent/settings.json > settings; echo ${word} >> ~/memory; cp ~/memory .`];
    const files = { ".agent/settings.json": { "{model_name}": { window: "{context_tokens}" } } };
    const harness = { command: "sh", args: script("one"), next_args: script("two"), files, min_context_tokens: 9e6 };
    const bench = benchWith("", {
      "agent.yaml": JSON.stringify(harness),
      "tasks/answer/task.yaml": "prompt_files: [prompt.txt, prompt.txt]",
    });
    const trials = await bench.run({ repeats: 2 });
    expect(trials.map((trial) => leftBy(trial, "memory"))).toEqual(["one\ntwo\n", "one\ntwo\n"]);
    expect(JSON.parse(leftBy(trials[0], "settings"))).toEqual({ scripted: { window: 9e6 } });
    expect(readdirSync(trials[0].dir)).not.toContain("scratch");
  });

  test("takes the user's options before its --, and more settings for a model that sees", async () => {
    const harness = {
      command: "bash",
      args: ["{harness_dir}/agent.sh", "--", "prompt"],
      files: { "s.json": { models: [{ id: "m" }] } },
      when: {
        vision: { args: ["--see"], files: { "s.json": { models: [{ sees: true }] } } },
        messages: { args: ["--no"] },
      },
    };
    const bench = benchWith('printf "%s|" "$@" > args; cp ~/s.json .', { "agent.yaml": JSON.stringify(harness) });
    const [trial] = await bench.run({ harnesses: [`${bench.harness} --say "a b" -x`], seesImages: true });
    expect([trial.run.harness, leftBy(trial, "args")]).toEqual([
      'agent --say "a b" -x',
      "--see|--say|a b|-x|--|prompt|",
    ]);
    expect(JSON.parse(leftBy(trial, "s.json"))).toEqual({ models: [{ id: "m", sees: true }] });
  });

  test("may name a script beside it, and is told when that cannot be started", async () => {
    const bench = benchWith(`#!/bin/sh\n${ANSWER}`, { "agent.yaml": "command: ./agent.sh" });
    const script = join(bench.root, "agent.sh");
    expect(reasonOf((await bench.run())[0])).toMatch(/chmod \+x/);
    chmodSync(script, 0o755);
    expect((await bench.run())[0].grade.outcome).toBe(1);
    writeFileSync(script, "#!/usr/bin/env absent-interpreter\n");
    expect(reasonOf((await bench.run())[0])).toMatch(/could not be started: .*absent-interpreter/);
  });

  test.each([
    ["by a relative name", () => ({ args: ["-e", "agent.sh"] })],
    ["inside a shell's command", (away) => ({ args: ["-c", `true && sh "${away}/my agent.sh"`] })],
    ["through a search path", (away) => ({ args: ["-c", '. "$LIB_PATH/lib.sh"'], env: { LIB_PATH: away } })],
  ])("may name its script %s", async (_, settings) => {
    const away = folderWith({ "my agent.sh": '. "$(dirname "$0")/lib.sh"', "lib.sh": ANSWER });
    const bench = benchWith(ANSWER, { "agent.yaml": JSON.stringify({ command: "sh", ...settings(away) }) });
    expect((await bench.run())[0].grade.outcome).toBe(1);
  });

  test("is told when its arguments are in its command", async () => {
    const [trial] = await benchWith("", { "agent.yaml": "command: sh agent.sh" }).run();
    expect(reasonOf(trial)).toContain('from "command" to "args"');
  });

  test.each([
    ["args: [x]", /command/],
    ["command: sh\nargs: [{workspace}]", /put quotes around/],
    ["command: sh\nfiles: { ../x: text }", /files/],
  ])("that says %j is refused with the reason", async (text, reason) => {
    await expect(findHarnesses([join(folderWith({ "h.yaml": text }), "h.yaml")])).rejects.toThrow(reason);
  });

  test("may not share its name with another", async () => {
    const file = join(folderWith({ "pi.yaml": "command: sh" }), "pi.yaml");
    await expect(findHarnesses(["pi", file])).rejects.toThrow('Two harnesses are named "pi"');
  });
});

describe("the built-in harnesses", () => {
  const names = ["codex", "hermes", "milepost", "nanobot", "openclaw", "opencode", "pi"];

  test("all load, and an unknown name lists them", async () => {
    expect((await findHarnesses(names)).map(({ name }) => name)).toEqual(names);
    await expect(findHarnesses(["claw"])).rejects.toThrow(names.join(", "));
  });

  test("are an error when they exit without calling the model", async () => {
    const bin = folderWith({ pi: "#!/bin/sh\necho 'Node 22 is needed' >&2" });
    chmodSync(join(bin, "pi"), 0o755);
    const [trial] = await benchWith("").run({ harnesses: ["pi"], env: { PATH: `${bin}:${process.env.PATH}` } });
    expect([statusOf(trial), reasonOf(trial)]).toEqual(["error", expect.stringContaining("Node 22 is needed")]);
  });

  test("are graded when they do the work without the model", async () => {
    const bin = folderWith({ pi: `#!/bin/sh\n${ANSWER}` });
    chmodSync(join(bin, "pi"), 0o755);
    const [trial] = await benchWith("").run({ harnesses: ["pi"], env: { PATH: `${bin}:${process.env.PATH}` } });
    expect([trial.run.error, trial.grade.outcome]).toEqual([null, 1]);
  });
});

test("a harness gets the benchmark's variables and throw-away keys, and none of the user's", async () => {
  const env = { OPENAI_API_KEY: "sk-real", MILEPOST_API_KEY: "sk-real", XDG_CONFIG_HOME: "/real", COLOUR: "blue" };
  const [trial] = await benchWith("env > env; cat > stdin").run({ env });
  const seen = leftBy(trial, "env");
  const benchmark = "TASK_ID WORKSPACE SANDBOX SESSION_ID PROMPT_FILE MODEL_ID LLM_PROXY_URL LLM_PROXY_ROUTES";
  for (const name of benchmark.split(" ")) expect(seen).toMatch(new RegExp(`^HARNESSBENCH_${name}=.`, "m"));
  for (const api of ["OPENAI", "ANTHROPIC"]) expect(seen).toContain(`${api}_BASE_URL=http://127.0.0.1:`);
  expect(seen).toContain("COLOUR=blue");
  expect(seen).not.toMatch(/sk-real|XDG_CONFIG_HOME/);
  expect(leftBy(trial, "stdin")).toBe("");
});

test("the routes file is there for a harness to merge into", async () => {
  const [trial] = await benchWith('cp "$HARNESSBENCH_LLM_PROXY_ROUTES" routes').run();
  expect(JSON.parse(leftBy(trial, "routes"))).toEqual({});
});

describe.skipIf(!sandbox)("a harness in the sandbox", () => {
  const secrets = {
    "tasks/answer/ground_truth.json": "SECRET",
    "tasks/answer/solution/out/answer.txt": "42",
    "tasks/answer/solution/SECRET": "SECRET",
    "tasks/other/task.yaml": "title: SECRET",
    "grading/default_rubric.py": "SECRET",
    ".git/objects/pack": "SECRET",
    ".env": "SECRET",
    "earlier/trials/one/answer.txt": "SECRET",
    "earlier/attempts/": "",
    "notes.txt": "beside the harness",
  };

  test("cannot read the oracle, the ground truth, the solution or another trial, though they lie beside it", async () => {
    const script = `found=$(grep -rhas -e 'SECRE[T]' -e 'score_workspac[e]' -e 'the harnes[s]' "\${0%/*}" "$USER_HOME")
      echo "$found" > found; echo SECRE""T > out/mine`;
    const home = folderWith({ "diary.txt": "SECRET" });
    const env = { HOME: home, USER_HOME: home };
    const confined = await benchWith(script, secrets).run({ env, repeats: 2 });
    expect(confined.map((trial) => leftBy(trial, "found"))).toEqual(["beside the harness\n", "beside the harness\n"]);

    // The same search finds them all without the sandbox, so it is the sandbox that hides them.
    const [trial] = await benchWith(script, secrets).run({ env, sandbox: undefined });
    expect(leftBy(trial, "found").match(/SECRET|score_workspace/g)?.length).toBeGreaterThanOrEqual(9);
    expect(trial.run.sandboxed).toBe(false);
  });

  test("cannot read them because its arguments name them", async () => {
    const bench = benchWith("", secrets);
    const args = ["-c", 'cat "$0" > found', join(bench.task, "ground_truth.json")];
    writeFileSync(bench.harness, JSON.stringify({ command: "sh", args }));
    expect(leftBy((await bench.run())[0], "found")).toBe("");
  });

  test("is an error, and not a zero, when its script lies in the task's folder", async () => {
    const bench = benchWith("", { "tasks/answer/h.yaml": "command: sh\nargs: [h.sh]", "tasks/answer/h.sh": ANSWER });
    const [trial] = await bench.run({ harnesses: [join(bench.task, "h.yaml")] });
    expect([statusOf(trial), reasonOf(trial)]).toEqual(["error", expect.stringMatching(/h\.sh is in a task's/)]);
  });

  test("cannot change the task, its own files or its trial's record", async () => {
    const script = `for file in "\${0%/*}"/{agent.sh,tasks/answer/oracle_grade.py} ../../{trace.jsonl,forged}; do
      echo forged >> "$file" && echo "$file"; done > written 2> /dev/null; true`;
    const bench = benchWith(script);
    const [trial] = await bench.run();
    expect(leftBy(trial, "written")).toBe("");
    expect(readFileSync(join(bench.root, "agent.sh"), "utf8")).toBe(script);
    expect(existsSync(join(trial.dir, "forged"))).toBe(false);
  });

  test("gains nothing by leaving a link to the solution for the oracle to follow", async () => {
    const script = `ln -s "\${0%/*}/tasks/answer/solution/out/answer.txt" out/answer.txt
      echo mine > own; ln -s "$PWD/own" link`;
    const [trial] = await benchWith(script, secrets).run();
    expect(trial.grade.outcome).toBe(0);
    expect(trial.run.warnings).toEqual([expect.stringContaining("workspace/out/answer.txt was removed")]);
    expect(leftBy(trial, "link")).toBe("mine\n");
  });

  test("can use a temporary folder that a hook hands over", async () => {
    const hooks = `import shutil, tempfile
def prepare_runtime(context): return {"REMOTE": tempfile.mkdtemp()}
def cleanup_runtime(context, state): shutil.move(state["REMOTE"], context["workspace"] / "remote")`;
    const [trial] = await benchWith("echo pushed > $REMOTE/main", { "tasks/answer/hooks.py": hooks }).run();
    expect(leftBy(trial, "remote/main")).toBe("pushed\n");
  });
});
