// The extension that connects Pi to a hook. bridge.ts says why it is one function that uses nothing from
// outside.

import type { Fields } from "../adapter.ts";
import type { Answer, AnswerTo } from "./bridge.ts";

interface Context {
  cwd: string;
  sessionManager: { getSessionId(): string };
  ui: {
    notify(text: string, level: string): void;
    /** Gives false when nobody is there. */
    confirm(title: string, text: string): Promise<boolean>;
  };
}

interface Events {
  tool_call: { toolName: string; input: Fields };
  tool_result: { toolName: string; input: Fields; content: { text?: string }[]; isError: boolean };
  input: { text: string; source: string };
  session_start: unknown;
  before_agent_start: unknown;
  agent_before_settle: { entries: unknown[]; outcome: string };
}

interface Pi {
  on<Name extends keyof Events>(
    name: Name,
    handler: (event: Events[Name], context: Context) => unknown,
  ): void;
}

/** The extension's default export. */
export function connectPi(answerTo: AnswerTo): (pi: Pi) => void {
  function hidden(content: string): Fields {
    return { customType: "hook", content, display: false };
  }
  async function ask(event: string, context: Context, fields?: Fields): Promise<Answer> {
    const session_id = context.sessionManager.getSessionId();
    const answer = await answerTo(event, { cwd: context.cwd, session_id, ...fields });
    if (answer.message) context.ui.notify(answer.message, "warning");
    return answer;
  }
  return (pi) => {
    /** Context for the model, which Pi takes only as the next turn starts. */
    const pending: (string | undefined)[] = [];
    let hasStarted = false;
    let isResumed = false;
    pi.on("tool_call", async ({ toolName, input }, context) => {
      const answer = await ask("PreToolUse", context, { tool_name: toolName, tool_input: input });
      if (answer.deny) return { block: true, reason: answer.deny };
      if (answer.ask && !await context.ui.confirm("Run this call?", answer.ask)) {
        return { block: true, reason: `The user has not approved this call: ${answer.ask}` };
      }
      // New arguments count only if the old object is changed.
      Object.assign(input, answer.input);
    });
    pi.on("tool_result", async ({ toolName, input, content, isError }, context) => {
      const output = content.map(({ text }) => text).join("\n");
      const { additionalContext: text } = await ask("PostToolUse", context, {
        tool_name: toolName,
        tool_input: input,
        tool_response: output,
        failed: isError,
        exit_status: isError ? Number(/exited with code (\d+)\s*$/.exec(output)?.[1]) : 0,
      });
      if (text) return { content: [...content, { type: "text", text }] };
    });
    pi.on("input", async ({ text: prompt, source }, context) => {
      if (source === "extension") return;
      const { deny, additionalContext } = await ask("UserPromptSubmit", context, { prompt });
      isResumed = false;
      if (!deny) return void pending.push(additionalContext);
      context.ui.notify(deny, "error");
      return { action: "handled" };
    });
    pi.on("session_start", () => void (hasStarted = false));
    pi.on("before_agent_start", async (_, context) => {
      if (!hasStarted) pending.unshift((await ask("SessionStart", context)).additionalContext);
      hasStarted = true;
      const text = pending.splice(0).filter(Boolean).join("\n\n");
      if (text) return { message: hidden(text) };
    });
    pi.on("agent_before_settle", async ({ entries, outcome }, context) => {
      if (outcome !== "completed") return;
      const { resume } = await ask("Stop", context, { stop_hook_active: isResumed });
      if (!resume) return;
      isResumed = true;
      const entry = { type: "custom_message", ...hidden(resume) };
      return { entries: [...entries, entry], continue: true };
    });
  };
}
