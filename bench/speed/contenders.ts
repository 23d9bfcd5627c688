import { fileURLToPath } from "node:url";
import { findHarnesses, type Harness } from "../../src/eval/harness/harness.ts";
import type { File, Job } from "./jobs.ts";
import type { Call, Script } from "./server.ts";

export interface Contender {
  name: string;
  harness(job: Job): Promise<Harness>;
  /** The replies with which a faultless model would do the job in this harness. */
  script(job: Job): Script;
  /** False for the floor, which sends its requests and does nothing with the replies. */
  works: boolean;
}

/** By the name of a built-in harness, or the path of a file. */
async function harnessFrom(name: string): Promise<Harness> {
  const [harness] = await findHarnesses([name]);
  if (!harness) throw new Error(`No harness "${name}".`);
  return harness;
}

function filesOf(job: Job): File[] {
  return job.parts.flatMap(({ files }) => files);
}

/** One conversation: a file a reply, then a closing word. */
function oneConversation(write: (file: File) => Call): Contender["script"] {
  return (job) => new Map([["", [...filesOf(job).map((file) => [write(file)]), "Done."]]]);
}

function planFor({ parts, chained }: Job) {
  const subtasks = parts.map(({ id, files }, index) => ({
    id,
    title: `Part ${index + 1}`,
    objective: `Write part ${index + 1}.`,
    outputs: files.map(({ path }) => path),
    depends_on: chained && index > 0 ? [parts[index - 1]?.id] : [],
  }));
  return { language: "en", subtasks };
}

/** The last write and `finish` go together, as the worker's prompt asks. */
function workerReplies(files: File[]): Call[][] {
  const replies: Call[][] = files.map((file) => [{ name: "write_file", input: file }]);
  replies.at(-1)?.push({ name: "finish", input: { summary: "The part is written, and covers what was asked." } });
  return replies;
}

/** A finding for each part, with a quotation for code to verify. */
function auditOf({ parts }: Job): Call {
  const findings = parts.map(({ id, files: [file] }) => ({
    requirement: id,
    met: true,
    path: file?.path,
    quote: file?.content.slice(0, 40),
  }));
  return { name: "audit", input: { findings } };
}

export const MILEPOST: Contender = {
  name: "Milepost",
  async harness({ parallel }) {
    const harness = await harnessFrom("milepost");
    // A user's run has the sandbox on, and pays for finding it.
    const args = harness.args.filter((arg) => arg !== "--no-sandbox");
    return { ...harness, args: parallel ? [...args, `--parallel=${parallel}`] : args };
  },
  script: (job) =>
    new Map([
      ["", [[{ name: "submit_plan", input: planFor(job) }], [auditOf(job)]]],
      ...job.parts.map(({ id, files }): [string, Call[][]] => [id, workerReplies(files)]),
    ]),
  works: true,
};

export const PI: Contender = {
  name: "pi",
  harness: () => harnessFrom("pi"),
  script: oneConversation((file) => ({ name: "write", input: file })),
  works: true,
};

export const CODEX: Contender = {
  name: "Codex",
  harness: () => harnessFrom("codex"),
  script: oneConversation(({ path, content }) => ({
    name: "exec_command",
    input: { cmd: `mkdir -p out && cat > ${path} <<'EOF'\n${content}EOF` },
  })),
  works: true,
};

export const FLOOR: Contender = {
  name: "fetch",
  harness: () => harnessFrom(fileURLToPath(new URL("floor.yaml", import.meta.url))),
  script: PI.script,
  works: false,
};

export const CONTENDERS = [MILEPOST, PI, CODEX, FLOOR];
