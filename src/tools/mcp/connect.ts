import { Refusal } from "../../errors.ts";
import type { Tool } from "../tool.ts";
import type { Connection, McpOptions } from "./connection.ts";
import type { McpServers } from "./settings.ts";

/** The strictest provider's limit. */
const MAX_NAME = 64;

export interface McpTools {
  /** Sorted by server and name, so that prompt caches hit. */
  tools: Tool[];
  /** Ends every server that was started. */
  close(): Promise<void>;
}

/** Starts all servers or none: if one fails, the others are ended and a `UsageError` names it. */
export async function connectMcp(servers: McpServers, options: McpOptions): Promise<McpTools> {
  const enabled = Object.entries(servers).filter(([, server]) => !server.disabled);
  if (enabled.length === 0) return { tools: [], close: async () => {} };
  const { connectServer } = await import("./connection.ts");
  const outcomes = await Promise.allSettled(
    sortedBy(enabled, ([name]) => name).map(([name, server]) => connectServer(name, server, options)),
  );
  const connections = outcomes.flatMap((outcome) => (outcome.status === "fulfilled" ? [outcome.value] : []));
  const close = async () => {
    await Promise.allSettled(connections.map((connection) => connection.close()));
  };
  const failure = outcomes.find((outcome) => outcome.status === "rejected");
  if (failure) {
    await close();
    throw failure.reason;
  }
  const taken = new Set<string>();
  return { tools: connections.flatMap((connection) => toolsOf(connection, taken)), close };
}

function toolsOf(connection: Connection, taken: Set<string>): Tool[] {
  return sortedBy(connection.tools, ({ name }) => name).map((remote) => {
    const { $schema: _, ...parameters } = remote.inputSchema;
    return {
      name: claimName(connection.server, remote.name, taken),
      description: remote.description ?? remote.title ?? remote.name,
      parameters: { properties: {}, ...parameters },
      repeatable: false,
      readsOnly: remote.annotations?.readOnlyHint === true,
      async run(input, { signal, seesImages }) {
        if (typeof input !== "object" || Array.isArray(input)) throw new Refusal("The arguments must be an object.");
        return connection.call(remote.name, input ?? {}, signal, seesImages);
      },
    };
  });
}

/** `server__tool`, in the characters that every provider takes. No built-in tool has two underscores in a row. */
export function claimName(server: string, tool: string, taken: Set<string>): string {
  const base = `${server.slice(0, 24)}__${tool}`.replace(/[^\w-]/g, "_").replace(/^(?=[\d-])/, "_");
  for (let count = 1; ; count++) {
    const suffix = count === 1 ? "" : `_${count}`;
    const name = base.slice(0, MAX_NAME - suffix.length) + suffix;
    if (taken.has(name)) continue;
    taken.add(name);
    return name;
  }
}

function sortedBy<T>(items: T[], key: (item: T) => string): T[] {
  return items.toSorted((a, b) => (key(a) < key(b) ? -1 : 1));
}
