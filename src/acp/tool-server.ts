/** Milepost's tools as an MCP server for an agent. */
import { once } from "node:events";
import { mkdtempSync, rmSync } from "node:fs";
import { createServer, type Socket } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { McpServerStdio, ToolCallUpdate } from "@agentclientprotocol/sdk/unstable";
import { type CallToolResult, Server } from "@modelcontextprotocol/server";
import { StdioServerTransport, serveStdio } from "@modelcontextprotocol/server/stdio";
import manifest from "../../package.json" with { type: "json" };
import type { CallResult } from "../journal/events.ts";
import type { ToolSpec } from "../model/model.ts";
import { rest } from "../system/timers.ts";
import { asJson, type Json } from "../text/json.ts";
import { inputOf } from "./calls.ts";

const NAME = "milepost";
const LISTING_MS = 3000;

/**
 * Standard streams are the one transport that every agent has, and no proxy setting gets in their way. The agent starts
 * this relay, which joins them to a socket in a folder that only the user can enter.
 */
const RELAY =
  'const s=require("net").connect(process.argv[1]);process.stdin.pipe(s).pipe(process.stdout);s.on("close",()=>process.exit())';

export interface ToolServer {
  /** How the agent starts it. */
  entry: McpServerStdio;
  /** Whether the agent has asked for the tools. */
  isListed(): boolean;
  /** Some agents connect in the background, and would take their first turn without the tools. */
  untilListed(): Promise<void>;
  close(): void;
}

/** Whether an agent's call is to a tool of this server. The protocol has no field for that, so each says it its own way. */
export function isServed(call: ToolCallUpdate, tools: ToolSpec[]): boolean {
  const { server, tool } = inputOf(call);
  const { toolCallId, kind, name, title } = call;
  return tools.some((each) => {
    const isCodexs = call._meta?.is_mcp_tool_call === true && server === NAME && tool === each.name;
    const isGeminis = kind === "other" && toolCallId.startsWith(`mcp_${NAME}_${each.name}__`);
    const names = [`mcp__${NAME}__${each.name}`, `mcp.${NAME}.${each.name}`, `${NAME}_${each.name}`];
    return isCodexs || isGeminis || names.includes(name ?? "") || names.includes(title ?? "");
  });
}

function asMcp({ output, failed, images = [] }: CallResult): CallToolResult {
  const pictures = images.map(({ mediaType, data }) => ({ type: "image" as const, mimeType: mediaType, data }));
  return { content: [{ type: "text", text: output }, ...pictures], isError: failed };
}

export async function serveTools(
  tools: ToolSpec[],
  call: (name: string, input: Json) => Promise<CallResult>,
): Promise<ToolServer> {
  const listing = new AbortController();
  function makeServer(): Server {
    const server = new Server({ name: NAME, version: manifest.version }, { capabilities: { tools: {} } });
    server.setRequestHandler("tools/list", () => {
      listing.abort();
      const listed = tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: { ...parameters, type: "object" as const },
        // Claude would otherwise have to search for them.
        _meta: { "anthropic/alwaysLoad": true },
      }));
      return { tools: listed };
    });
    server.setRequestHandler("tools/call", async ({ params }) =>
      asMcp(await call(params.name, asJson(params.arguments ?? {}))),
    );
    return server;
  }

  const sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    sockets.add(socket.on("error", () => {}));
    serveStdio(makeServer, { transport: new StdioServerTransport(socket, socket) });
  });
  // A socket's path may have about a hundred bytes.
  const folder = mkdtempSync(join(tmpdir().length > 70 ? "/tmp" : tmpdir(), "milepost-tools-"));
  const path = join(folder, "mcp");
  await once(listener.listen(path), "listening");
  return {
    entry: { name: NAME, command: process.execPath, args: ["-e", RELAY, path], env: [] },
    isListed: () => listing.signal.aborted,
    untilListed: () => rest(LISTING_MS, listing.signal),
    close() {
      listing.abort();
      for (const socket of sockets) socket.destroy();
      listener.close();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
