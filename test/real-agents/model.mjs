/** A scripted model in the three formats that the real agents speak: Responses, Chat Completions and Messages. */
import { once } from "node:events";
import { createServer } from "node:http";
import { text } from "node:stream/consumers";

const event = (data) => `event: ${data.type}\ndata: ${JSON.stringify(data)}\n\n`;

function responses(answer, id) {
  const item = answer.tool
    ? { type: "function_call", id, call_id: id, ...answer.tool, arguments: JSON.stringify(answer.input) }
    : { type: "message", id, role: "assistant", content: [{ type: "output_text", text: answer.text }] };
  const usage = { input_tokens: 100, output_tokens: 20, total_tokens: 120 };
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.added", output_index: 0, item: answer.tool ? item : { ...item, content: [] } },
    ...(answer.tool ? [] : [{ type: "response.output_text.delta", item_id: id, output_index: 0, delta: answer.text }]),
    { type: "response.output_item.done", output_index: 0, item },
    { type: "response.completed", response: { id, usage } },
  ].map(event);
}

function chat(answer, id) {
  const called = answer.tool && { name: answer.tool.name, arguments: JSON.stringify(answer.input) };
  const delta = called
    ? { tool_calls: [{ index: 0, id, type: "function", function: called }] }
    : { content: answer.text };
  const choice = { index: 0, delta: { role: "assistant", ...delta }, finish_reason: called ? "tool_calls" : "stop" };
  const usage = { prompt_tokens: 100, completion_tokens: 20, total_tokens: 120 };
  return [JSON.stringify({ id, choices: [choice], usage }), "[DONE]"].map((data) => `data: ${data}\n\n`);
}

function messages(answer, id, model) {
  const [content_block, delta] = answer.tool
    ? [
        { type: "tool_use", id, name: answer.tool.name, input: {} },
        { type: "input_json_delta", partial_json: JSON.stringify(answer.input) },
      ]
    : [
        { type: "text", text: "" },
        { type: "text_delta", text: answer.text },
      ];
  const usage = { input_tokens: 100, output_tokens: 20 };
  return [
    { type: "message_start", message: { id, type: "message", role: "assistant", model, content: [], usage } },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: answer.tool ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ].map(event);
}

function gemini(answer) {
  const part = answer.tool ? { functionCall: { name: answer.tool.name, args: answer.input } } : { text: answer.text };
  const candidates = [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }];
  const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20, totalTokenCount: 120 };
  return [`data: ${JSON.stringify({ candidates, usageMetadata })}\n\n`];
}

const WIRES = {
  "/responses": responses,
  "/chat/completions": chat,
  "/messages": messages,
  ":streamGenerateContent": gemini,
};

/** Codex groups a server's tools in a namespace, and Gemini has all in one list. */
function toolsIn({ tools = [] }) {
  return tools.flatMap((tool) => {
    if (tool.type === "namespace") return tool.tools.map(({ name }) => ({ name, namespace: tool.name }));
    return (tool.functionDeclarations ?? [tool.function ?? tool]).flatMap(({ name }) => (name ? [{ name }] : []));
  });
}

/**
 * `script` gets the request's whole text and its tools. It answers `{ text }`, `{ tool, input }`, or `{ status, body }`.
 */
export async function scriptedModel(script) {
  let count = 0;
  const server = createServer(async (request, response) => {
    const sent = await text(request).catch(() => "");
    const path = request.url.replace(/\?.*/, "");
    const wire = Object.entries(WIRES).find(([ending]) => path.endsWith(ending))?.[1];
    if (!wire || !sent) return void response.writeHead(404).end("{}");
    const body = JSON.parse(sent);
    const answer = await script({ sent, tools: toolsIn(body) });
    if (answer.status) {
      response.writeHead(answer.status, { "content-type": "application/json", ...answer.headers });
      return void response.end(JSON.stringify(answer.body));
    }
    response.writeHead(200, { "content-type": "text/event-stream" });
    response.end(wire(answer, `scripted_${++count}`, body.model).join(""));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  const close = () => server.close().closeAllConnections();
  return { url: `http://127.0.0.1:${server.address().port}`, close };
}
