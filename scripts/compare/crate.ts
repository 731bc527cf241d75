// Gives our command and the Rust crate's the same environments, and accounts for each difference.

import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { AGENT_ENV_VARS, AGENTS } from "../../mod.ts";
import type { Condition } from "../../src/core/types.ts";
import { inCache, once } from "../support/cache.ts";
import { markdownTable } from "../support/markdown.ts";
import { capture, which } from "../support/project.ts";
import { ADDITIONS, without } from "./additions.ts";

type Env = Record<string, string>;

const CRATE_VERSION = "0.7.0";
const SEEDED = { seed: 1, numRuns: 3000 };
const SAME = "No difference";
const FAULT = "**Not explained**";
const TRACE = "4bf92f3577b34da6a3ce929d0e0e4736";

/** Each environment is asked for JSON, and for one of these in turn. The last five are mistakes. */
// deno-fmt-ignore
const OTHER_ARGS = [
  [], ["-o"], ["-o", "id"], ["-oname"], ["-o=text"], ["--output", "text"], ["--output=name"],
  ["-o", "json", "-o", "id"], ["-o", "yaml"], ["--output="], ["--nothing"], ["-x"], ["word"],
];

function envFor({ variable, equals, contains, startsWith = "", and = [] }: Condition): Env {
  const value = equals ?? (contains ? `a${contains}b` : `${startsWith}x`);
  return Object.assign({ [variable]: value }, ...and.map(envFor));
}

function seededEnvironments(): Env[] {
  const markers = fc.constantFrom(...AGENTS.flatMap(({ markers }) => markers).map(envFor));
  const names = fc.constantFrom(...AGENTS.flatMap(({ id, aliases }) => [id, ...aliases]), "bot");
  const spellings: ((text: string) => string)[] = [
    (text) => text,
    (text) => ` ${text}\t`,
    (text) => text.toUpperCase(),
    (text) => text.replaceAll("-", "_"),
    ...["@1.2", "_2-1_agent", "/2.1/agent", "-x"].map((ending) => (text: string) => text + ending),
  ];
  const spelt = (words: fc.Arbitrary<string>): fc.Arbitrary<string> =>
    fc.tuple(words, fc.constantFrom(...spellings)).map(([word, spell]) => spell(word));
  const value = fc.oneof(
    spelt(fc.constantFrom("", "0", "1", "true", "off", "exec", "agent-exec")),
    spelt(names),
    fc.constantFrom(" ", 'a"b\\c', "é\u{1f600}", "a\nb\x1b\b", "x".repeat(300)),
  );
  const trace = spelt(fc.constantFrom(`00-${TRACE}-00f067aa0ba902b7-01`, `ff-${TRACE}`, "00-0-0"));
  return fc.sample(
    fc.tuple(
      fc.array(markers, { maxLength: 3 }),
      fc.dictionary(fc.constantFrom(...AGENT_ENV_VARS), value, { maxKeys: 5 }),
      fc.oneof(fc.constant({}), fc.dictionary(fc.constantFrom("AI_AGENT", "AGENT"), value)),
      fc.oneof(fc.constant({}), fc.record({ TRACEPARENT: trace })),
    ).map(([matching, ...others]): Env => Object.assign({}, ...matching, ...others)),
    SEEDED,
  );
}

async function answerOf([file = "", ...args]: string[], env: Env): Promise<unknown> {
  const { code, stdout } = await new Deno.Command(file, { args, env, clearEnv: true }).output();
  const text = new TextDecoder().decode(stdout);
  // The two spell some escapes differently, so we compare the data and the order of its keys.
  return [code, args.at(-1) === "json" ? JSON.stringify(JSON.parse(text)) : text];
}

/** Prints the table, and returns whether every difference is one of our additions. */
export async function compareWithCrate(ourCommand: string[], cases: Env[]): Promise<boolean> {
  const folder = inCache(`crate@${CRATE_VERSION}`);
  await once(
    folder,
    () => capture([which("cargo"), "install", `is-ai-agent@${CRATE_VERSION}`, "--root", folder]),
  );
  async function agree(env: Env, args: string[]): Promise<boolean> {
    const [ours, theirs] = await Promise.all(
      [ourCommand, [join(folder, "bin/is-ai-agent")]].map((argv) =>
        answerOf([...argv, ...args], env)
      ),
    );
    return isDeepStrictEqual(ours, theirs);
  }
  /** Takes additions out of the environment until the two agree, and names the one that did it. */
  async function explain(env: Env, args: string[]): Promise<string> {
    if (await agree(env, args)) return SAME;
    for (const addition of ADDITIONS) {
      const rest = without(addition, env);
      if (!isDeepStrictEqual(rest, env) && await agree(rest, args)) return addition.name;
      env = rest;
    }
    console.error(`They differ for ${JSON.stringify({ env, args })}`);
    return FAULT;
  }
  const environments = [...cases, ...seededEnvironments()];
  const results: string[] = [];
  for (const [index, env] of environments.entries()) {
    const forms = [["-o", "json"], OTHER_ARGS[index % OTHER_ARGS.length] ?? []];
    results.push(...await Promise.all(forms.map((args) => explain(env, args))));
  }
  console.log(markdownTable(
    [`Beside the crate ${CRATE_VERSION}`, `Runs in ${environments.length} environments`],
    [SAME, ...ADDITIONS.map(({ name }) => name), FAULT]
      .map((name) => [name, String(results.filter((each) => each === name).length)]),
  ));
  return !results.includes(FAULT);
}
