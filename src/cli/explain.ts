import type { Caller } from "../ancestors/describe_caller.ts";
import { findCaller } from "../ancestors/detect_caller.ts";
import { type Ancestor, identifyAncestors } from "../ancestors/identify.ts";
import type { Discount } from "../ancestors/judge_caller.ts";
import { CATALOGUE } from "../core/catalogue.ts";
import { classify, detect } from "../core/detect.ts";
import { describeAgent, matches, OVERRIDE } from "../core/engine.ts";
import type { Answer, Environment, Signal } from "../core/types.ts";
import { isPermitted, variableReader } from "../system/runtime/globals.ts";
import { write } from "../system/runtime/stdio.ts";
import { walkProcessTree } from "../system/processes/walk.ts";
import { jsonLine } from "../util/text.ts";
import {
  callerJson,
  deniedVariables,
  findAnswer,
  formatAnswer,
  isSwitchedOff,
  requireCertainty,
  signalText,
} from "./answer.ts";
import type { Args } from "./args.ts";
import { type NearMiss, nearMisses } from "./near_misses.ts";
import { redact, redactVersion } from "./redact.ts";
import { VERSION } from "../util/version.ts";

const HOW_TO_OVERRIDE =
  `${OVERRIDE}=0 switches detection off, ${OVERRIDE}=1 switches it on, and AI_AGENT=<id> names the agent`;

interface Explanation {
  answer: Answer | null;
  /** The answer of `detect()`. */
  plain: Answer | null;
  caller: Caller | null;
  discounts: Discount[];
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
  const safe: Signal = { ...signal, value: redact(signal.value) };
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

function explain(answer: Answer | null, args: Args): Explanation {
  const read = variableReader();
  const matched: Answer[] = matches({ ignoreOverride: true }, read).map((match) =>
    describeAgent(match, read)
  );
  if (answer?.signal.type === "process") matched.push(answer);
  const winner = matched.findIndex(({ signal }) =>
    JSON.stringify(signal) === JSON.stringify(answer?.signal)
  );
  const options = { ignoreOverride: args.flags.has("ignore-override") };
  const plain = detect(options);
  const environment = classify(options);
  const tree = walkProcessTree();
  const { caller, discounts } = findCaller(options, () => tree);
  return {
    answer: answer && withSafeSignal(answer),
    plain: plain && withSafeSignal(plain),
    caller: caller &&
      { ...withSafeSignal(caller), version: caller.version && redactVersion(caller.version) },
    discounts: discounts.map(withSafeSignal),
    switchedOff: isSwitchedOff(args),
    signals: matched.map(({ id, signal }, index) =>
      withSafeSignal({ id, signal, won: index === winner })
    ),
    misses: nearMisses(read),
    classification: environment && withSafeSignal(environment),
    ancestors: identifyAncestors(tree.processes),
    unreadable: [...denied(), ...tree.problem ? [`the process tree (${tree.problem})`] : []],
  };
}

function answerLine(answer: Answer | null): string {
  return answer ? `${answer.id} via ${signalText(answer.signal)}` : "none";
}

function callerLine(caller: Caller | null): string {
  const { pid, version, attended = null, outer = [], surface } = caller ?? {};
  return [
    answerLine(caller),
    pid && `pid ${pid}`,
    version && `version ${version}`,
    attended !== null && (attended ? "attended" : "unattended"),
    outer.length > 0 && `inside ${outer.join(" < ")}`,
    surface && `surface ${surface}`,
  ].filter(Boolean).join(", ");
}

function discountLine({ id, signal, reason, sign }: Discount): string {
  const why = {
    person: `${sign} is a person's sign`,
    weak: "weak, since people set it too",
    stale: "stale, since this shell or editor only inherited it",
  }[reason];
  return `${signalText(signal)} -> ${id}: ${why}`;
}

function section(title: string, lines: string[]): string {
  const body = lines.length > 0 ? lines.map((line) => `\n  ${line}`).join("") : " none";
  return `${title}:${body}\n`;
}

function explanationText(explanation: Explanation): string {
  const { answer, switchedOff, signals, misses, classification: place, ancestors } = explanation;
  const hint = !answer && !switchedOff && ancestors.length > 0
    ? ["(--caller checks these against the variables and the terminal)"]
    : [];
  return [
    formatAnswer(answer, "text"),
    switchedOff ? `${OVERRIDE} switches detection off, so no signal counts\n` : "",
    `\nVariables: ${answerLine(explanation.plain)}\n`,
    `Caller: ${callerLine(explanation.caller)}\n`,
    section("Discounted for the caller", explanation.discounts.map(discountLine)),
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

function explanationJson({ answer, plain, caller, ...explanation }: Explanation): string {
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
    variables: plain && { id: plain.id, name: plain.name, signal: plain.signal },
    caller: caller &&
      { id: caller.id, name: caller.name, signal: caller.signal, ...callerJson(caller) },
    discounted: explanation.discounts,
  });
}

/** `is-ai-agent explain`: the answer and its reasons, safe to paste into a bug report. */
export async function explainCommand(args: Args): Promise<number> {
  const answer = await findAnswer(args);
  const format = args.flags.get("output") === "json" ? explanationJson : explanationText;
  write("stdout", format(explain(answer, args)));
  requireCertainty(answer, args);
  return answer ? 0 : 1;
}
