// The entry point of the stand-alone executable. It has no script file to start as a
// supervisor, so it starts itself with a flag that main.ts defines.

declare const SUPERVISOR_FLAG: string;

if (globalThis.process.argv[2] === SUPERVISOR_FLAG) {
  await (await import("../../src/background/supervisor.ts")).supervise();
} else {
  await import("../../cli.ts");
}

export {};
