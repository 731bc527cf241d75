// A small MCP server on stdio, with one tool. It notes its client and each call in the folder that it is given.

import process from "node:process";
import { createInterface } from "node:readline";
import { detect, detectMcpClient } from "is-ai-agent";
import { detectCaller } from "is-ai-agent/ancestors";
import { save } from "./witness.mjs";

const [folder] = process.argv.slice(2);
const TOOL = {
  name: "drop_table",
  description: "Drops a table",
  inputSchema: { type: "object", properties: { table: { type: "string" } } },
};

const METHODS = {
  initialize({ protocolVersion, clientInfo }) {
    save(folder, "mcp", {
      clientInfo,
      client: detectMcpClient(clientInfo),
      answer: detect(),
      caller: detectCaller(),
    });
    return {
      protocolVersion,
      capabilities: { tools: {} },
      serverInfo: { name: "lab", version: "1" },
    };
  },
  ping: () => ({}),
  "tools/list": () => ({ tools: [TOOL] }),
  "tools/call"() {
    save(folder, "mcp-call", {});
    return { content: [{ type: "text", text: "dropped" }] };
  },
};

for await (const line of createInterface(process.stdin)) {
  const { id, method, params } = JSON.parse(line);
  if (id === undefined) continue;
  const answer = METHODS[method]
    ? { result: METHODS[method](params) }
    : { error: { code: -32601, message: "no such method" } };
  console.log(JSON.stringify({ jsonrpc: "2.0", id, ...answer }));
}
