/** One agent's process, and the Agent Client Protocol over its standard streams. */
import { Readable, Writable } from "node:stream";
import * as acp from "@agentclientprotocol/sdk/unstable";
import manifest from "../../package.json" with { type: "json" };
import { messageOf } from "../errors.ts";
import { rest } from "../system/timers.ts";
import { startServer } from "../workspace/process/server.ts";
import { AgentFault, faultOf, unavailable } from "./faults.ts";
import type { Bounds } from "./fence.ts";
import type { OutsideAgent } from "./open.ts";

/** How long a process whose output has ended is given to say why. */
const LAST_WORDS_MS = 500;

interface Listener {
  onUpdate(update: acp.SessionUpdate): void;
  onPermission(request: acp.RequestPermissionRequest): acp.RequestPermissionOutcome;
}

/** Each method rejects with an `AgentFault`. */
export interface Link {
  /** Opens the `earlier` session where the agent can, and otherwise a new one. Gives the id of the one that is open. */
  open(server: acp.McpServerStdio, earlier?: string): Promise<string>;
  /** Resolves when the agent's turn has ended. */
  prompt(text: string): Promise<acp.PromptResponse>;
  /** Asks the agent to end its turn. */
  cancel(): void;
  close(): Promise<void>;
}

/** A mode is only ever changed for one that allows less, and one that the user has made is left alone. */
function stricterMode(
  { modes = {}, lookingMode, isKeptStrict, env }: OutsideAgent,
  { mayWrite }: Bounds,
  state?: acp.SessionModeState | null,
) {
  const current = state?.currentModeId ?? "";
  const asking = Object.hasOwn(modes, current) ? modes[current] : current;
  const isStrict = !mayWrite || isKeptStrict?.(env);
  const wanted = isStrict && lookingMode && Object.values(modes).includes(asking ?? "") ? lookingMode : asking;
  return wanted !== current && state?.availableModes.some(({ id }) => id === wanted) ? wanted : undefined;
}

export async function startAgent(agent: OutsideAgent, bounds: Bounds, listener: Listener): Promise<Link> {
  const { root: cwd, allowWrite } = bounds.workspace;
  const [command = "", ...args] = agent.fence?.(bounds, agent.argv) ?? agent.argv;
  const child = await startServer({ command, args, cwd, env: { ...agent.env, PWD: cwd } }).catch((error) => {
    throw new AgentFault("settings", `${agent.info.id} could not be started: ${messageOf(error)}.`);
  });
  let sessionId = "";
  // A session that is loaded tells its whole history again, and some agents greet before they are asked anything.
  let hasPrompted = false;
  const connection = acp
    .client({ name: "milepost" })
    .onNotification("session/update", ({ params }) => {
      if (hasPrompted && params.sessionId === sessionId) listener.onUpdate(params.update);
    })
    .onRequest("session/request_permission", ({ params }) => ({ outcome: listener.onPermission(params) }))
    .connect(acp.ndJsonStream(Writable.toWeb(child.stdin), Readable.toWeb(child.stdout) as ReadableStream<Uint8Array>));
  const peer = connection.agent;

  async function explain(error: unknown): Promise<never> {
    if (error instanceof AgentFault) throw error;
    if (error instanceof acp.RequestError) throw faultOf(agent, error);
    const ending = await Promise.race([child.closed, rest(LAST_WORDS_MS, undefined)]);
    const said = child.errors().trim();
    throw unavailable(agent, `ended without warning (${ending ?? messageOf(error)})${said && `: ${said}`}`);
  }

  const begin = (request: acp.NewSessionRequest) => peer.request("session/new", request);

  /** Undefined if the agent cannot, or no longer has the session. */
  async function reopen(request: acp.LoadSessionRequest, can: acp.AgentCapabilities | undefined) {
    try {
      const { sessionId } = request;
      if (can?.sessionCapabilities?.resume) return { ...(await peer.request("session/resume", request)), sessionId };
      return can?.loadSession ? { ...(await peer.request("session/load", request)), sessionId } : undefined;
    } catch (error) {
      if (error instanceof acp.RequestError) return undefined;
      throw error;
    }
  }

  async function open(server: acp.McpServerStdio, earlier?: string): Promise<string> {
    const { protocolVersion, agentCapabilities: can } = await peer.request("initialize", {
      protocolVersion: acp.PROTOCOL_VERSION,
      clientInfo: { name: "milepost", version: manifest.version },
    });
    if (protocolVersion !== acp.PROTOCOL_VERSION) {
      const versions = `version ${protocolVersion} of the Agent Client Protocol, and Milepost version ${acp.PROTOCOL_VERSION}`;
      throw new AgentFault("settings", `${agent.info.id} speaks only ${versions}. Upgrade the older of the two.`);
    }
    const takesFolders = bounds.mayWrite && allowWrite.length > 0 && can?.sessionCapabilities?.additionalDirectories;
    const place = { cwd, mcpServers: [server], ...(takesFolders && { additionalDirectories: allowWrite }) };
    const reopened = earlier === undefined ? undefined : await reopen({ ...place, sessionId: earlier }, can);
    const opened: acp.NewSessionResponse = reopened ?? (await begin(place));
    sessionId = opened.sessionId;
    const modeId = stricterMode(agent, bounds, opened.modes);
    if (modeId) await peer.request("session/set_mode", { sessionId, modeId });
    return sessionId;
  }

  return {
    open: (server, earlier) => open(server, earlier).catch(explain),
    prompt(text) {
      hasPrompted = true;
      return peer.request("session/prompt", { sessionId, prompt: [{ type: "text", text }] }).catch(explain);
    },
    cancel: () => void peer.notify("session/cancel", { sessionId }).catch(() => {}),
    async close() {
      await child.close();
      connection.close();
      // A daemon that the agent left may hold the other end, which would keep this process alive.
      child.stdout.destroy();
    },
  };
}
