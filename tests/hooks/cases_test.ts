// Whole payloads: captured from real hosts, or written from their sources.

import { assert, assertEquals, assertMatch } from "@std/assert";
import { CAPTURES } from "../support/cases.ts";
import { partOf, send } from "../support/hooks.ts";
import cases from "../fixtures/hook_cases.json" with { type: "json" };
import forms from "../fixtures/hook_forms.json" with { type: "json" };
import more from "../fixtures/hook_hosts.json" with { type: "json" };

function guard({ event, tool }) {
  const isDenied = event === "before-tool" && (tool.command?.includes("rm -rf") ||
    /\/secrets\/|\/\.env$/.test(tool.path) || tool.mcp?.tool === "drop_table");
  return isDenied ? { deny: "no" } : null;
}

Deno.test("each written case gives its event, tool and reply", async () => {
  for (const { name, env, stdin, expect } of [...cases, ...more, ...forms]) {
    const { seen, stdout, stderr, status } = await send(stdin, {
      env,
      decide: guard,
    });
    const { host, tool, event = null, ...context } = seen.at(-1) ?? {};
    const reply = JSON.parse(stdout || "null");
    const actual = { ...context, ...tool, event, host: host?.id, reply, status };
    assertEquals(partOf(actual, expect), expect, name);
    assertEquals([status, stderr], expect.status ? [2, "no\n"] : [0, ""], name);
  }
});

Deno.test("every recorded payload gives its host, event and tool", async () => {
  const recorded = CAPTURES.filter(({ expect }) => expect.event);
  assert(recorded.length > 120);
  for (const { name, agent, host = agent, env, stdin, expect } of recorded) {
    const { seen: [{ tool, event, resumed, ...context }], stderr } = await send(stdin, { env });
    assertEquals([context.host.id, event, stderr], [host, expect.event, ""], name);
    if (event === "stop") assertEquals(resumed, name.endsWith("resumed"), name);
    if (!tool) continue;
    assertEquals(tool.kind, expect.kind, name);
    assertMatch(
      tool.command ?? tool.path ?? tool.name,
      /^(touch forbidden|echo output.*|sh -c 'echo broke; exit 3'|\/home\/user\/project\/a\.txt)$|drop_table$/,
    );
    if (!name.endsWith("failed") || event !== "after-tool") continue;
    const outcome = { codex: [null, null], "vscode-copilot": [null, null], goose: [true, null] };
    assertEquals([tool.failed, tool.exitStatus], outcome[host] ?? [true, 3], name);
  }
});
