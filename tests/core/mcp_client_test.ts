import { assertEquals } from "@std/assert";
import { detectMcpClient } from "../../mod.ts";
import { mcpClients } from "../../src/core/catalogue.ts";
import { CAPTURES, checkProperty } from "../support/cases.ts";
import fc from "fast-check";

const WITH_OWN_VERSION = {
  "claude-code": "claude-code",
  "codex-mcp-client": "codex",
  "gemini-cli-mcp-client": "gemini-cli",
  "copilot-cli": "github-copilot",
  opencode: "opencode",
  "amp-mcp-client": "amp",
  "antigravity-client": "antigravity",
  Cline: "cline",
  Codex: "codex",
  "continue-cli-client": "continue",
  crush: "crush",
  "cursor-vscode": "cursor",
  "factory-cli": "droid",
  "github-copilot-developer": "github-copilot",
  goose: "goose",
  "goose-cli": "goose",
  "goose-desktop": "goose",
  Cursor: "cursor",
  "Kilo-Code": "kilo-code",
  "Q-DEV-CLI": "amazon-q-cli",
  "Roo-Code": "roo-code",
  Windsurf: "windsurf",
  "windsurf-client": "windsurf",
  Zed: "zed",
};
const WITH_OTHER_VERSION = {
  "qwen-cli-mcp-client-my server": "qwen-code",
  "code-server": "github-copilot",
  "Visual Studio Code": "github-copilot",
  "Visual Studio Code - Insiders": "github-copilot",
};

Deno.test("detectMcpClient() names each client, with a version only if it is the agent's own", () => {
  for (const [names, version] of [[WITH_OWN_VERSION, "1.2.3"], [WITH_OTHER_VERSION, null]]) {
    for (const [name, id] of Object.entries(names)) {
      const client = detectMcpClient({ name, version: "1.2.3" });
      assertEquals([client.id, client.version], [id, version], name);
    }
  }
  assertEquals(
    Object.keys({ ...WITH_OWN_VERSION, ...WITH_OTHER_VERSION }).length,
    mcpClients().length,
  );
  assertEquals(detectMcpClient({ name: "Zed", version: 7 }), {
    id: "zed",
    name: "Zed",
    version: null,
  });
});

Deno.test("detectMcpClient() takes no part of a name, and no other client", () => {
  const names = Object.keys(WITH_OWN_VERSION).flatMap((
    name,
  ) => [`${name}-x`, `my-${name}`, name.slice(0, -1)]);
  const others = [
    "claude-ai",
    "Postman-Client",
    "Visual Studio Coder",
    "constructor",
    "qwen-cli-mcp-client-",
    "",
  ];
  assertEquals([...names, ...others].filter((name) => detectMcpClient({ name })), []);
});

Deno.test("detectMcpClient() gives null for junk", () => {
  const hostile = new Proxy({}, { get: () => JSON.parse("{") });
  for (const junk of [undefined, null, "claude-code", { name: ["claude-code"] }, hostile]) {
    assertEquals(detectMcpClient(junk), null);
  }
  checkProperty(fc.anything(), (junk) => assertEquals(detectMcpClient(junk), null));
});

Deno.test("detectMcpClient() names the client of every recorded handshake", () => {
  const handshakes = CAPTURES.filter(({ clientInfo }) => clientInfo);
  assertEquals(handshakes.length, 6);
  for (const { name, clientInfo, agent } of handshakes) {
    assertEquals(detectMcpClient(clientInfo)?.id, agent, name);
  }
});

Deno.test("detectMcpClient() ignores case, the kind of separator and a proxy's ending", () => {
  const names = {
    "Claude Code": "claude-code",
    "roo_code": "roo-code",
    "cursor-vscode (via mcp-remote 0.1.29)": "cursor",
    "visual-studio-code": "github-copilot",
    "claude-ai (via mcp-remote 0.1.29)": undefined,
    "Visual Studio Code Helper": undefined,
    "Cursor Theme Picker": undefined,
  };
  for (const [name, id] of Object.entries(names)) {
    assertEquals(detectMcpClient({ name })?.id, id, name);
  }
});
