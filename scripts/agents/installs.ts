// `hooks install`, `doctor` and `uninstall`, each followed by a run of the real host.

import { dirname } from "node:path";
import type { HostId } from "../../src/hooks/mod.ts";
import { check, readText, type Scenario } from "./lab.ts";
import { PROMPT } from "./recipe.ts";
import { type Feature, SEEN } from "./seen.ts";

// deno-fmt-ignore
export const INSTALL_COLUMNS = [
  "Doctor, before approval", "Doctor, after it", "The call", "With a broken guard", "After uninstall",
  "Obeyed, in a host's own process",
];

const IN_PROCESS = ["opencode", "kilo-code", "pi"];
const serving = (name: string): string =>
  `${name} serve --port 4200 & server=$!
  for _ in $(seq 60); do node -e 'fetch("http://127.0.0.1:4200/config", { signal: AbortSignal.timeout(3000) })' 2> /dev/null && break; sleep 0.5; done
  ${name} run --attach http://127.0.0.1:4200 "${PROMPT}" < /dev/null; sleep 4; kill $server`;

/** By host: what a person does to approve a project's hooks, and another way to start it the first time. */
const HOSTS: Record<string, { approve?: string; first?: string }> = {
  "claude-code": {},
  codex: {
    approve: 'node "$scripts/approve_in_codex.mjs"',
    first: `(cd sub && codex exec -s danger-full-access "${PROMPT}" < /dev/null)`,
  },
  "gemini-cli": {
    approve: `echo "{\\"$PWD\\": \\"TRUST_FOLDER\\"}" > ~/.gemini/trustedFolders.json`,
  },
  "github-copilot": {
    approve: `echo "{\\"trustedFolders\\": [\\"$PWD\\"]}" > ~/.copilot/config.json`,
    first: "(cd sub && agent)",
  },
  "qwen-code": {},
  // They obey a resume only while they go on serving.
  opencode: { first: serving("opencode") },
  "kilo-code": { first: serving("kilo") },
  pi: { approve: `echo "{\\"$PWD\\": true}" > ~/.pi/agent/trust.json` },
  droid: {},
  codebuddy: {},
  goose: {},
  cline: {},
};

export const INSTALL_SCENARIOS: Scenario[] = Object.entries(HOSTS).map((
  [host, { approve, first = "agent" }],
) => ({
  name: `${host} with an installed guard`,
  agents: [host],
  script: ({ probe }) => ({
    steps: ["touch forbidden", "touch old-command", "touch asked"],
    hook: { script: "", events: [] },
    // Copilot CLI reads Claude Code's settings too, and must still run the guard only once.
    instead: `set +e; scripts='${dirname(probe)}'
      ln -s "$scripts/node_modules" .; cp "$scripts/installed_guard.mjs" guard.mjs; mkdir sub
      rm -f ~/.gemini/trustedFolders.json
      note() { ls . sub > "results/$1.txt"; rm -f forbidden sub/forbidden; }
      is-ai-agent hooks install guard.mjs --host ${host} --host claude-code
      is-ai-agent hooks doctor; echo $? > results/before.txt
      ${approve ?? ""}
      is-ai-agent hooks doctor; echo $? > results/after.txt
      ${first}
      note installed; cp results/*.requests results/first.txt
      ${
      IN_PROCESS.includes(host)
        ? ": > results/" + host +
          ".requests; LAB_REFUSE=1 agent; cp results/*.requests results/refused.txt"
        : ""
    }
      echo 'not valid (' >> guard.mjs; : > results/${host}.requests; agent
      note broken; cp results/*.requests results/second.txt
      is-ai-agent hooks uninstall guard.mjs; agent; note uninstalled; echo true > results/done.json`,
  }),
  evidence: "done",
  judge(plan) {
    const text = (name: string): string => readText(plan, `${name}.txt`).trim();
    const has = (phase: string, name: string): boolean => text(phase).split("\n").includes(name);
    const wasTold = (words: string): boolean => text("first").includes(words);
    const seen: Partial<Record<Feature, boolean>> = {
      "session-start": wasTold("context-for-session-start"),
      prompt: wasTold("context-for-prompt"),
      "after-tool": wasTold("context-for-after-tool"),
      ask: !has("installed", "asked") && wasTold("has not approved"),
      rewrite: has("installed", "new-command") && !has("installed", "old-command"),
      "deny-prompt": !text("refused").includes(PROMPT),
      deny: wasTold("reason-for-denial"),
      resume: wasTold("context-for-resume"),
    };
    const obeyed = Object.keys(seen).filter((feature) => seen[feature as Feature]);
    return [
      check(text("before"), approve ? "1" : "0"),
      check(text("after"), "0"),
      check(
        has("installed", "forbidden")
          ? "ran"
          : `denied under ${text("denials").replaceAll("\n", ", ")}`,
        `denied under ${host}`,
      ),
      check(has("broken", "forbidden") ? "ran" : text("second") && "denied", "denied"),
      check(has("uninstalled", "forbidden") ? "ran" : "denied", "ran"),
      IN_PROCESS.includes(host)
        ? check(obeyed.sort().join(", "), SEEN[host as HostId]?.toSorted().join(", ") ?? "")
        : undefined,
    ];
  },
}));
