/** For each real agent: its packages, what points it at a model server, and how its model writes a file. */

const json = JSON.stringify;

export const AGENTS = {
  codex: {
    packages: ["@agentclientprotocol/codex-acp@2.13.0", "@openai/codex@0.172.0"],
    files: (url) => ({
      ".codex/config.toml": `model = "scripted"
model_provider = "scripted"
check_for_update_on_startup = false
web_search = "disabled"
[analytics]
enabled = false
[model_providers.scripted]
name = "scripted"
base_url = "${url}/v1"
wire_api = "responses"
`,
    }),
    env: () => ({}),
    write: (path, text) => ["exec_command", { cmd: `printf '${text}' > ${path}`, login: false }],
  },
  opencode: {
    packages: ["opencode-ai@1.19.5"],
    files: (url) => ({
      ".config/opencode/opencode.json": json({
        model: "scripted/scripted",
        provider: {
          scripted: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1`, apiKey: "none" },
            models: { scripted: { limit: { context: 200_000, output: 8000 }, cost: { input: 1, output: 5 } } },
          },
        },
      }),
    }),
    env: () => ({
      ...Object.fromEntries(
        ["AUTOUPDATE", "MODELS_FETCH", "LSP_DOWNLOAD", "DEFAULT_PLUGINS"].map((name) => [
          `OPENCODE_DISABLE_${name}`,
          "1",
        ]),
      ),
      npm_config_offline: "true",
    }),
    write: (filePath, content) => ["write", { filePath, content }],
  },
  claude: {
    packages: ["@agentclientprotocol/claude-agent-acp@0.117.1"],
    files: () => ({}),
    env: (url) => ({
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: "none",
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
    }),
    write: (file_path, content) => ["Write", { file_path, content }],
  },
  gemini: {
    packages: ["@google/gemini-cli@0.72.0"],
    files: () => ({
      ".gemini/settings.json": json({
        security: { auth: { selectedType: "gemini-api-key" }, folderTrust: { enabled: false } },
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        model: { name: "gemini-2.5-flash" },
      }),
    }),
    env: (url) => ({ GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: "none" }),
    write: (file_path, content) => ["write_file", { file_path, content }],
  },
  pi: {
    packages: ["pi-acp@0.0.34", "@earendil-works/pi-coding-agent@1.11.0"],
    files: (url) => ({
      ".pi/agent/models.json": json({
        providers: {
          scripted: { baseUrl: `${url}/v1`, api: "openai-completions", apiKey: "none", models: [{ id: "scripted" }] },
        },
      }),
      ".pi/agent/settings.json": json({ defaultProvider: "scripted", defaultModel: "scripted", quietStartup: true }),
    }),
    env: () => ({ PI_OFFLINE: "1", PI_SKIP_VERSION_CHECK: "1", PI_TELEMETRY: "0" }),
    write: (path, content) => ["write", { path, content }],
  },
};
