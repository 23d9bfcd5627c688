import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { writtenCalls } from "../model/remote/written-calls.ts";
import { untilAborted } from "../system/abort.ts";
import { openWorkspace } from "../workspace/workspace.ts";
import { reportsFailure, unavailable } from "./faults.ts";
import { type Link, startAgent } from "./link.ts";
import type { OutsideAgent } from "./open.ts";
import { choose } from "./permissions.ts";
import { isServed, serveTools } from "./tool-server.ts";
import { howToWriteCalls } from "./words.ts";

const TOOLS = [
  { name: "check_in", description: "Show that you are connected.", parameters: { type: "object", properties: {} } },
];
const TASK = "This is a connection test. Call milepost's tool check_in, and do nothing else.";

/** Has an agent call one tool, in an empty folder. Gives whether it did. Throws an `AgentFault`, or the signal's reason. */
export async function probe(agent: OutsideAgent, signal: AbortSignal): Promise<boolean> {
  const root = mkdtempSync(join(tmpdir(), "milepost-doctor-"));
  const workspace = openWorkspace({
    root,
    stateDir: join(root, ".milepost"),
    reserved: [],
    allowRead: [],
    allowWrite: [],
  });
  const seen = { called: false, failed: false, said: "", calls: new Set<string>() };
  const server = await serveTools(TOOLS, async () => {
    seen.called = true;
    return { output: "Connected. End your turn.", failed: false };
  });
  let started: Link | undefined;
  try {
    const link = await startAgent(
      agent,
      { workspace, mayWrite: false, protect: [] },
      {
        onUpdate(update) {
          seen.failed ||= reportsFailure(update);
          if (update.sessionUpdate === "tool_call" && isServed(update, TOOLS)) seen.calls.add(update.toolCallId);
          if (update.sessionUpdate === "agent_message_chunk" && update.content.type === "text")
            seen.said += update.content.text;
        },
        onPermission: ({ toolCall, options }) =>
          choose(options, seen.calls.has(toolCall.toolCallId) || isServed(toolCall, TOOLS)),
      },
    );
    started = link;
    await untilAborted(signal, async () => {
      await link.open(server.entry);
      if (!agent.lacksMcp) await server.untilListed();
      await link.prompt(agent.lacksMcp ? `${TASK}\n\n${howToWriteCalls(TOOLS)}` : TASK);
    });
    if (seen.failed) throw unavailable(agent, `failed: ${seen.said}`);
    if (!seen.called && seen.said === "") throw unavailable(agent, "ended its turn without a word");
    return seen.called || (await writtenCalls(seen.said, TOOLS)) !== undefined;
  } finally {
    await started?.close();
    server.close();
    rmSync(root, { recursive: true, force: true });
  }
}
