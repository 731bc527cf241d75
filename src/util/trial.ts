// What `hooks doctor` and the hook that it runs agree on.

/** With this variable set, a hook keeps its state in memory, and describes itself on stderr. */
export const TRIAL_VARIABLE = "IS_AI_AGENT_DOCTOR";

/** The start of that line, which goes on in JSON. */
export const TRIAL_PREFIX = "is-ai-agent doctor: ";

/** What a hook says of itself. */
export interface TrialReport {
  plugin: string;
  onError: "allow" | "deny" | undefined;
  timeoutMs: number | undefined;
  handlers: string[];
  isDenied: boolean;
  failure: string | undefined;
}
