// A model that follows a script, behind the API that a client expects.
import { json } from "node:stream/consumers";

import { serve } from "../../support/network.mjs";

/**
 * @typedef {{ tool: string, values: object }} Call
 *
 * @typedef {object} Api How one maker's API words a conversation.
 * @property {RegExp} route Of the requests that ask for the model's next turn.
 * @property {(request: any, tool: string) => object | undefined} offered How to address one of our
 *   tools, if the request offers it.
 * @property {(request: any) => string[]} results Of the tool calls so far.
 * @property {(address: object, values: object, id: string) => object[]} call The events of a call.
 * @property {(text: string) => object[]} say The events of a last word.
 */

export const LAST_WORD = "The script has ended.";

/**
 * Makes the calls of `script` in turn, which can be replaced between conversations. `results` fills
 * with what the client reports of them, and `request` is all that it last sent.
 * @param {import("node:test").TestContext} t
 * @param {Api} api
 * @param {Call[]} script
 */
export async function scriptedModel(t, api, script) {
  const model = { url: "", script, request: "", results: /** @type {string[]} */ ([]) };

  /** @param {object} request */
  function nextTurn(request) {
    // Clients also ask small things on the side, such as a title, and offer no tools for those.
    if (!api.offered(request, model.script[0].tool)) {
      return api.say("No tool of the vault was offered.");
    }

    model.request = JSON.stringify(request);
    model.results = api.results(request);
    const step = model.results.length;
    if (step >= model.script.length) {
      return api.say(LAST_WORD);
    }

    const { tool, values } = model.script[step];
    return api.call(api.offered(request, tool), values, `call_${step}`);
  }

  model.url = await serve(t, async (request, response) => {
    if (request.method === "POST" && api.route.test(request.url)) {
      stream(response, nextTurn(await json(request)));
    } else {
      response.writeHead(404).end();
    }
  });
  return model;
}

/**
 * @param {import("node:http").ServerResponse} response
 * @param {{ type?: string }[]} events
 */
function stream(response, events) {
  response.writeHead(200, { "content-type": "text/event-stream" });

  for (const event of events) {
    if (event.type) {
      response.write(`event: ${event.type}\n`);
    }
    response.write(`data: ${JSON.stringify(event)}\n\n`);
  }
  response.end();
}
