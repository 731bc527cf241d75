// The lines in which tools say how their build is going. For a tool that is not listed, a problem
// stands until the tool has reacted to an edit without printing it again.

/** What a line says about the build. */
export interface Progress {
  kind:
    /** A build has begun, which will report every problem anew and then say that it has finished. */
    | "started"
    /** The program has started again, so its earlier problems are past. */
    | "restarted"
    /** A build has finished, and has just reported all of its problems. */
    | "finished"
    /** A build has finished with no error. */
    | "clean"
    /** The tool is at work, and may or may not say when it has finished. */
    | "working"
    /** The tool will compile this file again when it is next asked for. */
    | "reloaded";
  file?: string | undefined;
}

const PROGRESS_LINES: readonly (readonly [Progress["kind"], RegExp])[] = [
  ["started", /Starting (?:incremental )?compilation|^\[watch\] build started/],
  [
    "restarted",
    /^Restarting '|^\[nodemon\] restarting|\[vite\] server restarted|File change detected! Restarting/,
  ],
  [
    "clean",
    /\bFound 0 errors\b|\bcompiled successfully\b|^ ?✓ Compiled\b|^\W*(?:re)?built in \d|\bbuild succe(?:eded|ssful)/i,
  ],
  ["finished", /\bFound \d+ errors?\b|\bcompiled with \d|^\[watch\] build finished/],
  ["reloaded", /\] (?:\(\w+\) )?(?:page reload|hmr update) ([^\s,]+)/],
  ["working", /^\W*(?:re)?(?:building|compiling)\b.*(?:\.\.\.|…)$/i],
];

/** What this line says about the build, if anything. */
export function progressIn(text: string): Progress | undefined {
  for (const [kind, pattern] of PROGRESS_LINES) {
    const found = pattern.exec(text);
    if (found) return { kind, file: found[1] };
  }
  return undefined;
}
