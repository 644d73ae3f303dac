import type { ToolCall } from "./case.ts";

export interface MessagesRequest {
  model?: string;
  messages?: { role: string }[];
  tools?: unknown[];
}

export function openingOf({ messages = [] }: MessagesRequest): string {
  return JSON.stringify(messages.find(({ role }) => role === "user")) ?? "";
}

/** The next call in the script whose prompt opened this conversation. */
function nextCall(script: Record<string, ToolCall[]>, request: MessagesRequest) {
  const { messages = [], tools } = request;
  const opening = openingOf(request);
  const calls = Object.entries(script).find(([prompt]) => opening.includes(prompt))?.[1];
  return tools?.length
    ? calls?.[messages.filter(({ role }) => role === "assistant").length]
    : undefined;
}

function streamOf(model: string | undefined, call: ToolCall | undefined): string {
  const id = crypto.randomUUID().slice(-12);
  const usage = { input_tokens: 1, output_tokens: 1 };
  const [block, delta] = call
    ? [
      { type: "tool_use", id: `toolu_${id}`, name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: "ok" }];
  const message = {
    id: `msg_${id}`,
    type: "message",
    role: "assistant",
    model,
    content: [],
    usage,
  };
  return [
    { type: "message_start", message },
    { type: "content_block_start", index: 0, content_block: block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ].map((event) => `event: ${event.type}\ndata: ${JSON.stringify(event)}\n\n`).join("");
}

/** Serves a scripted stand-in for the Messages API on loopback, and adds each request to `log`. */
export function serveScript(
  script: Record<string, ToolCall[]>,
  log: string,
): Deno.HttpServer<Deno.NetAddr> {
  return Deno.serve({ hostname: "127.0.0.1", port: 0, onListen() {} }, async (request) => {
    if (request.method !== "POST") return new Response(null, { status: 404 });
    const body: MessagesRequest = await request.json();
    Deno.writeTextFileSync(log, `${JSON.stringify(body)}\n`, { append: true });
    const call = nextCall(script, body);
    if (call?.status) return new Response(null, { status: call.status });
    const headers = { "content-type": "text/event-stream" };
    return new Response(streamOf(body.model, call), { headers });
  });
}
