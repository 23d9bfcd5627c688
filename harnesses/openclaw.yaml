command: openclaw
args: [agent, --local, --session-id, "{session_id}", "--message={prompt}"]
env:
  OPENCLAW_NO_AUTO_UPDATE: 1
  OPENCLAW_DISABLE_BONJOUR: 1
  OPENCLAW_OFFLINE: 1
files:
  .openclaw/openclaw.json:
    agents:
      defaults:
        model: { primary: "eval/{model_name}" }
        workspace: "{workspace}"
        skipBootstrap: true
    models:
      catalogRefresh: { enabled: false }
      providers:
        eval:
          baseUrl: "{base_url}"
          apiKey: "{api_key}"
          api: openai-completions
          models: [{ id: "{model_name}", name: "{model_name}", contextWindow: "{context_tokens}", maxTokens: 8192 }]
    telemetry: { enabled: false }
    update: { checkOnStart: false }
when:
  vision:
    files:
      .openclaw/openclaw.json:
        models: { providers: { eval: { models: [{ input: [text, image] }] } } }
install: npm install -g openclaw
