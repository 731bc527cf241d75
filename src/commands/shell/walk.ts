// Goes through a parsed line in the order that a shell would, and notes each command. Nothing is run.

import type * as Syntax from "unbash";
import type { Context, Feed, Text } from "./context.ts";
import type { Field } from "./field.ts";
import { moved, placeAfter } from "./folders.ts";
import { guessRuns } from "./guess.ts";
import { CALL_CHARACTERS, DEEPEST, tooDeep } from "./limits.ts";
import { type LineContents, newPipe, type Script } from "./line.ts";
import { onlyPrints } from "../programs/table.ts";
import { Notebook } from "./notebook.ts";
import { unbash } from "./parser.ts";
import { hasXargs, placeBehind, programOf } from "../programs/wrappers.ts";
import { printedBy, segmentsOf, type Shell, shellsIn } from "../programs/scripts.ts";
import { agreed, type Branches, isCovered, type State, staying } from "./states.ts";
import { listingOf } from "../programs/streams.ts";
import {
  afterCommand,
  assigned,
  assignedBy,
  childOf,
  declared,
  DECLARES,
  inheritedVariables,
  withAllUnknown,
  without,
  withVariable,
} from "./variables.ts";

/**
 * A loop is walked once for each of its words, unless it and the loops around it would make more rounds
 * than this limit.
 */
const MOST_ROUNDS = 200;

type Loop = Syntax.While | Syntax.For | Syntax.Select | Syntax.ArithmeticFor;

class Walk {
  readonly #notes: Notebook;
  readonly #functions = new Map<string, { body: Syntax.SyntaxNode; context: Context }>();
  /** The bodies of functions that nothing has called yet. */
  readonly #uncalled = new Map<Syntax.SyntaxNode, () => void>();
  readonly #running = new Set<Syntax.SyntaxNode>();
  #lastCommand: Field[] = [];

  constructor(notes: Notebook) {
    this.#notes = notes;
  }

  walk({ text, cwd, isVague, language: _, ...around }: Script, isOnWindows: boolean): void {
    const states = [{ cwd, isVague, variables: inheritedVariables(isOnWindows) }];
    const offset = around.depth === 0 ? 0 : undefined;
    const context = { ...around, source: text, offset, rounds: 1 };
    this.#inShell(context, (inner) => this.#script({ text, offset }, states, inner));
    // A later call of the tool may run a function that the current line only defines, so its body is walked too.
    for (const walk of this.#uncalled.values()) walk();
  }

  /** Walks what runs in a shell of its own, and then the traps that it has set. */
  #inShell(outer: Context, walk: (context: Context) => Branches): void {
    const shell: Context["shell"] = { exits: [], traps: [] };
    const ends = walk({ ...outer, shell, breaks: [], call: { returns: [], locals: [] } });
    for (const trap of shell.traps.splice(0)) trap(this.#notes.either(ends, staying(shell.exits)));
  }

  #script({ text, offset }: Text, states: State[], outer: Context): Branches {
    this.#notes.contents.spend(text.length);
    return this.#node(unbash().parse(text), states, { ...outer, source: text, offset });
  }

  #node(node: Syntax.SyntaxNode, states: State[], context: Context): Branches {
    this.#notes.contents.spend(1);
    switch (node.type) {
      case "Script":
      case "CompoundList":
        return this.#list(node, states, context);
      case "Statement": {
        const branches = this.#node(node.command, states, context);
        return node.background ? staying(states) : branches;
      }
      case "AndOr":
        return this.#andOr(node, states, context);
      case "Pipeline":
        return this.#pipeline(node, states, context);
      case "BraceGroup":
        return this.#node(node.body, states, context);
      case "If": {
        const ends: Branches[] = [];
        for (const { clause, then } of [node, ...node.elif]) {
          const { ok, failed } = this.#node(clause, states, context);
          ends.push(this.#node(then, ok.length > 0 ? ok : states, context));
          states = failed.length > 0 ? failed : ok;
        }
        const otherwise = node.else ? this.#node(node.else, states, context) : staying(states);
        return staying(this.#notes.either(...ends, otherwise));
      }
      case "Case": {
        let from = states = this.#inside(
          [node.word, ...node.items.flatMap((it) => it.pattern)],
          states,
          context,
        );
        const ends = node.items.map(({ body, terminator }) => {
          const end = this.#notes.either(this.#node(body, from, context));
          from = terminator?.includes("&") ? this.#notes.merged(from, end) : from;
          return end;
        });
        return staying(this.#notes.merged(states, ...ends));
      }
      case "While":
      case "For":
      case "Select":
      case "ArithmeticFor":
        return staying(this.#loop(node, states, context));
      case "Function":
        this.#functions.set(node.name.value, { body: node.body, context });
        this.#uncalled.set(
          node.body,
          () => states.forEach((it) => this.#call(node.body, undefined, it, context)),
        );
        return staying(states);
      case "Redirected":
        return this.#node(node.command, states, this.#redirect(node.redirects, states, context));
      case "Command":
        return this.#command(node, states, context);
      case "Subshell":
      case "Coproc":
        this.#inShell(context, (inner) => this.#node(node.body, states, inner));
        return staying(states);
      default:
        return staying(this.#inside([node], states, context));
    }
  }

  /** Walks the substitutions in words and expressions. An expression can be very deep, so this does not recurse. */
  #inside(nodes: readonly Syntax.SyntaxNode[], states: State[], context: Context): State[] {
    const pending = [...nodes].reverse();
    for (let node = pending.pop(); node; node = pending.pop()) {
      const children: Syntax.SyntaxNode[] = [];
      const script = node;
      const name = assignedBy(node);
      // In text that may be prose, backticks are Markdown.
      const isProse = context.isDoubtful && node.type === "CommandExpansion" &&
        node.text[0] === "`";
      if (node.type === "Script") {
        const captured = { ...context, to: newPipe() };
        this.#inShell(captured, (inner) => this.#node(script, states, inner));
      } else if (!isProse) unbash().forEachChild(node, (child) => children.push(child));
      if (node.type === "TestUnary") this.#notes.noteNames([node.operand], states, "named");
      if (name) states = states.map((state) => withVariable(state, name));
      for (const child of children.reverse()) pending.push(child);
    }
    return states;
  }

  #list(
    node: Syntax.ParsedScript | Syntax.CompoundList,
    states: State[],
    outer: Context,
  ): Branches {
    const { source, errors = [] } = node.type === "Script" ? node : {};
    const isTooDeep = errors.some(({ message }) => /nesting/i.test(message));
    if (outer.depth > DEEPEST || isTooDeep) {
      // To bash, each object of a JSON text opens a group. So a group in doubtful text shows that the
      // text is no script.
      if (outer.isDoubtful) return staying(states);
      throw tooDeep();
    }
    const context = {
      ...outer,
      depth: outer.depth + 1,
      ...source && { source, offset: undefined },
    };
    // The parser may have stopped at the error, but bash runs the lines before and around it.
    if (errors.length > 0 && !context.isDoubtful) {
      const text = outer.depth === 0 || source || node.pos === 0
        ? context.source
        : context.source.slice(node.pos, node.end);
      guessRuns(text, states.length === 1 ? states[0]?.cwd ?? null : null, this.#notes.contents);
    }
    let branches = staying(states);
    for (const statement of node.commands) {
      // Even what follows an `exit` is shown.
      const next = this.#notes.either(branches);
      if (next.length > 0) states = next;
      branches = this.#node(statement, states, context);
    }
    return branches;
  }

  #andOr({ commands, operators }: Syntax.AndOr, states: State[], context: Context): Branches {
    let { ok, failed }: Branches = { ok: states, failed: [] };
    commands.forEach((command, at) => {
      const isOr = operators[at - 1] === "||";
      const from = isOr ? failed : ok;
      const next = this.#node(command, from.length > 0 ? from : states, context);
      if (from.length === 0) return;
      ok = isOr ? this.#notes.merged(ok, next.ok) : next.ok;
      failed = isOr ? next.failed : this.#notes.merged(next.failed, failed);
    });
    return { ok, failed };
  }

  #pipeline({ commands, prefixes }: Syntax.Pipeline, states: State[], context: Context): Branches {
    const [only, second] = commands;
    if (only && !second) {
      const branches = this.#node(only, states, context);
      return prefixes.some(({ type }) => type === "Negation")
        ? staying(this.#notes.either(branches))
        : branches;
    }
    for (const state of states) {
      const inputAt = context.inputAt ?? this.#notes.printed.length;
      commands.reduce((stage: Context, command) => {
        const to = command === commands.at(-1) ? context.to : newPipe();
        this.#inShell({ ...stage, to }, (inner) => this.#node(command, [state], inner));
        const listing = command.type === "Command"
          ? listingOf(this.#lastCommand, stage.listing)
          : undefined;
        return { ...context, inputAt, listing, from: to };
      }, context);
    }
    return staying(states);
  }

  #loop(node: Loop, states: State[], outer: Context): State[] {
    const breaks: State[] = [];
    const cutShort: State[] = [];
    const round = (from: State[], context: Context): State[] => {
      const start = node.type === "While"
        ? this.#notes.either(this.#node(node.clause, from, context))
        : from;
      const ends = this.#notes.either(this.#node(node.body, start, context), staying(breaks));
      // `break 2` leaves the enclosing loop too.
      outer.breaks?.push(...breaks);
      cutShort.push(...breaks.splice(0));
      return node.type === "While" ? this.#notes.merged(start, ends) : ends;
    };
    const header = node.type === "ArithmeticFor"
      ? [node.initialize, node.test, node.update].flatMap((it) => it ?? [])
      : node.type === "While"
      ? []
      : node.wordlist ?? [];
    const ends = this.#inside(header, states, outer).map((state) => {
      const name = "name" in node ? node.name.value : "";
      const words = node.type === "For" && node.wordlist
        ? this.#notes.noteNames(node.wordlist, [state], "named")
        : undefined;
      const rounds = outer.rounds * (words?.length ?? Infinity);
      const values = words && rounds <= MOST_ROUNDS
        ? words.map((word) => ({ words: [word] }))
        : [undefined];
      const context = { ...outer, breaks, rounds: outer.rounds * values.length };
      this.#notes.isBlurred ||= !!words && rounds > MOST_ROUNDS;
      // A wildcard or a substitution may give no word, or many.
      if (values[0] && words?.every(({ text, isKnown }) => isKnown && !/[*?[$]/.test(text))) {
        return values.reduce(
          (from, value) => round(from.map((it) => withVariable(it, name, value)), context),
          [state],
        );
      }
      // The number of rounds is not known. So we forget whatever a round changes, and walk the body
      // again, until a round changes nothing that is still known.
      let general = withVariable(state, name);
      while (true) {
        const ends = values.flatMap((value) =>
          round([withVariable(general, name, value)], context)
        );
        if (ends.every((end) => isCovered(end, general))) return [general];
        general = agreed(general, ...ends);
      }
    });
    return this.#notes.merged(...ends, cutShort);
  }

  /** Walks redirections, and gives the context of the command that has them. */
  #redirect(redirects: readonly Syntax.Redirection[], states: State[], context: Context): Context {
    const inputAt = context.inputAt ?? this.#notes.printed.length;
    this.#inside(redirects, states, context);
    this.#notes.noteRedirects(redirects, states, context);
    const hasInput = redirects.some(({ operator }) => operator.startsWith("<"));
    // Output that goes to stderr or the terminal is still shown.
    const hasOutput = redirects.some((each) =>
      each.operator.includes(">") &&
      /^(1?>|&>)/.test(context.source.slice(each.pos, each.pos + 2)) &&
      !/(&2|\/dev\/(std(out|err)|tty))$/.test(context.source.slice(each.pos, each.end))
    );
    return {
      ...context,
      ...hasInput && { inputAt, listing: undefined },
      ...hasOutput && { to: newPipe() },
    };
  }

  #command(node: Syntax.Command, before: State[], outer: Context): Branches {
    const printedAt = this.#notes.printed.length;
    const parts = [...node.prefix, ...node.name ? [node.name] : [], ...node.suffix];
    const states = this.#inside(parts.filter((part) => !("operator" in part)), before, outer);
    const context = this.#redirect(node.redirects, states, outer);
    const [prefix = [], declarations = []] = [node.prefix, node.suffix]
      .map((list) => list.filter((part) => part.type === "Assignment"));
    for (const { value } of [...prefix, ...declarations]) {
      this.#notes.noteNames(value.type === "Word" ? [value] : value.elements, states, "named");
    }
    let input: Text[] | undefined;
    const feed: Feed = {
      input: () => input ??= this.#notes.printed.splice(context.inputAt ?? printedAt),
      substituted: this.#notes.printed.slice(printedAt),
      prefix,
    };
    const all = states.map((state): Branches => {
      const fields = this.#notes.noteCommand(
        node,
        this.#notes.fieldsOf(node, state, context),
        state,
        context,
        feed,
      );
      const [first, ...args] = fields.slice(
        Math.max(0, fields.findIndex(({ text }) => !/^(builtin|command)$/.test(text))),
      );
      let branches: Branches;
      if (!first) {
        branches = staying([
          prefix.reduce((it, each) => assigned(each, this.#notes.scope(it)), state),
        ]);
      } else if (DECLARES.test(first.text)) {
        const words = args.filter(({ text }) => !declarations.some((it) => it.text === text));
        const names = [...declarations.map(({ name }) => name), ...words.map(({ text }) => text)];
        if (!/^(export|readonly)$/.test(first.text)) context.call?.locals.push(...names);
        branches = staying([declared(first.text, words, declarations, this.#notes.scope(state))]);
      } else branches = this.#run(first, args, state, context, feed);
      this.#lastCommand = fields;
      return branches;
    });
    return {
      ok: this.#notes.merged(...all.map(({ ok }) => ok)),
      failed: this.#notes.merged(...all.map(({ failed }) => failed)),
    };
  }

  /** Follows what a command does to the shell, and walks what it runs. */
  #run(first: Field, args: Field[], state: State, context: Context, feed: Feed): Branches {
    const fields = [first, ...args];
    const during = (): State =>
      feed.prefix.reduce((it, each) => assigned(each, this.#notes.scope(it), true), state);
    const afterwards = ({ ok, failed }: Branches): Branches => {
      const ended = (each: State): State => without(each, feed.prefix.map(({ name }) => name));
      return { ok: ok.map(ended), failed: failed.map(ended) };
    };
    const defined = this.#functions.get(first.text);
    if (defined && !this.#running.has(defined.body)) {
      const { source, offset } = defined.context;
      return afterwards(this.#call(defined.body, args, during(), { ...context, source, offset }));
    }
    switch (first.text) {
      case "cd":
      case "pushd":
      case "popd":
        return moved(first.text, args, state, (folder) => this.#notes.hasFolder(folder));
      case "exit":
        context.shell?.exits.push(state);
        return staying([]);
      case "break":
      case "continue":
        context.breaks?.push(state);
        return staying([state]);
      case "return":
        context.call?.returns.push(state);
        return staying([state]);
      case "eval": {
        const branches = afterwards(this.#words(args, [during()], context, feed));
        return args.every(({ isKnown }) => isKnown)
          ? branches
          : staying(this.#notes.either(branches).map(withAllUnknown));
      }
      case "trap": {
        const script = args.filter(({ text }) => text !== "--").slice(0, 1);
        context.shell?.traps.push((states) =>
          this.#words(script, states.length > 0 ? states : [state], context, feed)
        );
        return staying([state]);
      }
    }
    if (programOf(fields) === "mkdir") args.forEach((path) => this.#notes.noteFolder(path, state));
    if (onlyPrints(first)) {
      this.#notes.printed.push(this.#notes.textAt(printedBy(fields), args[0]?.span?.from));
    } else {
      for (const shell of segmentsOf(fields).flatMap(shellsIn)) {
        this.#child(shell, during(), context, feed);
      }
    }
    return staying([defined ? withAllUnknown(state) : afterCommand(first.text, args, state)]);
  }

  /** Walks words as a script, and what the substitutions in them print. */
  #words(words: Field[], states: State[], context: Context, feed: Feed): Branches {
    const text = words.map(({ text }) => text).join(" ");
    for (const printed of /^(\$\(|`)/.test(text) ? feed.substituted : []) {
      this.#script(printed, states, context);
    }
    return this.#script(this.#notes.textAt(text, words[0]?.span?.from), states, context);
  }

  /** Walks what a command gives to a new shell. */
  #child(shell: Shell, parent: State, outer: Context, feed: Feed): void {
    const { wrapper } = shell;
    // A wrapper may drop or change the variables, as sudo and env do.
    const own = childOf(wrapper.length > 0 ? withAllUnknown(parent) : parent);
    const state = { ...own, ...placeAfter(wrapper, own) };
    const isGuessed = shell.kind === "string" && shell.isDoubtful;
    // Quoted text inside text that is itself only a guess is not read. In JSON, every string would look like a script.
    if (isGuessed && outer.isDoubtful) return;
    const place = placeBehind(wrapper);
    const isDoubtful = outer.isDoubtful || isGuessed;
    const elsewhere = outer.elsewhere ?? (place && { place, wrapper });
    const context = { ...outer, isDoubtful, elsewhere };
    if (shell.kind === "powershell" || shell.kind === "cmd") {
      const { cwd, isVague } = state;
      const around = { cwd, isVague, isDoubtful, elsewhere, to: outer.to, depth: outer.depth };
      this.#notes.contents.scripts.push({ ...around, text: shell.script, language: shell.kind });
    } else if (shell.kind === "string") {
      const withArguments = withVariable(
        state,
        "@",
        shell.args && !(hasXargs(wrapper) && !outer.listing) ? { words: shell.args } : undefined,
      );
      this.#inShell(context, (inner) => this.#words([shell.script], [withArguments], inner, feed));
    } else {
      const unfed = { ...context, inputAt: undefined, listing: undefined };
      for (const text of feed.input()) {
        this.#inShell(unfed, (inner) => this.#script(text, [state], inner));
      }
    }
  }

  /** Walks a function's body. If `args` is undefined, its arguments are not known. */
  #call(
    body: Syntax.SyntaxNode,
    args: Field[] | undefined,
    state: State,
    outer: Context,
  ): Branches {
    const call: Context["call"] = { returns: [], locals: [] };
    this.#notes.contents.spend(CALL_CHARACTERS);
    this.#uncalled.delete(body);
    this.#running.add(body);
    const { ok, failed } = this.#node(body, [withVariable(state, "@", args && { words: args })], {
      ...outer,
      call,
    });
    this.#running.delete(body);
    const restored = (states: State[]): State[] =>
      this.#notes.merged(
        [...states, ...call.returns].map((end) =>
          withVariable(without(end, call.locals), "@", state.variables.get("@"))
        ),
      );
    return { ok: restored(ok), failed: restored(failed) };
  }
}

/** Adds what a script for bash holds to a line's contents. */
export function walkBash(script: Script, contents: LineContents, isOnWindows: boolean): void {
  const notes = new Notebook(script.text, contents);
  new Walk(notes).walk(script, isOnWindows);
  for (const word of notes.isBlurred ? contents.named : []) {
    if (word.use === "named") word.use = "read";
  }
}
