// The fields that every host sends, each in its own way.

import type { Payload } from "./host_entry.ts";

/** The first of these that is text, and not empty. */
export function firstText(...values: unknown[]): string | null {
  return values.find((value): value is string => typeof value === "string" && value !== "") ?? null;
}

/** The host's own name for the event. */
export function eventNameOf(input: Payload): string | null {
  return firstText(input.hook_event_name, input.hookEventName);
}

/** The session's id. Cursor calls it a conversation. */
export function sessionIdOf(input: Payload): string | null {
  const ids = [input.conversation_id, input.session_id, input.sessionId];
  return firstText(...ids.map((id) => typeof id === "number" ? String(id) : id));
}

/** The project's folder. The process's own may be the plugin's, so it is never used. */
export function cwdOf(input: Payload): string | null {
  const roots: unknown[] = Array.isArray(input.workspace_roots) ? input.workspace_roots : [];
  const folder = firstText(input.cwd, roots[0], input.workspaceRoot);
  // On Windows, Cursor sends a URL's path: /c:/Users.
  return folder?.[0] === "/" && folder[2] === ":" ? folder.slice(1) : folder;
}

/** Whether the agent is only still going because a hook resumed it. */
export function isResumed(input: Payload): boolean {
  return input.stop_hook_active === true || input.stopHookActive === true ||
    Number(input.loop_count) > 0;
}
