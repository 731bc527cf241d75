import { CATALOGUE } from "../core/catalogue.ts";
import { classify, type Environment } from "../core/classify.ts";
import { matches, OVERRIDE } from "../core/engine.ts";
import { type Ancestor, identifyAncestors } from "../core/identify.ts";
import type { Answer, Signal } from "../core/types.ts";
import { isPermitted } from "../system/runtime.ts";
import { write } from "../system/stdio.ts";
import { variableReader } from "../system/variables.ts";
import { walkProcessTree } from "../system/walk.ts";
import { jsonLine } from "../util/text.ts";
import {
  deniedVariables,
  findAnswer,
  formatAnswer,
  isSwitchedOff,
  requireCertainty,
  signalText,
} from "./answer.ts";
import type { Args } from "./args.ts";
import { type NearMiss, nearMisses, redact } from "./near_misses.ts";
import { VERSION } from "./version.ts";

const HOW_TO_OVERRIDE =
  `${OVERRIDE}=0 switches detection off, ${OVERRIDE}=1 switches it on, and AI_AGENT=<id> names the agent`;

interface Explanation {
  answer: Answer | null;
  switchedOff: boolean;
  signals: { id: string; signal: Answer["signal"]; won: boolean }[];
  misses: NearMiss[];
  classification: Environment | null;
  ancestors: Ancestor[];
  unreadable: string[];
}

function withSafeSignal<T extends { signal: Answer["signal"] }>(found: T): T {
  const { signal } = found;
  if (signal.type !== "env") return found;
  const safe: Signal = { ...signal, value: redact(signal.name, signal.value) };
  return { ...found, signal: safe };
}

function denied(): string[] {
  const variables = deniedVariables();
  const files = CATALOGUE.flatMap(({ file }) => file ?? [])
    .filter((path) => !isPermitted({ name: "read", path }));
  const shown = variables.slice(0, 3).join(", ") +
    (variables.length > 3 ? ` and ${variables.length - 3} more` : "");
  return [
    ...variables.length > 0 ? [`${shown} (needs --allow-env)`] : [],
    ...files.map((path) => `${path} (needs --allow-read=${path})`),
  ];
}

function explain(answer: Answer | null): Explanation {
  const matched: Answer[] = matches({ ignoreOverride: true });
  if (answer?.signal.type === "process") matched.push(answer);
  const environment = classify();
  const { processes, problem } = walkProcessTree();
  return {
    answer: answer && withSafeSignal(answer),
    switchedOff: isSwitchedOff(),
    signals: matched.map(({ id, signal }, index) =>
      withSafeSignal({ id, signal, won: answer !== null && index === 0 })
    ),
    misses: nearMisses(variableReader(), matched.map(({ id }) => id)),
    classification: environment && withSafeSignal(environment),
    ancestors: identifyAncestors(processes),
    unreadable: [...denied(), ...problem ? [`the process tree (${problem})`] : []],
  };
}

function section(title: string, lines: string[]): string {
  const body = lines.length > 0 ? lines.map((line) => `\n  ${line}`).join("") : " none";
  return `${title}:${body}\n`;
}

function explanationText(explanation: Explanation): string {
  const { answer, switchedOff, signals, misses, classification: place, ancestors } = explanation;
  const hint = !answer && !switchedOff && ancestors.length > 0 ? ["(-p uses the nearest)"] : [];
  return [
    formatAnswer(answer, "text"),
    switchedOff ? `${OVERRIDE} switches detection off, so no signal counts\n` : "",
    "\n",
    section(
      "Signals",
      signals.map(({ id, signal, won }) => `${signalText(signal)} -> ${id}${won ? " (won)" : ""}`),
    ),
    section("Near misses", misses.map(({ id, reason }) => id ? `${reason} (${id})` : reason)),
    section(
      "Classification",
      place ? [`${place.type}: ${place.name} (${place.id}) via ${signalText(place.signal)}`] : [],
    ),
    section("Ancestors", [
      ...ancestors.map(({ id, program, pid }) => `${id}: process ${program}, pid ${pid}`),
      ...hint,
    ]),
    section("Could not read", explanation.unreadable),
    `\n${HOW_TO_OVERRIDE}.\nis-ai-agent ${VERSION}\n`,
  ].join("");
}

function explanationJson({ answer, ...explanation }: Explanation): string {
  return jsonLine({
    detected: answer !== null,
    id: answer?.id ?? null,
    name: answer?.name ?? null,
    signal: answer?.signal ?? null,
    switched_off: explanation.switchedOff,
    signals: explanation.signals,
    near_misses: explanation.misses,
    classification: explanation.classification,
    ancestors: explanation.ancestors,
    unreadable: explanation.unreadable,
    override: HOW_TO_OVERRIDE,
    version: VERSION,
  });
}

/** `is-ai-agent explain`: the answer and its reasons, safe to paste into a bug report. */
export async function explainCommand(args: Args): Promise<number> {
  const answer = await findAnswer(args);
  const format = args.flags.get("output") === "json" ? explanationJson : explanationText;
  write("stdout", format(explain(answer)));
  requireCertainty(answer);
  return answer ? 0 : 1;
}
