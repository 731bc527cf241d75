/**
 * Logs, errors and prompts that suit whoever is reading: an agent or a person.
 *
 * @module
 */

export { canPrompt } from "./can_prompt.ts";
export { describeError, type ErrorDescription } from "./describe_error.ts";
export { createLogger, type Logger, type LoggerOptions, type LogMethod } from "./logger.ts";
export { type Mode, type ModeOptions, resolveMode } from "./mode.ts";
export { reportErrors } from "./report_errors.ts";
