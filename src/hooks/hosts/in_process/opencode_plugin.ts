// The plugin that connects OpenCode, or its fork Kilo Code, to a hook. bridge.ts says why it is one
// function that uses nothing from outside.

import type { Fields } from "../adapter.ts";
import type { Answer, AnswerTo, Bridge } from "./bridge.ts";

interface Part {
  type: string;
  text?: string;
  id?: string;
  synthetic?: boolean;
}

interface InSession {
  sessionID: string;
}

interface Version1 {
  directory: string;
  client: {
    tui: { showToast(toast: Fields): Promise<unknown> };
    session: { promptAsync(request: Fields): Promise<unknown> };
  };
}

interface Version1Call extends InSession {
  tool: string;
  args: Fields;
}

interface Version1Result {
  output?: string;
  content?: Part[];
  metadata?: { exit?: number };
}

interface Version1Event {
  type: string;
  properties?: { info?: { id: string; parentID?: string }; sessionID?: string };
}

interface Version2Call extends InSession {
  tool: string;
  input: Fields;
  status?: string;
  error?: { message: string };
  result?: { content?: string | Part[]; metadata?: { exit?: number } };
}

interface Version2Turn extends InSession {
  system: Part[];
  prompt: { text: string };
}

interface Version2 {
  location: { directory: string };
  tool: { hook(name: string, handler: (call: Version2Call) => Promise<void>): Promise<void> };
  session: {
    hook(name: string, handler: (turn: Version2Turn) => Promise<void>): Promise<void>;
    get(session: InSession): Promise<{ parentID?: string }>;
    synthetic(message: InSession & { text: string }): Promise<void>;
  };
}

/** The plugin's default export. Version 1 calls `server`. Version 2 calls `setup`, and needs the id. */
export function connectOpenCode(
  answerTo: AnswerTo,
  { id, limits }: Pick<Bridge, "id" | "limits">,
): object {
  /** Asks the hook from this folder. A denial is thrown, which is how a plugin stops a call. */
  function askerIn(cwd: string, show: (message: string) => void) {
    const starts = new Map<string, Promise<Answer>>();
    async function ask(event: string, session_id: string, fields?: Fields): Promise<Answer> {
      const answer = await answerTo(event, { cwd, session_id, ...fields });
      if (answer.message) show(answer.message);
      if (answer.deny) throw new Error(answer.deny);
      return answer;
    }
    /** The host asks for the system prompt at every turn, but a session starts only once. */
    async function startContext(session: string): Promise<string | undefined> {
      if (!starts.has(session)) starts.set(session, ask("SessionStart", session));
      return (await starts.get(session))?.additionalContext;
    }
    return { ask, startContext };
  }

  function server({ client, directory }: Version1): object {
    const subagents = new Set<string>();
    const resumed = new Set<string>();
    const failed = new Set<string>();
    const { ask, startContext } = askerIn(directory, (message) => {
      client.tui.showToast({ body: { message, variant: "warning" } }).catch(() => {});
    });
    return {
      async "tool.execute.before"({ tool, sessionID }: Version1Call, { args }: { args: Fields }) {
        const { input } = await ask("PreToolUse", sessionID, { tool_name: tool, tool_input: args });
        // New arguments count only if the old object is changed.
        Object.assign(args, input);
      },
      async "tool.execute.after"({ tool, sessionID, args }: Version1Call, result?: Version1Result) {
        const { additionalContext: text } = await ask("PostToolUse", sessionID, {
          tool_name: tool,
          tool_input: args,
          tool_response: result?.output ?? result?.content,
          exit_status: result?.metadata?.exit,
        });
        if (text && result?.content) result.content.push({ type: "text", text });
        else if (text && result) result.output += `\n\n${text}`;
      },
      async "experimental.chat.system.transform"(
        turn: InSession,
        { system }: { system: string[] },
      ) {
        if (!turn.sessionID || subagents.has(turn.sessionID)) return;
        const text = await startContext(turn.sessionID);
        if (text) system.push(text);
      },
      async "chat.message"({ sessionID }: InSession, { parts }: { parts: Part[] }) {
        const typed = parts.filter(({ type, synthetic }) => type === "text" && !synthetic);
        if (!typed[0] || subagents.has(sessionID)) return;
        resumed.delete(sessionID);
        failed.delete(sessionID);
        const prompt = typed.map(({ text }) => text).join("\n");
        const { additionalContext: text } = await ask("UserPromptSubmit", sessionID, { prompt });
        if (text) parts.push({ ...typed[0], id: `${typed.at(-1)?.id}h`, text, synthetic: true });
      },
      async event({ event: { type, properties = {} } }: { event: Version1Event }) {
        const { info, sessionID = "" } = properties;
        if (type === "session.created" && info?.parentID) subagents.add(info.id);
        // After an error or an interruption the turn has not ended by itself.
        if (type === "session.error") failed.add(sessionID);
        if (type !== "session.idle" || subagents.has(sessionID) || failed.has(sessionID)) return;
        const fields = { stop_hook_active: resumed.has(sessionID) };
        const { resume: text } = await ask("Stop", sessionID, fields);
        if (!text) return;
        resumed.add(sessionID);
        const body = { parts: [{ type: "text", text, synthetic: true }] };
        await client.session.promptAsync({ path: { id: sessionID }, body }).catch(() => {});
      },
    };
  }

  async function setup({ location, tool, session }: Version2): Promise<void> {
    const resumed = new Set<string>();
    const { ask, startContext } = askerIn(location.directory, console.error);
    async function isWanted(event: string, sessionID: string): Promise<boolean> {
      return event in limits && !(await session.get({ sessionID })).parentID;
    }
    await tool.hook("execute.before", async (call) => {
      const fields = { tool_name: call.tool, tool_input: call.input };
      call.input = (await ask("PreToolUse", call.sessionID, fields)).input ?? call.input;
    });
    await tool.hook("execute.after", async (call) => {
      const given = call.result?.content ?? call.error?.message ?? [];
      const parts = typeof given === "string" ? [{ type: "text", text: given }] : given;
      const { additionalContext: text } = await ask("PostToolUse", call.sessionID, {
        tool_name: call.tool,
        tool_input: call.input,
        tool_response: parts.map(({ text }) => text).join("\n"),
        failed: call.status === "error",
        exit_status: call.result?.metadata?.exit,
      });
      if (!text || !call.result) return;
      call.result = { ...call.result, content: [...parts, { type: "text", text }] };
    });
    await session.hook("context", async ({ sessionID, system }) => {
      const text = await isWanted("SessionStart", sessionID) && await startContext(sessionID);
      if (text) system.push({ type: "text", text });
    });
    await session.hook("prompt", async ({ sessionID, prompt }) => {
      resumed.delete(sessionID);
      if (!await isWanted("UserPromptSubmit", sessionID)) return;
      const answer = await ask("UserPromptSubmit", sessionID, { prompt: prompt.text });
      if (answer.additionalContext) prompt.text += `\n\n${answer.additionalContext}`;
    });
    await session.hook("experimental.idle", async ({ sessionID }) => {
      if (!await isWanted("Stop", sessionID)) return;
      const { resume } = await ask("Stop", sessionID, { stop_hook_active: resumed.has(sessionID) });
      if (!resume) return;
      resumed.add(sessionID);
      await session.synthetic({ sessionID, text: resume });
    });
  }

  return { id, server, setup };
}
