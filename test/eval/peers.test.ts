import { expect, test } from "vitest";
import { reasonOf } from "../../src/eval/matrix/result.ts";
import { benchWith, VERDICT } from "../support/evaluation.ts";
import { modelServer } from "../support/model-server.ts";
import { pngOfSize } from "../support/pictures.ts";

// Runs the real harnesses named in MILEPOST_TEST_PEERS, which must be installed. CONTRIBUTING.md
// gives the command, which also cuts them off from the network.
const wanted = process.env.MILEPOST_TEST_PEERS?.split(",") ?? [];

const WRITE_CALLS = {
  pi: (path) => ({ name: "write", arguments: { path, content: "42" } }),
  codex: (path) => ({ name: "exec_command", arguments: { cmd: `echo 42 > '${path}'` } }),
  opencode: (filePath) => ({ name: "write", arguments: { filePath, content: "42" } }),
  openclaw: (path) => ({ name: "write", arguments: { path, content: "42" } }),
  nanobot: (path) => ({ name: "write_file", arguments: { path, content: "42" } }),
  hermes: (path) => ({ name: "write_file", arguments: { path, content: "42" } }),
};

for (const [peer, write] of Object.entries(WRITE_CALLS)) {
  test.runIf(wanted.includes(peer))(
    `${peer} works through the proxy, and remembers the first round`,
    async () => {
      const server = await modelServer(({ path, body }) => {
        if (!path.endsWith("/chat/completions")) return { status: 404 };
        if (body.model === "judge") return VERDICT;
        const history = JSON.stringify(body.messages);
        const file = /Remember <([^>]+)>/.exec(history)?.[1];
        const isDue = body.tools && history.includes("Now write it") && !history.includes('"role":"tool"');
        return isDue && file ? [write(file)] : "Done.";
      });
      const bench = benchWith("", {
        "tasks/answer/task.yaml": "prompt_files: [one.txt, two.txt]",
        "tasks/answer/one.txt": "- Remember <$WORKSPACE/out/answer.txt>.\n- Do nothing yet.",
        "tasks/answer/two.txt": "Now write it.",
      });
      const judge = { id: "compatible:judge", baseUrl: server.url };
      const [trial] = await bench.run({ harnesses: [peer], baseUrl: server.url, judge });
      expect(reasonOf(trial)).toBeUndefined();
      expect(trial.run.rounds).toMatchObject([{ ok: true }, { ok: true }]);
      expect(trial.grade).toMatchObject({ outcome: 1, combined: 0.75 });
    },
    600_000,
  );
}

const READ_CALLS = {
  pi: (path) => ({ name: "read", arguments: { path } }),
  opencode: (filePath) => ({ name: "read", arguments: { filePath } }),
  openclaw: (path) => ({ name: "read", arguments: { path } }),
};

for (const [peer, read] of Object.entries(READ_CALLS)) {
  test.runIf(wanted.includes(peer))(
    `${peer} shows an image to a model that sees`,
    async () => {
      const server = await modelServer(({ body, turn }) => (body.tools && turn === 0 ? [read("in/a.png")] : "Seen."));
      const bench = benchWith("", { "tasks/answer/fixtures/in/a.png": pngOfSize(32, 32) });
      await bench.run({ harnesses: [peer], baseUrl: server.url, seesImages: true });
      expect(JSON.stringify(server.requests.map(({ body }) => body))).toContain("data:image/png;base64,");
    },
    600_000,
  );
}
