// What `hooks doctor` and the hook that it runs agree on.

/** With this variable set, a hook keeps its state in memory, and describes itself on stderr. */
export const TRIAL_VARIABLE = "IS_AI_AGENT_DOCTOR";

/** Holds the top of the project, for a bundle that is tried before it is put there. */
export const TRIAL_TOP_VARIABLE = "IS_AI_AGENT_DOCTOR_TOP";

/** The start of that line, which goes on in JSON. */
export const TRIAL_PREFIX = "is-ai-agent doctor: ";

/** What a hook says of itself. */
export interface TrialReport {
  plugin: string;
  onError: "allow" | "deny" | undefined;
  timeoutMs: number | undefined;
  handlers: string[];
  isDenied: boolean;
  /** What the handlers decided, whatever the host can take of it. */
  result: { deny?: string; ask?: string; rewrite?: string; context?: string; message?: string };
  /** Why an installed guard must be installed again. */
  notice: string | undefined;
  failure: string | undefined;
}
