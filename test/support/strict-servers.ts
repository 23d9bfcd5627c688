/** Loopback servers that refuse what each provider documents that it refuses, in that provider's words. */
import { crc32 } from "node:zlib";
import { digest } from "../../src/system/hash.ts";
import { measureImage } from "../../src/tools/images.ts";
import { stream } from "../model/support.ts";
import { modelServer } from "./model-server.ts";

export const refusal = (message, status = 400) => ({
  status,
  body: { type: "error", error: { type: "invalid_request_error", code: status, message } },
});

/** Every object inside a value, itself included. */
function objectsIn(value) {
  if (typeof value !== "object" || value === null) return [];
  return [value, ...Object.values(value).flatMap(objectsIn)];
}

const hasUnion = (schema) => ["oneOf", "anyOf", "allOf"].some((keyword) => keyword in schema);
const isThinking = ({ type }) => type === "thinking";

/** What a thinking block is bound to: all that precedes it, but for cache marks and other thinking. */
function prefixOf({ system, tools, messages }, end) {
  const before = messages.slice(0, end).map(({ content }) => content.filter((block) => !isThinking(block)));
  return digest(JSON.stringify([system, tools, before], (key, value) => (key === "cache_control" ? undefined : value)));
}

function claudeImageRules(messages) {
  const images = objectsIn(messages).filter(({ type }) => type === "image");
  const most = images.length > 20 ? 2000 : 8000;
  for (const { source } of images) {
    const size = measureImage(Buffer.from(source.data, "base64"));
    if (size?.mediaType !== source.media_type) return "Could not process image";
    if (Math.max(size.width, size.height) > most) {
      return `messages.2.content.0.image.source.base64.data: At least one of the image dimensions exceed max allowed size: ${most} pixels`;
    }
  }
}

function claudeThinkingRules(body, model) {
  const { thinking, messages, max_tokens } = body;
  if (model.includes("haiku-4-5")) {
    if (thinking?.type === "adaptive") return "adaptive thinking is not supported on this model";
    if (thinking?.budget_tokens >= max_tokens) return "`max_tokens` must be greater than `thinking.budget_tokens`";
    const first = messages.find(({ role }) => role === "assistant");
    if (thinking?.type !== "enabled" || !first || isThinking(first.content[0])) return;
    return "messages.1.content.0.type: Expected `thinking` or `redacted_thinking`, but found `tool_use`.";
  }
  if (thinking?.type === "enabled") return '"thinking.type.enabled" is not supported for this model.';
  const stale = messages.findIndex(({ content }, at) =>
    content.some((block) => isThinking(block) && block.signature !== prefixOf(body, at)),
  );
  if (stale < 0) return;
  return `messages.${stale}.content.0: Invalid \`signature\` in \`thinking\` block. The block is bound to a different conversation. Remove the block, or set \`thinking.block_binding.prefix_mismatch_behavior\` to "drop_block".`;
}

function claudeEvents({ body }, calls, id) {
  const thought = [
    { type: "thinking", thinking: "" },
    { type: "signature_delta", signature: prefixOf(body, body.messages.length) },
  ];
  const used = calls.map((call, n) => [
    { type: "tool_use", id: `toolu_${id}_${n}`, name: call.name, input: {} },
    { type: "input_json_delta", partial_json: JSON.stringify(call.arguments) },
  ]);
  const blocks = [...(/adaptive|enabled/.test(body.thinking?.type) ? [thought] : []), ...used];
  return [
    { type: "message_start", message: { id: `msg_${id}`, role: "assistant", usage: { input_tokens: 100 } } },
    ...blocks.flatMap(([content_block, delta], index) => [
      { type: "content_block_start", index, content_block },
      { type: "content_block_delta", index, delta },
      { type: "content_block_stop", index },
    ]),
    { type: "message_delta", delta: { stop_reason: "tool_use" }, usage: { output_tokens: 20 } },
    { type: "message_stop" },
  ];
}

/** Amazon's binary framing of events, each given as its type and its payload. */
export function eventStream(events) {
  const uint = (value) => Buffer.from(value.toString(16).padStart(8, "0"), "hex");
  const header = (name, value) =>
    Buffer.from([name.length, ...Buffer.from(name), 7, 0, value.length, ...Buffer.from(value)]);
  const sealed = (...parts) => Buffer.concat([...parts, uint(crc32(Buffer.concat(parts)))]);
  const frames = events.map(([type, payload]) => {
    const head = Buffer.concat([header(":message-type", "event"), header(":event-type", type)]);
    const data = Buffer.from(JSON.stringify(payload));
    return sealed(sealed(uint(16 + head.length + data.length), uint(head.length)), head, data);
  });
  return (response) =>
    response.writeHead(200, { "content-type": "application/vnd.amazon.eventstream" }).end(Buffer.concat(frames));
}

const claude = {
  refuse({ body, path, headers }) {
    const cloud = /invoke|Predict/.test(path);
    if (cloud && (body.model || !body.anthropic_version)) return "anthropic_version: Field required";
    if (!cloud && !headers["x-api-key"]) return "x-api-key header is required";
    if (!body.max_tokens) return "max_tokens: Field required";
    const union = body.tools?.findIndex(({ input_schema = {} }) => hasUnion(input_schema));
    if (union >= 0)
      return `tools.${union}.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level`;
    return claudeImageRules(body.messages) ?? claudeThinkingRules(body, body.model ?? path);
  },
  reply(request, calls, id) {
    const events = claudeEvents(request, calls, id);
    if (!request.path.includes("invoke")) return stream(...events);
    return eventStream(
      events.map((event) => ["chunk", { bytes: Buffer.from(JSON.stringify(event)).toString("base64") }]),
    );
  },
};

const responses = {
  refuse({ body }) {
    if (body.reasoning && !/^gpt-[56]/.test(body.model))
      return "Unsupported parameter: 'reasoning.effort' is not supported with this model.";
    for (const { name, parameters } of (body.tools ?? []).filter(({ type }) => type === "function")) {
      if (hasUnion(parameters))
        return `Invalid schema for function '${name}': schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.`;
      if (objectsIn(parameters).some(({ type, items }) => type === "array" && !items))
        return `Invalid schema for function '${name}': array schema missing items.`;
    }
    const lost = body.input.find(
      ({ type, encrypted_content }) => type === "item_reference" || (type === "reasoning" && !encrypted_content),
    );
    return lost && `Item with id '${lost.id}' not found. Items are not persisted when \`store\` is set to false.`;
  },
  reply({ body }, calls, id) {
    const thought = { type: "reasoning", id: `rs_${id}`, summary: [], encrypted_content: "c2VjcmV0" };
    const items = calls.map(({ name, arguments: input }, n) => {
      const ids = { id: `fc_${id}_${n}`, call_id: `call_${id}_${n}` };
      return { type: "function_call", ...ids, name, arguments: JSON.stringify(input), status: "completed" };
    });
    const both = (item, output_index) =>
      ["added", "done"].map((stage) => ({ type: `response.output_item.${stage}`, output_index, item }));
    return stream(
      { type: "response.created", response: { id: `resp_${id}`, created_at: 1, model: body.model } },
      ...[...(body.reasoning ? [thought] : []), ...items].flatMap(both),
      { type: "response.completed", response: { usage: { input_tokens: 100, output_tokens: 20 } } },
    );
  },
};

const gemini = {
  refuse({ body, path }) {
    const declared = (body.tools ?? []).flatMap(({ functionDeclarations = [] }) => functionDeclarations);
    const isEmpty = ({ type, properties = {} }) => type === "object" && Object.keys(properties).length === 0;
    const empty = declared.findIndex(({ parameters }) => objectsIn(parameters).some(isEmpty));
    if (empty >= 0)
      return `GenerateContentRequest.tools[0].function_declarations[${empty}].parameters.properties: should be non-empty for OBJECT type`;
    const isUntyped = ({ type, items }) => type === "array" && !items?.type && !items?.anyOf;
    if (objectsIn(declared).some(isUntyped))
      return "GenerateContentRequest.tools[0].function_declarations.items: missing field.";
    const firstCalls = body.contents.flatMap(({ parts }) => parts.find((part) => part.functionCall) ?? []);
    if (firstCalls.some((part) => !part.thoughtSignature))
      return "Function call is missing a thought_signature in functionCall parts.";
    if (path.includes("/publishers/") && firstCalls.some((part) => part.functionCall.id))
      return "Unknown name \"id\" at 'contents[1].parts[0].function_call'";
  },
  reply(_, calls) {
    const parts = calls.map(({ name, arguments: args }, n) => ({
      functionCall: { name, args },
      ...(n === 0 && { thoughtSignature: "c2ln" }),
    }));
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 20 };
    return stream({ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }], usageMetadata });
  },
};

function chatReply(calls, id, fields) {
  const tool_calls = calls.map(({ name, arguments: input }, index) => ({
    index,
    id: `call_${id}_${index}`,
    function: { name, arguments: JSON.stringify(input) },
  }));
  return stream({ choices: [{ delta: { ...fields, tool_calls }, finish_reason: "tool_calls" }] }, "[DONE]");
}

const deepseek = {
  refuse: ({ body }) =>
    body.messages.some(({ tool_calls, reasoning_content }) => tool_calls && reasoning_content === undefined) &&
    "The `reasoning_content` in the thinking mode must be passed back to the API.",
  reply: (_, calls, id) => chatReply(calls, id, { reasoning_content: id % 2 ? "" : "Hmm." }),
};

/** With a balance that covers 20,000 tokens of output. */
const openrouter = {
  refuse({ body: { max_tokens = 128_000 } }) {
    const message = `This request requires more credits, or fewer max_tokens. You requested up to ${max_tokens} tokens, but can only afford 20000.`;
    return max_tokens > 20_000 && refusal(message, 402);
  },
  reply: (_, calls, id) => chatReply(calls, id, {}),
};

const ollamaTokens = ({ messages, tools }) => Math.ceil(JSON.stringify([messages, tools]).length / 4);

const ollama = {
  refuse({ body, path }) {
    if (path !== "/api/chat") return { status: 404, body: "404 page not found" };
    if (body.truncate !== false) throw new Error("Ollama would drop the oldest messages in silence.");
    if (objectsIn(body.messages).some((each) => typeof each.arguments === "string"))
      return "json: cannot unmarshal string into Go struct field";
    const error = "the prompt is longer than the context length currently available to the model";
    return ollamaTokens(body) > (body.options?.num_ctx ?? 4096) && { status: 400, body: { error } };
  },
  reply({ body }, calls) {
    const message = {
      role: "assistant",
      content: "",
      thinking: "Hmm.",
      tool_calls: calls.map((call) => ({ function: call })),
    };
    const end = { done: true, done_reason: "stop", prompt_eval_count: ollamaTokens(body), eval_count: 20 };
    const lines = [{ message, done: false }, end].map((line) => `${JSON.stringify(line)}\n`);
    return { status: 200, headers: { "content-type": "application/x-ndjson" }, body: lines.join("") };
  },
};

const DIALECTS = { claude, responses, gemini, deepseek, openrouter, ollama };

/** `script` gives the calls of each reply that is not refused. `refused` collects the refusals. */
export async function strictServer(dialect, script) {
  const { refuse, reply } = DIALECTS[dialect];
  const refused = [];
  let replies = 0;
  const server = await modelServer((request) => {
    const broken = refuse(request);
    if (broken) refused.push(broken);
    const answer = broken || script(request);
    if (Array.isArray(answer)) return reply(request, answer, ++replies);
    return typeof answer === "string" ? refusal(answer) : answer;
  });
  return { ...server, origin: new URL(server.url).origin, refused };
}
