// The scripted model: it makes its tool calls one by one, then says that it is done.

/** A tool call. With none, the model answers with text. */
export interface Call {
  /** Empty for an agent that has no tools, and finds its commands in the model's text. */
  name: string;
  /** Codex offers an MCP server's tools inside one of these. */
  namespace?: string;
  /** Text is for a tool that takes no JSON, as Codex's apply_patch does. */
  input: object | string;
}

/** Agents pair a result with its call by this. */
function callId(): string {
  return `call_${crypto.randomUUID().slice(0, 8)}`;
}

type Event = Record<string, unknown>;

const TEXT = "The probe has run.";
const TOOL_RESULT =
  /"role":"tool"|"type":"(tool_result|(function|custom_tool)_call_output)"|"functionResponse":/g;
/** Cline goes on until it is given this. */
const FINISH: Call = { name: "submit_and_exit", input: { summary: TEXT, verified: true } };

function chat(call?: Call): (Event | string)[] {
  const chunk = (delta: object, finish_reason: string | null): Event => ({
    id: "chat_1",
    object: "chat.completion.chunk",
    created: 1,
    model: "mock",
    choices: [{ index: 0, delta, finish_reason }],
  });
  const tool_calls = call?.name && [{
    index: 0,
    id: callId(),
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  }];
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return [
    chunk(
      { role: "assistant", ...tool_calls ? { tool_calls } : { content: call?.input ?? TEXT } },
      null,
    ),
    { ...chunk({}, tool_calls ? "tool_calls" : "stop"), usage },
    "[DONE]",
  ];
}

function responses(call?: Call): Event[] {
  const item = call
    ? {
      call_id: callId(),
      name: call.name,
      namespace: call.namespace,
      ...typeof call.input === "string"
        ? { type: "custom_tool_call", input: call.input }
        : { type: "function_call", arguments: JSON.stringify(call.input) },
    }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: TEXT }] };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  const output = [{ id: `item_${callId()}`, status: "completed", ...item }];
  return [
    { type: "response.created", response: { id: "resp_1" } },
    { type: "response.output_item.done", output_index: 0, item: output[0] },
    { type: "response.completed", response: { id: "resp_1", status: "completed", output, usage } },
  ];
}

function anthropic(call?: Call): Event[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = `msg_${crypto.randomUUID()}`;
  const [content_block, delta] = call
    ? [
      { type: "tool_use", id: callId(), name: call.name, input: {} },
      { type: "input_json_delta", partial_json: JSON.stringify(call.input) },
    ]
    : [{ type: "text", text: "" }, { type: "text_delta", text: TEXT }];
  return [
    {
      type: "message_start",
      message: { id, type: "message", role: "assistant", model: "mock", content: [], usage },
    },
    { type: "content_block_start", index: 0, content_block },
    { type: "content_block_delta", index: 0, delta },
    { type: "content_block_stop", index: 0 },
    { type: "message_delta", delta: { stop_reason: call ? "tool_use" : "end_turn" }, usage },
    { type: "message_stop" },
  ];
}

function gemini(call?: Call): Event[] {
  const parts = [call ? { functionCall: { name: call.name, args: call.input } } : { text: TEXT }];
  return [{ candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }] }];
}

const FORMATS = [
  ["/chat/completions", chat],
  ["/responses", responses],
  ["/messages", anthropic],
  [":streamGenerateContent", gemini],
] as const;

function serverSentEvent(event: Event | string): string {
  if (typeof event === "string") return `data: ${event}\n\n`;
  return `${event.type ? `event: ${event.type}\n` : ""}data: ${JSON.stringify(event)}\n\n`;
}

/** Agents make side requests, so the script follows what a request holds and not their count. */
function nextCall(request: { tools?: unknown }, calls: readonly Call[]): Call | undefined {
  const call = calls[JSON.stringify(request).match(TOOL_RESULT)?.length ?? 0] ?? FINISH;
  if (!call.name) return call;
  // Codex lists no MCP tool until the model searches for it, but takes a call all the same.
  const offered = call.namespace ? '"type":"tool_search"' : `"name":"${call.name}"`;
  return JSON.stringify(request.tools ?? []).includes(offered) ? call : undefined;
}

/** The chat format, for a request that does not stream. */
function wholeChat(call?: Call): Response {
  const [first, last] = chat(call) as [{ choices: [{ delta: object }] }, { choices: [object] }];
  const choice = { ...last.choices[0], message: { content: null, ...first.choices[0].delta } };
  return Response.json({ ...last, object: "chat.completion", choices: [choice] });
}

/** Serves on loopback and returns the address. `onRequest` sees each request to the model. */
export function serveModel(calls: readonly Call[], onRequest: (body: string) => void): string {
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen(): void {} },
    async (request) => {
      const { pathname } = new URL(request.url);
      if (pathname.endsWith("/v1/models")) {
        return Response.json({ object: "list", data: [{ id: "mock", object: "model" }] });
      }
      const format = FORMATS.find(([ending]) => pathname.endsWith(ending))?.[1];
      if (!format || request.method !== "POST") return Response.json({}, { status: 404 });
      const body = await request.text();
      onRequest(body);
      const asked = JSON.parse(body);
      const call = nextCall(asked, calls);
      if (format === chat && !asked.stream) return wholeChat(call);
      const events = format(call);
      return new Response(events.map(serverSentEvent).join(""), {
        headers: { "content-type": "text/event-stream" },
      });
    },
  );
  server.unref();
  return `http://127.0.0.1:${server.addr.port}`;
}
