command: pi
args: [--provider, eval, --model, "{model_name}", -p, --, "{prompt}"]
next_args: [--provider, eval, --model, "{model_name}", --continue, -p, --, "{prompt}"]
env:
  PI_OFFLINE: 1
  PI_SKIP_VERSION_CHECK: 1
  PI_TELEMETRY: 0
files:
  .pi/agent/models.json:
    providers:
      eval:
        baseUrl: "{base_url}"
        api: openai-completions
        apiKey: "{api_key}"
        models: [{ id: "{model_name}", contextWindow: "{context_tokens}" }]
when:
  vision:
    files:
      .pi/agent/models.json:
        providers: { eval: { models: [{ input: [text, image] }] } }
install: npm install -g @earendil-works/pi-coding-agent
