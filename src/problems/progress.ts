// The lines in which tools say how their build is going. For a tool that is not listed, a line that it
// also printed as it started stands for a finished build.

/** What a line says about the build. */
export interface Progress {
  /** After `started` the tool will say that it has ended. After `working` it may not. */
  kind: "started" | "working" | "passed" | "ended";
  /** The tool that speaks like this, if it reports all of its problems after every build. */
  builder?: string | undefined;
}

const PROGRESS_LINES: readonly (readonly [Progress["kind"], RegExp, builder?: string])[] = [
  ["started", /Starting (?:incremental )?compilation|^\[watch\] build started/],
  ["passed", /\bFound 0 errors\b/, "tsc"],
  ["ended", /\bFound \d+ errors?\b/, "tsc"],
  ["passed", /\bcompiled successfully\b/i, "webpack"],
  ["ended", /\bcompiled with \d/, "webpack"],
  ["ended", /^\[watch\] build finished/, "esbuild"],
  [
    "passed",
    /^ ?✓ Compiled\b|^\W*(?:re)?built in \d|\bbuild succe(?:eded|ssful)|^Completed running '/i,
  ],
  ["working", /^\W*(?:re)?(?:building|compiling)\b.*(?:\.\.\.|…)$/i],
];

/** What this line says about the build, if anything. */
export function progressIn(text: string): Progress | undefined {
  const [kind, , builder] = PROGRESS_LINES.find(([, pattern]) => pattern.test(text)) ?? [];
  return kind && { kind, builder };
}
