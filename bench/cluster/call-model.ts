/** A shell command that makes one model call through the proxy. It needs no client, and so costs next to nothing. */
export const CALL_MODEL = `
address=\${OPENAI_BASE_URL#http://}; host=\${address%%/*}
body='{"model":"any","messages":[{"role":"user","content":"What is the answer?"}]}'
exec 3<>"/dev/tcp/\${host%:*}/\${host#*:}"
printf 'POST /%s/chat/completions HTTP/1.0\\r\\nhost: %s\\r\\nauthorization: Bearer %s\\r\\ncontent-length: %s\\r\\n\\r\\n%s' \\
  "\${address#*/}" "$host" "$OPENAI_API_KEY" "\${#body}" "$body" >&3
reply=$(cat <&3)
`;
