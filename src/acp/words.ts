/** What an agent is told, besides the role's own prompt and brief. */
import { howChanged, isFolderPath } from "../journal/changes.ts";
import type { Conversation, RunState } from "../journal/state.ts";
import type { ToolSpec } from "../model/model.ts";
import { shownPath } from "../system/raw-names.ts";
import { firstFew } from "../text/amounts.ts";

const MAX_NAMED = 40;

export const OVER = "That ends your part. Do nothing more, and end your turn.";
export const STILL_RUNNING = "It is still running. End your turn now, and you will be given its result.";
export const GO_ON = "Go on from where you were.";
export const RESUMED = `Your session was interrupted. A call that was under way may have had all, some or none of its effect: look before you repeat it. ${GO_ON}`;

export function howToAct(tools: ToolSpec[], mayWrite: boolean, isSandboxed: boolean): string {
  const names = tools.map(({ name }) => name);
  const sentences = [
    `You are working for Milepost, with no user at the keyboard. Its MCP server, "milepost", has these tools: ${names.join(", ")}.`,
    mayWrite ? "Read and edit files with your own tools." : "You may only look: change no file.",
    names.includes("shell") &&
      (isSandboxed || !mayWrite) &&
      "Run commands with milepost's shell, which is what is said above of commands: if you ask for leave to run one with a tool of your own, that will be refused.",
  ];
  return sentences.filter(Boolean).join(" ");
}

/** For an agent that has no MCP. */
export function howToWriteCalls(tools: ToolSpec[]): string {
  const listed = tools.map(({ name, description, parameters }) => JSON.stringify({ name, description, parameters }));
  return `Milepost's tools are not among your own. To call one, end your reply with this block, and you will be given the result:
\`\`\`json
{"name": "THE_TOOL", "arguments": {}}
\`\`\`
The arguments must fit the tool's parameters:
${listed.join("\n")}`;
}

/** For a new session in a conversation that another had begun. */
export function whatIsThere({ changesBySubtask }: RunState, { subtask }: Conversation): string {
  const changed = [...(changesBySubtask.get(subtask ?? "") ?? [])].flatMap(([path, record]) => {
    const how = howChanged(record);
    return how && !isFolderPath(path) ? `${shownPath(path)} (${how})` : [];
  });
  const files =
    changed.length > 0 ? `What it did is still there: ${firstFew(changed, MAX_NAMED)}.` : "It changed no file.";
  return `An earlier session began this, and was interrupted. ${files} Look before you repeat a step.`;
}
