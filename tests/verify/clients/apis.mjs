// As much of each maker's API as a call of a tool takes.

/** @typedef {import("./model.mjs").Api} Api */

/**
 * Clients put the server's name before a tool's, each in its own way.
 * @param {{ name?: string }[]} tools
 * @param {string} tool
 */
function addressAmong(tools, tool) {
  const found = tools.find(({ name }) => name?.endsWith(tool));
  return found && { name: found.name };
}

/** @param {string | { text?: string }[]} content */
function textOf(content) {
  return typeof content === "string" ? content : content.map((part) => part.text).join("\n");
}

/** @type {Api} */
export const ANTHROPIC = {
  route: /^\/v1\/messages(\?|$)/,

  offered: (request, tool) => addressAmong(request.tools ?? [], tool),

  results(request) {
    const blocks = request.messages.flatMap((message) => message.content);
    const results = blocks.filter((block) => block.type === "tool_result");
    return results.map((result) => textOf(result.content));
  },

  call(address, values, id) {
    const block = { type: "tool_use", id, ...address, input: {} };
    const delta = { type: "input_json_delta", partial_json: JSON.stringify(values) };
    return anthropicMessage(id, { block, delta, stop_reason: "tool_use" });
  },

  say(text) {
    const block = { type: "text", text: "" };
    const delta = { type: "text_delta", text };
    return anthropicMessage("last", { block, delta, stop_reason: "end_turn" });
  },
};

/**
 * @param {string} id
 * @param {{ block: object, delta: object, stop_reason: string }} content
 */
function anthropicMessage(id, { block, delta, stop_reason }) {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const message = { id, type: "message", role: "assistant", model: "script", content: [], usage };

  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason }, usage },
    { type: "message_stop" },
  ];
}

/** @type {Api} */
export const OPENAI = {
  route: /^\/v1\/responses$/,

  offered(request, tool) {
    const namespaces = (request.tools ?? []).filter(({ type }) => type === "namespace");
    const ours = namespaces.find(({ tools }) => addressAmong(tools, tool));
    if (ours) {
      return { namespace: ours.name, ...addressAmong(ours.tools, tool) };
    }
    return addressAmong(request.tools ?? [], tool);
  },

  results(request) {
    const results = request.input.filter((item) => item.type === "function_call_output");
    return results.map((result) => textOf(result.output));
  },

  call(address, values, id) {
    const call = { call_id: id, ...address, arguments: JSON.stringify(values) };
    return openAiResponse(id, { type: "function_call", ...call });
  },

  say(text) {
    const content = [{ type: "output_text", text }];
    return openAiResponse("last", { type: "message", role: "assistant", content });
  },
};

/**
 * @param {string} id
 * @param {object} item
 */
function openAiResponse(id, item) {
  return [
    { type: "response.created", response: { id } },
    { type: "response.output_item.done", item },
    { type: "response.completed", response: { id } },
  ];
}

/** @type {Api} */
export const GOOGLE = {
  route: /:streamGenerateContent/,

  offered(request, tool) {
    const tools = (request.tools ?? []).flatMap((group) => group.functionDeclarations ?? []);
    return addressAmong(tools, tool);
  },

  results(request) {
    const parts = request.contents.flatMap((content) => content.parts);
    const responses = parts.flatMap((part) => part.functionResponse?.response ?? []);
    return responses.map((response) => response.output ?? JSON.stringify(response));
  },

  call: (address, args, id) => googleTurn({ functionCall: { id, ...address, args } }),

  say: (text) => googleTurn({ text }),
};

/** @param {object} part */
function googleTurn(part) {
  return [{ candidates: [{ content: { role: "model", parts: [part] }, finishReason: "STOP" }] }];
}
