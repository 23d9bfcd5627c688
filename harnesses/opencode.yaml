command: opencode
args: [run, --pure]
next_args: [run, --pure, --continue]
stdin: "{prompt}" # as an argument, it would reach the model in quotes
env:
  OPENCODE_DISABLE_AUTOUPDATE: 1
  OPENCODE_DISABLE_MODELS_FETCH: 1
  OPENCODE_DISABLE_LSP_DOWNLOAD: 1
  OPENCODE_DISABLE_DEFAULT_PLUGINS: 1
files:
  .config/opencode/opencode.json:
    model: eval/{model_name}
    enabled_providers: [eval]
    permission: allow # nobody is there to ask
    share: disabled
    provider:
      eval:
        npm: "@ai-sdk/openai-compatible"
        options: { baseURL: "{base_url}", apiKey: "{api_key}" }
        models: { "{model_name}": {} }
when:
  vision:
    files:
      .config/opencode/opencode.json:
        provider:
          eval:
            models: { "{model_name}": { attachment: true, modalities: { input: [text, image], output: [text] } } }
install: npm install -g opencode-ai
