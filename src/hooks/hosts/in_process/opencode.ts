import type { Adapter } from "../adapter.ts";
import { inFolder, type Setup } from "../setup.ts";
import { bridged, bridgedSetup } from "./bridge.ts";

// Version 1 calls `server`, where new arguments count only if the old object is changed. Version 2 calls
// `setup`, and skips in silence a file whose default export has no id.
const CODE = `
const server = async ({ client, directory: cwd }) => {
  const [starts, subagents, resumed, failed] = [new Map(), new Set(), new Set(), new Set()];
  async function answer(event, session_id, fields) {
    const given = await answerTo(event, { cwd, session_id, ...fields });
    const body = { message: given.message, variant: "warning" };
    if (given.message) client.tui.showToast({ body }).catch(() => {});
    if (given.deny) throw new Error(given.deny);
    return given;
  }
  return {
    async "tool.execute.before"({ tool, sessionID }, { args }) {
      const { input } = await answer("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
      Object.assign(args, input);
    },
    async "tool.execute.after"({ tool, sessionID, args }, result) {
      const { additionalContext: text } = await answer("PostToolUse", sessionID, {
        tool_name: tool,
        tool_input: args,
        tool_response: result?.output ?? result?.content,
        exit_status: result?.metadata?.exit,
      });
      if (text && result?.content) result.content.push({ type: "text", text });
      else if (text && result) result.output += "\\n\\n" + text;
    },
    async "experimental.chat.system.transform"({ sessionID }, { system }) {
      if (!sessionID || subagents.has(sessionID)) return;
      if (!starts.has(sessionID)) starts.set(sessionID, answer("SessionStart", sessionID));
      const { additionalContext: text } = await starts.get(sessionID);
      if (text) system.push(text);
    },
    async "chat.message"({ sessionID }, { parts }) {
      const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
      if (typed.length === 0 || subagents.has(sessionID)) return;
      resumed.delete(sessionID);
      failed.delete(sessionID);
      const prompt = typed.map(({ text }) => text).join("\\n");
      const { additionalContext: text } = await answer("UserPromptSubmit", sessionID, { prompt });
      if (text) parts.push({ ...typed[0], id: typed.at(-1).id + "h", text, synthetic: true });
    },
    async event({ event: { type, properties: { info, sessionID: id } = {} } }) {
      if (type === "session.created" && info.parentID) subagents.add(info.id);
      // After an error or an interruption the turn has not ended by itself.
      if (type === "session.error") failed.add(id);
      if (type !== "session.idle" || subagents.has(id) || failed.has(id)) return;
      const { resume: text } = await answer("Stop", id, { stop_hook_active: resumed.has(id) });
      if (!text) return;
      resumed.add(id);
      const body = { parts: [{ type: "text", text, synthetic: true }] };
      await client.session.promptAsync({ path: { id }, body }).catch(() => {});
    },
  };
};

async function setup({ location: { directory: cwd }, tool, session }) {
  const [starts, resumed] = [new Map(), new Set()];
  async function answer(event, session_id, fields) {
    const given = await answerTo(event, { cwd, session_id, ...fields });
    if (given.message) console.error(given.message);
    if (given.deny) throw new Error(given.deny);
    return given;
  }
  const isSubagent = async (sessionID) => !!(await session.get({ sessionID })).parentID;
  await tool.hook("execute.before", async (call) => {
    const fields = { tool_name: call.tool, tool_input: call.input };
    call.input = (await answer("PreToolUse", call.sessionID, fields)).input ?? call.input;
  });
  await tool.hook("execute.after", async (call) => {
    const given = call.result?.content ?? call.error?.message ?? [];
    const parts = typeof given === "string" ? [{ type: "text", text: given }] : given;
    const { additionalContext: text } = await answer("PostToolUse", call.sessionID, {
      tool_name: call.tool,
      tool_input: call.input,
      tool_response: parts.map(({ text }) => text).join("\\n"),
      failed: call.status === "error",
      exit_status: call.result?.metadata?.exit,
    });
    if (text && call.result) call.result = { ...call.result, content: [...parts, { type: "text", text }] };
  });
  await session.hook("context", async ({ sessionID, system }) => {
    if (!HOOKS.SessionStart || await isSubagent(sessionID)) return;
    if (!starts.has(sessionID)) starts.set(sessionID, answer("SessionStart", sessionID));
    const { additionalContext: text } = await starts.get(sessionID);
    if (text) system.push({ type: "text", text });
  });
  await session.hook("prompt", async ({ sessionID, prompt }) => {
    resumed.delete(sessionID);
    if (!HOOKS.UserPromptSubmit || await isSubagent(sessionID)) return;
    const { additionalContext } = await answer("UserPromptSubmit", sessionID, { prompt: prompt.text });
    if (additionalContext) prompt.text += "\\n\\n" + additionalContext;
  });
  await session.hook("experimental.idle", async ({ sessionID }) => {
    if (!HOOKS.Stop || await isSubagent(sessionID)) return;
    const { resume: text } = await answer("Stop", sessionID, { stop_hook_active: resumed.has(sessionID) });
    if (!text) return;
    resumed.add(sessionID);
    await session.synthetic({ sessionID, text });
  });
}

// Two guards must not share an id, and their files' names differ.
export default { id: "is-ai-agent." + import.meta.url.split(/[?#]/)[0].split("/").slice(-3).join("."), server, setup };
`;

function fork(id: "opencode" | "kilo-code", name: string, folder: string): Adapter {
  return {
    ...bridged(id),
    name,
    folders: [{ variable: "XDG_CONFIG_HOME", name: folder }, { name: `.config/${folder}` }],
    tools: {
      shell: ["bash", "shell"],
      read: ["read"],
      edit: ["write", "edit", "apply_patch", "patch"],
      keys: { apply_patch: ["patchText"], patch: ["patchText"] },
    },
  };
}

export const openCode: Adapter = fork("opencode", "OpenCode", "opencode");
export const kiloCode: Adapter = fork("kilo-code", "Kilo Code", "kilo");

export const openCodeSetup = (): Setup => ({
  ...bridgedSetup("opencode", CODE),
  ...inFolder(".opencode", "plugins/NAME.js", "opencode"),
  signs: [".opencode", "opencode.json"],
  readsFromSubfolder: true,
});

export const kiloCodeSetup = (): Setup => ({
  ...bridgedSetup("kilo-code", CODE),
  ...inFolder(".kilo", "plugins/NAME.js", "kilo"),
  readsFromSubfolder: true,
});
