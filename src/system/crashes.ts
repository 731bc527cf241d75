import { globals } from "./runtime.ts";
import { warn } from "./stdio.ts";

interface CrashEvent {
  error?: unknown;
  reason?: unknown;
  preventDefault(): void;
}

/** Takes over uncaught exceptions and unhandled rejections. The process ends with the status that `report` gives. */
export function onCrash(report: (error: unknown) => number): void {
  const { Deno } = globals;
  if (!Deno && !globalThis.process) {
    return warn("is-ai-agent: cannot report errors: this runtime has no process object");
  }
  const crash = (error: unknown): void => (Deno ?? globalThis.process).exit(report(error));
  if (!Deno) {
    globalThis.process.on("uncaughtException", crash).on("unhandledRejection", crash);
    return;
  }
  const scope = globalThis as unknown as {
    addEventListener(type: string, listener: (event: CrashEvent) => void): void;
  };
  for (const [type, key] of [["error", "error"], ["unhandledrejection", "reason"]] as const) {
    scope.addEventListener(type, (event) => {
      event.preventDefault();
      crash(event[key]);
    });
  }
}
