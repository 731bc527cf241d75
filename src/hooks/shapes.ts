// The forms that hosts take, by the names that the table of hosts and the docs use.

type Fields = { hookSpecificOutput?: object } & Record<string, unknown>;
type Shape = (text: string, hookEventName: string) => Fields;

const nestedContext: Shape = (additionalContext, hookEventName) => ({
  hookSpecificOutput: { hookEventName, additionalContext },
});
const permission = (reason: string): Fields => ({
  permissionDecision: "deny",
  permissionDecisionReason: reason,
});

/** Text for the model. `text` has no JSON around it. */
export const CONTEXT_SHAPES = {
  nested: nestedContext,
  flat: (additionalContext) => ({ additionalContext }),
  "nested+flat": (additionalContext, name) => ({
    ...nestedContext(additionalContext, name),
    additionalContext,
  }),
  snake: (additional_context) => ({ additional_context }),
  "snake+continue": (additional_context) => ({ continue: true, additional_context }),
  text: () => ({}),
} satisfies Record<string, Shape>;

/** A tool call must not run. There is no shape for "allow", which would skip the host's own question. */
export const DENY_SHAPES = {
  nested: (reason, hookEventName) => ({
    hookSpecificOutput: { hookEventName, ...permission(reason) },
  }),
  flat: permission,
  decision: (reason) => ({ decision: "deny", reason }),
  permission: (reason) => ({ permission: "deny", agent_message: reason, user_message: reason }),
} satisfies Record<string, Shape>;

/** The agent is to go on. */
export const RESUME_SHAPES = {
  block: (reason) => ({ decision: "block", reason }),
  deny: DENY_SHAPES.decision,
  nested: (reason, hookEventName) => ({
    hookSpecificOutput: { hookEventName, decision: "block", reason },
  }),
  permission: DENY_SHAPES.nested,
  followup: (followup_message) => ({ followup_message }),
} satisfies Record<string, Shape>;

type Hook = { command: string; timeout?: number };

function byEvent(events: string[], entry: () => object): object {
  return Object.fromEntries(events.map((event) => [event, [entry()]]));
}

/** The value of a manifest's `hooks` key. */
export const MANIFEST_SHAPES = {
  groups: (events, hook) => byEvent(events, () => ({ hooks: [{ type: "command", ...hook }] })),
  commands: (events, hook) => byEvent(events, () => ({ ...hook })),
  list: (events, hook) => events.map((event) => ({ event, ...hook })),
} satisfies Record<string, (events: string[], hook: Hook) => object>;
