/** How each outside agent is started: those that Milepost knows, and the user's own. */
import { z } from "zod";
import { settingText } from "../tools/mcp/settings.ts";
import type { Environment } from "../workspace/process/run.ts";
import { isCodexKeptStrict } from "./codex-settings.ts";

/** An entry of `agents` in the user's settings. Under a built-in name it changes only the fields that it gives. */
export interface AgentSetting {
  command?: string;
  args?: string[];
  env?: Record<string, string>;
  /** It says what its work costs, so `--max-cost` can be kept. */
  reportsCost?: boolean;
  /** It may obey its settings in any workspace, hooks among them, without `milepost trust`. */
  trustsWorkspace?: boolean;
}

export type AgentSettings = Record<string, AgentSetting>;

export const agentsSchema: z.ZodType<AgentSettings> = z.record(
  z.string().regex(/^[\w.-]+$/),
  z.strictObject({
    command: z.string().trim().min(1).optional(),
    args: z.array(settingText).optional(),
    env: z.record(z.string(), settingText).optional(),
    reportsCost: z.boolean().optional(),
    trustsWorkspace: z.boolean().optional(),
  }),
);

export interface KnownAgent extends AgentSetting {
  /** The npm packages that hold it. */
  install?: string;
  /** Completes "To sign in, …". */
  signIn?: string;
  /** What confines its own tools, as it comes. */
  confines?: string;
  /** For a mode in which its own model decides what is allowed, the stricter one in which it asks. */
  modes?: Record<string, string>;
  /** The mode for a role that only looks, where it has one that still lets it read. */
  lookingMode?: string;
  /** Whether the user's own settings ask for `lookingMode`, where its adapter does not heed them. */
  isKeptStrict?(env: Environment): boolean;
  /** Empty folders that its sandbox makes in the workspace, and leaves there if it is killed. */
  litters?: string[];
  /** Paths in a workspace from which it takes settings or code that it runs without asking. */
  obeys?: string[];
  /** The tokens that it reports for a turn are only those of the turn's last request. */
  countsLastRequest?: true;
  /** It drops the MCP servers that it is given, so it writes its calls to Milepost as text. */
  lacksMcp?: true;
}

export const KNOWN_AGENTS: Record<string, KnownAgent> = {
  claude: {
    command: "claude-agent-acp",
    install: "@agentclientprotocol/claude-agent-acp",
    signIn: 'run "claude" and type /login',
    confines: "By default it asks before it writes or runs a command that may write",
    modes: { auto: "default" },
    obeys: [".claude/settings.json", ".claude/settings.local.json", ".mcp.json"],
    reportsCost: true,
  },
  codex: {
    command: "codex-acp",
    install: "@agentclientprotocol/codex-acp @openai/codex",
    signIn: 'run "codex login"',
    modes: { agent: "workspace-write" },
    lookingMode: "read-only",
    isKeptStrict: isCodexKeptStrict,
    litters: [".agents", ".aws", ".codex", ".git"],
    confines: "By default its own sandbox keeps its writes in the workspace and its commands off the network",
    obeys: [".codex"],
  },
  opencode: {
    command: "opencode",
    args: ["acp"],
    install: "opencode-ai",
    signIn: 'run "opencode auth login"',
    confines: "By default nothing confines its commands, and it does not ask",
    obeys: ["opencode.json", "opencode.jsonc"]
      .flatMap((name) => [name, `.opencode/${name}`])
      .concat(["plugin", "plugins", "tool", "tools"].map((name) => `.opencode/${name}`)),
    reportsCost: true,
    countsLastRequest: true,
  },
  gemini: {
    command: "gemini",
    args: ["--acp"],
    install: "@google/gemini-cli",
    signIn: 'run "gemini" and choose a way',
    confines: "By default it asks before it writes or runs a command that may write",
    obeys: [".gemini"],
  },
  pi: {
    command: "pi-acp",
    install: "pi-acp @earendil-works/pi-coding-agent",
    signIn: 'run "pi" and type /login',
    confines: "By default nothing confines its tools, and it does not ask",
    obeys: [".pi"],
    lacksMcp: true,
  },
};
