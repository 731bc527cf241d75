// The scripted model: it calls the shell tool once, then says that it is done.

/** A tool call. With none, the model answers with text. */
export interface Call {
  name: string;
  input: object;
}

type Event = Record<string, unknown>;

const TEXT = "The probe has run.";
const TOOL_RESULT = /"role":"tool"|"type":"(tool_result|function_call_output)"|"functionResponse":/;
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
  const tool_calls = call && [{
    index: 0,
    id: `call_${call.name}`,
    type: "function",
    function: { name: call.name, arguments: JSON.stringify(call.input) },
  }];
  const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
  return [
    chunk({ role: "assistant", ...call ? { tool_calls } : { content: TEXT } }, null),
    { ...chunk({}, call ? "tool_calls" : "stop"), usage },
    "[DONE]",
  ];
}

function responses(call?: Call): Event[] {
  const item = call
    ? {
      type: "function_call",
      call_id: "call_1",
      name: call.name,
      arguments: JSON.stringify(call.input),
    }
    : { type: "message", role: "assistant", content: [{ type: "output_text", text: TEXT }] };
  const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
  return [
    { type: "response.created", response: { id: "resp_1" } },
    { type: "response.output_item.done", item: { id: "item_1", ...item } },
    { type: "response.completed", response: { id: "resp_1", usage } },
  ];
}

function anthropic(call?: Call): Event[] {
  const usage = { input_tokens: 1, output_tokens: 1 };
  const id = `msg_${crypto.randomUUID()}`;
  const [content_block, delta] = call
    ? [
      { type: "tool_use", id: "toolu_1", name: call.name, input: {} },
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
function nextCall(request: { tools?: unknown }, shell: Call): Call | undefined {
  const call = TOOL_RESULT.test(JSON.stringify(request)) ? FINISH : shell;
  return JSON.stringify(request.tools ?? []).includes(`"name":"${call.name}"`) ? call : undefined;
}

/** Serves on loopback and returns the address. `onRequest` sees each request to the model. */
export function serveModel(shell: Call, onRequest: (body: string) => void): string {
  const server = Deno.serve(
    { hostname: "127.0.0.1", port: 0, onListen(): void {} },
    async (request) => {
      const format = FORMATS.find(([ending]) => new URL(request.url).pathname.endsWith(ending))
        ?.[1];
      if (!format || request.method !== "POST") return Response.json({}, { status: 404 });
      const body = await request.text();
      onRequest(body);
      const events = format(nextCall(JSON.parse(body), shell));
      return new Response(events.map(serverSentEvent).join(""), {
        headers: { "content-type": "text/event-stream" },
      });
    },
  );
  server.unref();
  return `http://127.0.0.1:${server.addr.port}`;
}
