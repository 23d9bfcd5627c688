// An agent that speaks the Agent Client Protocol, and is a client of the MCP server that it is given. Where a real one
// asks its model what to do, it asks the test at $DIRECTOR. See support.ts for the steps.
import { spawn } from "node:child_process";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const direct = (message) =>
  fetch(process.env.DIRECTOR, { method: "POST", body: JSON.stringify(message) }).then((response) => response.json());
const traits = await direct({ type: "traits" });
const OPTIONS = ["allow_always", "allow_once", "reject_always", "reject_once"].map((kind) => ({
  kind,
  name: kind,
  optionId: kind,
}));
const mcp = new Client({ name: "stand-in", version: "1" });
let turn = new AbortController();

async function open({ mcpServers: [{ command, args }] }, sessionId) {
  if (traits.signedOut) throw acp.RequestError.authRequired();
  if (traits.lacksMcp) return { sessionId };
  await mcp.connect(new StdioClientTransport({ command, args }));
  await direct({ type: "tools", names: (await mcp.listTools()).tools.map(({ name }) => name) });
  return { sessionId, modes: traits.modes };
}

async function prompt({ params: { sessionId, prompt: blocks }, client }) {
  turn = new AbortController();
  const cancelled = once(turn.signal, "abort");
  const update = (fields) => client.notify("session/update", { sessionId, update: fields });
  /** Reports a call as real agents do: first its name, then its arguments, then its result. */
  async function reported({ title, kind, ...details }, asks, action) {
    const toolCallId = randomUUID();
    const more = (fields) => update({ sessionUpdate: "tool_call_update", toolCallId, ...fields });
    await update({ sessionUpdate: "tool_call", toolCallId, title, kind, status: "pending", rawInput: {} });
    await more(details);
    const asking = { sessionId, toolCall: { toolCallId }, options: OPTIONS };
    const answer = asks && (await client.request("session/request_permission", asking)).outcome.optionId;
    if (asks) await direct({ type: "permission", title, answer });
    const { text, failed } = !asks || answer === "allow_once" ? await action() : { text: "Rejected.", failed: true };
    await more({
      status: failed ? "failed" : "completed",
      content: [{ type: "content", content: { type: "text", text } }],
    });
  }
  const steps = {
    say: ({ text }) => update({ sessionUpdate: "agent_message_chunk", content: { type: "text", text } }),
    cost: ({ amount }) =>
      update({ sessionUpdate: "usage_update", used: 50, size: 1000, cost: { amount, currency: "USD" } }),
    reads: ({ used }) => update({ sessionUpdate: "usage_update", used, size: 1e6 }),
    ask: ({ call }) => reported(call, true, () => ({ text: "Allowed." })),
    run: ({ command }) =>
      reported({ title: command, kind: "execute", rawInput: { command } }, false, async () => {
        const [code] = await once(spawn("sh", ["-c", command], { stdio: "ignore", detached: true }), "exit");
        return { text: `Exit code ${code}`, failed: code !== 0 };
      }),
    call: ({ name, input }) =>
      reported({ title: `mcp__milepost__${name}`, kind: "other", rawInput: input }, true, async () => {
        const { content, isError } = await mcp.callTool({ name, arguments: input });
        await direct({ type: "result", name, text: content[0].text });
        return { text: content[0].text, failed: isError };
      }),
    wait: () => cancelled,
    hang: () => new Promise(() => {}),
    crash() {
      console.error("The stand-in has crashed.");
      process.exit(7);
    },
    error({ code, message, data }) {
      throw new acp.RequestError(code, message, data);
    },
  };
  for (const step of await direct({ type: "prompt", session: sessionId, text: blocks[0].text })) {
    if (step.do === "stop") return { stopReason: step.reason };
    if (!turn.signal.aborted) await steps[step.do](step);
  }
  const usage = traits.countsNothing ? undefined : { totalTokens: 120, inputTokens: 100, outputTokens: 20 };
  return { stopReason: turn.signal.aborted ? "cancelled" : "end_turn", usage };
}

const connection = acp
  .agent({ name: "stand-in" })
  .onRequest("initialize", () => ({
    protocolVersion: traits.version ?? 1,
    agentCapabilities: { loadSession: !traits.forgets },
  }))
  .onRequest("session/new", ({ params }) => open(params, randomUUID()))
  .onRequest("session/load", async ({ params, client }) => {
    const update = { sessionUpdate: "agent_message_chunk", content: { type: "text", text: "Said before." } };
    await client.notify("session/update", { sessionId: params.sessionId, update });
    await open(params, params.sessionId);
  })
  .onRequest("session/set_mode", ({ params }) => direct({ type: "mode", mode: params.modeId }).then(() => ({})))
  .onRequest("session/prompt", prompt)
  .onNotification("session/cancel", () => turn.abort())
  .connect(acp.ndJsonStream(Writable.toWeb(process.stdout), Readable.toWeb(process.stdin)));
await connection.closed;
process.exit();
