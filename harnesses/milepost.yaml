command: "{node}"
args:
  - "{milepost}"
  - run
  - --file={prompt_file}
  - --workspace={workspace}
  - --model=compatible:{model_name}
  - --base-url={base_url}
  - --context={context_tokens}
  - --session={session_id}
  - --state-dir={sandbox}/state
  - --no-sandbox # the evaluator's sandbox is around it
guided_args: [--guided]
when:
  messages: { args: ["--model=anthropic:{model_name}"] }
  responses: { args: ["--model=openai:{model_name}"] }
  vision: { args: [--vision] }
ok_exit_codes: [0, 1, 3] # unfinished or paused work is still the agent's answer
env:
  MILEPOST_API_KEY: "{api_key}"
read: ["{milepost}"]
install: npm run build
