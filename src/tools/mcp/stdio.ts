import { deserializeMessage, type JSONRPCMessage, type Transport } from "@modelcontextprotocol/client";
import { lineSplitter } from "../../text/line-splitter.ts";
import { type Launch, type ServerProcess, startServer } from "../../workspace/process/server.ts";

/** Many servers also print banners and logs to standard output. */
function messageIn(line: string): JSONRPCMessage[] {
  try {
    return [deserializeMessage(line)];
  } catch {
    return [];
  }
}

/**
 * Speaks to a server on its standard streams. The SDK's own transport ends only the process that it started, which
 * leaves the real server behind when that is `npx` or `uvx`, and ends nothing if Milepost is killed.
 */
export class ProcessTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #launch: Launch;
  #server: ServerProcess | undefined;

  constructor(launch: Launch) {
    this.#launch = launch;
  }

  /** The end of what the server wrote to standard error. */
  get errors(): string {
    return this.#server?.errors() ?? "";
  }

  async start(): Promise<void> {
    this.#server = await startServer(this.#launch);
    void this.#server.closed.then(() => this.onclose?.());
    const split = lineSplitter();
    this.#server.stdout.setEncoding("utf8").on("data", (piece: string) => {
      for (const message of split(piece).flatMap(messageIn)) this.onmessage?.(message);
    });
  }

  async send(message: JSONRPCMessage): Promise<void> {
    this.#server?.stdin.write(`${JSON.stringify(message)}\n`);
  }

  async close(): Promise<void> {
    await this.#server?.close();
  }
}
