// Goes through a parsed line in the order that a shell would, and notes each command. Nothing is run.

import type * as Syntax from "unbash";
import { builtin } from "../system/runtime/builtins.ts";
import { merged, moved, type Outcome, type Spot, staying } from "./folders.ts";
import { guessRuns } from "./guess.ts";
import { DEEPEST, textBudget, tooDeep } from "./limits.ts";
import { unbash } from "./parser.ts";
import type { Reading } from "./reading.ts";
import { onlyPrints, printedBy, segmentsOf, shellIn } from "./scripts.ts";
import { documentText, type Field, fieldsOf, plainField, programIn, type Scope } from "./words.ts";

const MOST_VALUES = 8;

/** What a part of the line inherits from the parts around it. */
interface Context {
  /** The text that positions refer to, and where that starts in the whole line, if it is there as it is. */
  source: string;
  offset: number | undefined;
  depth: number;
  /** If there is input, how much had been printed before it began. */
  inputAt?: number | undefined;
}

/** Text that is printed or given as input, which a shell may then run. */
interface Text {
  text: string;
  offset: number | undefined;
}

/** The texts that reach a command. */
interface Feed {
  input(): Text[];
  /** What the substitutions in its words print. */
  substituted: Text[];
}

function either(...outcomes: Outcome[]): Spot[] {
  return merged(...outcomes.flatMap(({ ok, failed }) => [ok, failed]));
}

class Walk {
  readonly reading: Reading = { runs: [], named: [], spend: textBudget() };
  readonly #line: string;
  readonly #variables = new Map<string, readonly string[]>();
  readonly #functions = new Map<string, { body: Syntax.SyntaxNode; context: Context }>();
  /** The bodies of functions that nothing has called yet. */
  readonly #uncalled = new Map<Syntax.SyntaxNode, () => void>();
  readonly #running = new Set<Syntax.SyntaxNode>();
  readonly #printed: Text[] = [];

  constructor(line: string, cwd: string) {
    this.#line = line;
    this.#script({ text: line, offset: 0 }, [{ cwd }], { source: line, offset: 0, depth: 0 });
    // A later line may call them.
    for (const walk of this.#uncalled.values()) walk();
  }

  #scope({ cwd }: Spot): Scope {
    return { cwd, variables: this.#variables, spend: this.reading.spend };
  }

  #script({ text, offset }: Text, spots: Spot[], outer: Context): Outcome {
    this.reading.spend(text.length);
    return this.#node(unbash().parse(text), spots, { ...outer, source: text, offset });
  }

  #node(node: Syntax.SyntaxNode, spots: Spot[], context: Context): Outcome {
    this.reading.spend(1);
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return this.#list(node, spots, context);
      case "Statement": {
        const outcome = this.#node(node.command, spots, context);
        return node.background ? staying(spots) : outcome;
      }
      case "AndOr":
        return this.#andOr(node, spots, context);
      case "Pipeline":
        return this.#pipeline(node, spots, context);
      case "BraceGroup":
        return this.#node(node.body, spots, context);
      case "If": {
        const branches: Outcome[] = [];
        for (const { clause, then } of [node, ...node.elif]) {
          const { ok, failed } = this.#node(clause, spots, context);
          branches.push(this.#node(then, ok.length > 0 ? ok : spots, context));
          spots = failed.length > 0 ? failed : spots;
        }
        const otherwise = node.else ? this.#node(node.else, spots, context) : staying(spots);
        return staying(either(...branches, otherwise));
      }
      case "Case":
        this.#inside([node.word, ...node.items.flatMap(({ pattern }) => pattern)], spots, context);
        return staying(
          merged(spots, ...node.items.map(({ body }) => either(this.#node(body, spots, context)))),
        );
      case "While":
      case "For":
      case "Select":
      case "ArithmeticFor":
        return this.#loop(node, spots, context);
      case "Function":
        this.#functions.set(node.name.value, { body: node.body, context });
        this.#uncalled.set(node.body, () => this.#call(node.body, [], spots, context));
        return staying(spots);
      case "Redirected":
        return this.#node(node.command, spots, this.#redirect(node.redirects, spots, context));
      case "Command":
        return this.#command(node, spots, context);
      case "Subshell":
      case "Coproc":
        this.#node(node.body, spots, context);
        return staying(spots);
      default:
        this.#inside([node], spots, context);
        return staying(spots);
    }
  }

  /** Walks the substitutions in words and expressions. These can be very deep, so it does not recurse. */
  #inside(nodes: readonly Syntax.SyntaxNode[], spots: Spot[], context: Context): void {
    const pending = [...nodes].reverse();
    for (let node = pending.pop(); node; node = pending.pop()) {
      const children: Syntax.SyntaxNode[] = [];
      if (node.type === "Script") this.#node(node, spots, context);
      else unbash().forEachChild(node, (child) => children.push(child));
      if (node.type === "TestUnary") this.#name([node.operand], spots);
      for (const child of children.reverse()) pending.push(child);
    }
  }

  #list(node: Syntax.ParsedScript | Syntax.CompoundList, spots: Spot[], outer: Context): Outcome {
    const { source, errors = [] } = node.type === "Script" ? node : {};
    const isTooDeep = errors.some(({ message }) => /nesting/i.test(message));
    if (outer.depth > DEEPEST || isTooDeep) throw tooDeep();
    const context = {
      ...outer,
      depth: outer.depth + 1,
      ...source && { source, offset: undefined },
    };
    // The parser may have stopped at the error, but bash runs the lines before and around it.
    if (errors.length > 0) {
      const text = outer.depth === 0 || source || node.pos === 0
        ? context.source
        : context.source.slice(node.pos, node.end);
      guessRuns(text, spots.length === 1 ? spots[0]?.cwd ?? null : null, this.reading);
    }
    let outcome = staying(spots);
    for (const statement of node.commands) {
      // Even what follows an `exit` is shown.
      const next = either(outcome);
      if (next.length > 0) spots = next;
      outcome = this.#node(statement, spots, context);
    }
    return outcome;
  }

  #andOr({ commands, operators }: Syntax.AndOr, spots: Spot[], context: Context): Outcome {
    let { ok, failed }: Outcome = { ok: spots, failed: [] };
    commands.forEach((command, at) => {
      const isOr = operators[at - 1] === "||";
      const from = isOr ? failed : ok;
      const next = this.#node(command, from.length > 0 ? from : spots, context);
      if (from.length === 0) return;
      ok = isOr ? merged(ok, next.ok) : next.ok;
      failed = isOr ? next.failed : merged(next.failed, failed);
    });
    return { ok, failed };
  }

  #pipeline({ commands, prefixes }: Syntax.Pipeline, spots: Spot[], context: Context): Outcome {
    const fed = { ...context, inputAt: context.inputAt ?? this.#printed.length };
    const [first] = commands.map((each, at) => this.#node(each, spots, at > 0 ? fed : context));
    if (!first || commands.length > 1) return staying(spots);
    return prefixes.some(({ type }) => type === "Negation") ? staying(either(first)) : first;
  }

  #loop(
    node: Syntax.While | Syntax.For | Syntax.Select | Syntax.ArithmeticFor,
    spots: Spot[],
    context: Context,
  ): Outcome {
    const { runs, spend } = this.reading;
    const start = runs.length;
    let inBody = spots;
    if (node.type === "While") {
      inBody = merged(spots, either(this.#node(node.clause, spots, context)));
    } else if (node.type === "ArithmeticFor") {
      this.#inside(
        [node.initialize, node.test, node.update].flatMap((it) => it ?? []),
        spots,
        context,
      );
    } else {
      this.#inside(node.wordlist ?? [], spots, context);
      this.#assign(node.name.value, this.#name(node.wordlist ?? [], spots));
    }
    const after = merged(inBody, either(this.#node(node.body, inBody, context)));
    if (after.every(({ cwd }) => spots.some((spot) => spot.cwd === cwd))) return staying(after);
    // Each round starts where the last one ended, and we cannot count the rounds.
    for (const run of runs.slice(start).filter(({ cwd }) => cwd !== null)) {
      spend(run.fields.length);
      runs.push({ ...run, cwd: null });
    }
    return staying(merged(after, [{ cwd: null }]));
  }

  /** Notes words that may name files. */
  #name(words: readonly Syntax.Word[], spots: Spot[]): Field[] {
    return spots.flatMap((spot) =>
      words.flatMap((word) => fieldsOf(word, this.#scope(spot))).map((field) => {
        this.reading.named.push({ field, cwd: spot.cwd });
        return field;
      })
    );
  }

  #assign(name: string, values: Field[]): void {
    const plain = values.filter(({ isKnown }) => isKnown).map(({ text }) => text);
    const all = new Set([...this.#variables.get(name) ?? [], ...plain]);
    this.#variables.set(name, [...all].slice(-MOST_VALUES));
  }

  /** This text, with its position if the line has it as it is after `from`. */
  #textAt(text: string, from: number | undefined): Text {
    const offset = [0, 1].map((skip) => (from ?? NaN) + skip)
      .find((at) => at >= 0 && this.#line.startsWith(text, at));
    return { text, offset };
  }

  /** Notes the files and texts of redirections, and gives the context of the command that has them. */
  #redirect(redirects: readonly Syntax.Redirection[], spots: Spot[], context: Context): Context {
    const inputAt = context.inputAt ?? this.#printed.length;
    const scope = this.#scope(spots[0] ?? { cwd: null });
    const at = ({ pos }: { pos: number }): number => (context.offset ?? NaN) + pos;
    this.#inside(redirects, spots, context);
    for (const each of redirects) {
      if (each.type === "HereDoc") {
        this.#printed.push(this.#textAt(documentText(each.body, scope), at(each.body)));
      } else if (each.target && each.type === "HereString") {
        const text = fieldsOf(each.target, scope).map(({ text }) => text).join(" ");
        this.#printed.push(this.#textAt(text, at(each.target)));
      } else if (each.target && !/&(\d+|-)$/.test(each.operator + each.target.text)) {
        this.#name([each.target], spots);
      }
    }
    return redirects.some(({ operator }) => operator.startsWith("<"))
      ? { ...context, inputAt }
      : context;
  }

  #command(node: Syntax.Command, spots: Spot[], outer: Context): Outcome {
    const printedAt = this.#printed.length;
    const parts = [...node.prefix, ...node.name ? [node.name] : [], ...node.suffix];
    this.#inside(parts.filter((part) => !("operator" in part)), spots, outer);
    const context = this.#redirect(node.redirects, spots, outer);
    // Text is read once, or a long pipeline would read it again at each stage.
    let input: Text[] | undefined;
    const feed: Feed = {
      input: () => input ??= this.#printed.splice(context.inputAt ?? printedAt),
      substituted: this.#printed.slice(printedAt),
    };
    const outcomes = spots.map((spot) => {
      const fields = [...node.name ? [node.name] : [], ...node.args].flatMap((word) => {
        const from = (context.offset ?? NaN) + word.pos;
        const span = {
          from,
          to: from + word.end - word.pos,
          isQuoted: context.source !== this.#line,
        };
        return word.type === "Word"
          ? fieldsOf(word, this.#scope(spot), from >= 0 ? span : undefined)
          : plainField(word.text, false);
      });
      return this.#run(fields, spot, context, feed);
    });
    for (const part of parts) {
      if (part.type !== "Assignment") continue;
      const { name, value } = part;
      this.#assign(name, this.#name(value.type === "Word" ? [value] : value.elements, spots));
    }
    return {
      ok: merged(...outcomes.map(({ ok }) => ok)),
      failed: merged(...outcomes.map(({ failed }) => failed)),
    };
  }

  /** Notes one command, and walks what it runs. */
  #run(fields: Field[], spot: Spot, context: Context, feed: Feed): Outcome {
    const spots = [spot];
    if (fields.some((field) => programIn(field) === "xargs") && !onlyPrints(fields[0])) {
      const words = feed.input().flatMap(({ text }) => text.match(/\S+/g) ?? []);
      fields = [...fields, ...words.map((word) => plainField(word, false))];
    }
    const start = fields.findIndex(({ text }) => !/^(builtin|command)$/.test(text));
    const [first, ...args] = fields.slice(Math.max(start, 0));
    if (!first) return staying(spots);
    const isFed = context.inputAt !== undefined;
    this.reading.runs.push({ fields, cwd: spot.cwd, isFed, isGuess: false });

    const defined = this.#functions.get(first.text);
    if (defined && !this.#running.has(defined.body)) {
      const { source, offset } = defined.context;
      return this.#call(defined.body, args, spots, { ...context, source, offset });
    }
    if (/^(cd|pushd|popd)$/.test(first.text)) {
      const home = this.#variables.has("HOME") ? null : builtin("os").homedir();
      return moved(first.text, args, home && home.replaceAll("\\", "/"), spot);
    }
    if (first.text === "exit") return staying([]);
    if (onlyPrints(first)) {
      this.#printed.push(this.#textAt(printedBy([first, ...args]), args[0]?.span?.from));
      return staying(spots);
    }
    /** Walks a script, and what the substitutions in it print. */
    const walkScript = (words: Field[]): Outcome => {
      const text = words.map(({ text }) => text).join(" ");
      for (const printed of /^(\$\(|`)/.test(text) ? feed.substituted : []) {
        this.#script(printed, spots, context);
      }
      return this.#script(this.#textAt(text, words[0]?.span?.from), spots, context);
    };
    if (first.text === "eval") return walkScript(args);
    if (first.text === "trap") walkScript(args.filter(({ text }) => text !== "--").slice(0, 1));
    for (const shell of segmentsOf(fields).map(shellIn)) {
      if (shell?.kind === "string") {
        this.#withArguments(shell.args, () => walkScript([shell.script]));
      } else if (shell?.kind === "other") guessRuns(shell.script, spot.cwd, this.reading);
      else if (shell) {
        for (const text of feed.input()) {
          this.#script(text, spots, { ...context, inputAt: undefined });
        }
      }
    }
    return staying(spots);
  }

  #call(body: Syntax.SyntaxNode, args: Field[], spots: Spot[], context: Context): Outcome {
    this.#uncalled.delete(body);
    this.#running.add(body);
    const outcome = this.#withArguments(args, () => this.#node(body, spots, context));
    this.#running.delete(body);
    return outcome;
  }

  #withArguments(args: Field[], walk: () => Outcome): Outcome {
    const texts = args.map(({ text }) => text);
    const names = [..."123456789@*"];
    const before = names.map((name) => this.#variables.get(name) ?? []);
    names.forEach((name, at) =>
      this.#variables.set(name, at < 9 ? texts.slice(at, at + 1) : texts)
    );
    const outcome = walk();
    names.forEach((name, at) => this.#variables.set(name, before[at] ?? []));
    return outcome;
  }
}

/** Reads a line of bash that starts in this folder. */
export function walkLine(line: string, cwd: string): Reading {
  return new Walk(line, cwd).reading;
}
