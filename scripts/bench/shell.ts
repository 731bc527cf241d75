// What the shell version costs.

import { capture, runtimePaths, writeFile } from "../support/project.ts";
import { installedCli } from "./commands.ts";
import { type Bench, benchEnv, medians, type Row } from "./measure.ts";

const RUNS_PER_SAMPLE = 100;

/** The mean of many runs from one shell, since starting a process from here costs more than a run. */
function sampler(bench: Bench, argv: string[], hasAgent: boolean): () => Promise<number> {
  const loop =
    `start=$EPOCHREALTIME; for ((i = 0; i < ${RUNS_PER_SAMPLE}; i++)); do "$@" > /dev/null; status=$?; done
    echo "$start $EPOCHREALTIME $status"`;
  return async () => {
    const output = await capture(["bash", "-c", loop, "bash", ...argv], {
      env: benchEnv(bench, hasAgent),
    });
    const [start = NaN, end = NaN, status] = output.split(" ").map(Number);
    if (status !== (hasAgent ? 0 : 1) && argv[1] !== "-c") {
      throw new Error("the script gave the wrong answer");
    }
    return (end - start) * 1000 / RUNS_PER_SAMPLE;
  };
}

/** The script beside a shell that does nothing. */
export async function shellRows(bench: Bench): Promise<Row[]> {
  const script = writeFile(
    bench.dir,
    "is-ai-agent.sh",
    await capture([runtimePaths().node, installedCli(bench), "shell"]),
  );
  const { floor, ...times } = await medians(Math.ceil(bench.rounds / 2), {
    floor: sampler(bench, ["/bin/sh", "-c", ":"], false),
    "no agent": sampler(bench, ["/bin/sh", script], false),
    "agent, `-o id`": sampler(bench, ["/bin/sh", script, "-o", "id"], true),
  });
  return Object.entries(times).map(([name, time]) => ({
    measure: `The shell script, ${name}`,
    ours: `${time.toFixed(2)} ms`,
    against: `\`sh -c :\` ${floor.toFixed(2)} ms`,
    value: time / floor,
    unit: "×",
    ...name === "no agent" && { target: 1.5 },
  }));
}
