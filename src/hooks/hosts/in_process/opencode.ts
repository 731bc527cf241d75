import type { Adapter } from "../adapter.ts";
import { bridged } from "./bridge.ts";

// Any export that is no function disables the file. New arguments count only if the old object is changed.
const CODE = `
export default async ({ client, directory: cwd }) => {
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
`;

function fork(id: "opencode" | "kilo-code", name: string, folder: string): Adapter {
  return {
    ...bridged(id, CODE),
    name,
    folders: [{ variable: "XDG_CONFIG_HOME", name: folder }, { name: `.config/${folder}` }],
    tools: {
      shell: ["bash"],
      read: ["read"],
      edit: ["write", "edit", "apply_patch"],
      keys: { apply_patch: ["patchText"] },
    },
  };
}

export const openCode: Adapter = fork("opencode", "OpenCode", "opencode");
export const kiloCode: Adapter = fork("kilo-code", "Kilo Code", "kilo");
