/** Applies where the user names no cost limit and the price is known, so it is not stored as a default is. */
export const DEFAULT_MAX_COST = 20;

/**
 * Every setting, once. `maxTokens` is `--max-tokens`, `MILEPOST_MAX_TOKENS`, `max-tokens` in a settings file, the
 * library's option and a field of the run's stored settings. `Setting` in list.ts says what the fields mean.
 */
export const SETTINGS = {
  model: { kind: "model", short: "-m", help: "provider:name (default: the embedded model)" },
  baseUrl: { kind: "url", guarded: true, help: "the model server's address" },
  context: { kind: "count", least: 512, ofModel: true, help: "the model's context, in tokens" },
  price: { kind: "price", ofModel: true, help: "the model's price in dollars for a million tokens" },
  vision: { kind: "toggle", ofModel: true, help: "the model takes images" },
  effort: { kind: "effort", help: "how hard the model reasons: none, minimal, low, medium, high, xhigh or max" },
  maxOutput: { kind: "count", least: 16, help: "the most tokens in one reply, reasoning included" },
  guided: {
    kind: "toggle",
    default: "false",
    ofModel: true,
    help: "ask the model short questions, and make its calls for it (default: if it needs that)",
    offHelp: "let the model call tools itself",
  },
  seed: { kind: "count", least: 0, help: "the sampling seed" },
  parallel: { kind: "count", help: "subtasks at once (default: 4; 2 on a coding agent, 1 on a local model)" },
  attempts: { kind: "count", default: "3", help: "tries at a subtask's checks before a replan" },
  audit: {
    kind: "toggle",
    help: "have a fresh model audit the finished work (default)",
    offHelp: "end without the audit",
  },
  protect: { kind: "glob", list: true, help: "paths that no tool or command may change" },
  maxTokens: { kind: "count", default: "20M", help: "pause after this many tokens" },
  maxCost: {
    kind: "dollars",
    help: `pause at this cost (default: ${DEFAULT_MAX_COST}, where the price is known)` as string,
  },
  maxTime: { kind: "duration", default: "8h", help: "pause after working this long" },
  silenceTimeout: { kind: "duration", default: "10m", help: "retry a reply that makes no progress" },
  commandTimeout: { kind: "duration", default: "10m", help: "end a command" },
  subtaskTimeout: { kind: "duration", default: "1h", help: "fail a subtask" },
  answerTimeout: { kind: "duration", default: "10m", help: "stop waiting for your answer" },
  notify: {
    kind: "command",
    guarded: true,
    help: "run this when the run ends or waits for you, with JSON on its input",
  },
  records: { kind: "folder", guarded: true, help: "where the Markdown records go" },
  allowNet: { kind: "toggle", default: "false", guarded: true, help: "let commands and tools use the network" },
  allowHost: { kind: "host", list: true, guarded: true, help: "let them reach only these hosts" },
  allowRead: { kind: "folder", list: true, guarded: true, help: "more folders that may be read" },
  allowWrite: { kind: "folder", list: true, guarded: true, help: "more folders that may be written" },
  env: { kind: "variable", list: true, guarded: true, help: "pass NAME or NAME=VALUE to commands and checks" },
  sandbox: { kind: "toggle", default: "true", guarded: true, offHelp: "run commands without a sandbox" },
  stateDir: {
    kind: "folder",
    guarded: true,
    help: "where the journal is kept (default: .milepost in the workspace)",
  },
} as const;
