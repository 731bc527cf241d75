// Follows a script for PowerShell or cmd, well enough to know its commands, its folder and its variables.
// It keeps one state. What a block in braces changes may or may not have happened, and so is forgotten.

import { operandsOf } from "../programs/options.ts";
import { shellsIn } from "../programs/scripts.ts";
import { nameOf, traitsOf } from "../programs/table.ts";
import { placeBehind } from "../programs/wrappers.ts";
import { type Field, joined } from "./field.ts";
import { placeAt } from "./folders.ts";
import { DEEPEST, tooDeep } from "./limits.ts";
import { addRun, type LineContents, newPipe, type Script, type Surroundings } from "./line.ts";
import { commonPlace, type Place } from "./states.ts";
import { type Token, tokensOf } from "./windows_tokens.ts";
import { expandedParts, startingVariables, valueGivenBy, windowsField } from "./windows_words.ts";

const ASSIGNMENT = /^\$([\w:]+)\s*(\+?)=(?!=)/;
/** An assignment to one of these fails, and the script goes on with the old value. */
const READ_ONLY = ["home", "pwd"];
const WORD_PARTS: readonly (Token["kind"] | undefined)[] = ["literal", "quoted", "text", "open"];
/** The methods of .NET that open the file in their first argument. */
const OPENING_METHOD = /::(Read|Write|Append)All\w+$/i;

class Reader {
  readonly #script: Script;
  readonly #language: "powershell" | "cmd";
  readonly #contents: LineContents;
  readonly #tokens: Token[];
  readonly #variables = startingVariables();
  /** The variables that have been set, so that a block can forget its own. */
  readonly #assigned: string[] = [];
  readonly #pushed: Place[] = [];
  #place: Place;
  #at = 0;

  constructor(script: Script, contents: LineContents) {
    this.#script = script;
    this.#language = script.language === "cmd" ? "cmd" : "powershell";
    this.#contents = contents;
    this.#tokens = tokensOf(script.text, this.#language);
    this.#place = { cwd: script.cwd, isVague: script.isVague };
  }

  read(): void {
    const { isDoubtful, elsewhere, to } = this.#script;
    // A closing bracket with no opening one ends the statements early, so we go on after it.
    while (this.#at < this.#tokens.length) this.#statements({ isDoubtful, elsewhere, to }, 0);
  }

  #next(): Token | undefined {
    while (this.#tokens[this.#at]?.kind === "space") this.#at++;
    return this.#tokens[this.#at];
  }

  #assign(name: string, values: Field[] | undefined): void {
    if (READ_ONLY.includes(name)) return;
    this.#assigned.push(name);
    if (values) this.#variables.set(name, values);
    else this.#variables.delete(name);
  }

  /** Reads up to and including a closing bracket, and gives the last statement's value if the value is known. */
  #statements(around: Surroundings, depth: number): Field[] | undefined {
    if (depth > DEEPEST) throw tooDeep();
    let value: Field[] | undefined;
    for (let token; (token = this.#next()) && token.kind !== "close";) {
      if (token.kind === "end" && token.text !== "&") this.#at++;
      else value = this.#statement(token, around, depth);
    }
    this.#at++;
    return value;
  }

  #statement(first: Token, around: Surroundings, depth: number): Field[] | undefined {
    const start = this.#script.text.slice(first.from, first.from + 200);
    // The `$d in` of a `foreach` gives the variable each of the values, much as an assignment would.
    const [written, name, isAdded] = ASSIGNMENT.exec(start) ?? /^\$(\w+)\s+in\s/i.exec(start) ?? [];
    if (!written || !name) return this.#pipeline(around, depth);
    const end = first.from + written.length;
    while ((this.#tokens[this.#at]?.to ?? Infinity) <= end) this.#at++;
    const cut = this.#tokens[this.#at];
    if (cut && cut.from < end) {
      this.#tokens[this.#at] = { ...cut, text: cut.text.slice(end - cut.from), from: end };
    }
    const value = this.#pipeline({ ...around, to: newPipe() }, depth);
    this.#assign(name.toLowerCase(), isAdded ? undefined : value);
    return undefined;
  }

  #pipeline(around: Surroundings, depth: number): Field[] | undefined {
    let { from } = around;
    let value: Field[] | undefined;
    while (true) {
      // `$_` is each thing that comes down the pipe.
      if (from !== around.from) this.#assign("_", value);
      const { fields, isRedirected } = this.#words(around, depth);
      const isPiped = this.#next()?.text === "|" && this.#next()?.kind === "end";
      const to = isPiped || isRedirected ? newPipe() : around.to;
      value = this.#command(fields, { ...around, from, to }, from && (value ?? null));
      if (!isPiped) return value;
      do this.#at++; while (this.#next()?.text === "\n");
      from = to;
    }
  }

  /** Reads one command's words, and notes its redirections. */
  #words(around: Surroundings, depth: number): { fields: Field[]; isRedirected: boolean } {
    const isCalled = this.#next()?.text === "&" && this.#next()?.kind === "end";
    if (isCalled) this.#at++;
    const first = this.#next();
    // PowerShell prints a statement that is only a string or a variable.
    const isValue = this.#language === "powershell" && !isCalled && first &&
      (first.kind !== "text" || first.text.startsWith("$"));
    const fields = isValue ? [windowsField("Write-Output")] : [];
    let isRedirected = false;
    let continuesList = false;
    for (let token; (token = this.#next()) && token.kind !== "end" && token.kind !== "close";) {
      if (token.kind === "comma" || token.kind === "redirect") this.#at++;
      if (token.kind === "redirect") {
        const use = token.text === "<" ? "read" : "written";
        isRedirected ||= /^[1*]?>/.test(token.text);
        for (const field of this.#word(around, depth)) {
          this.#contents.named.push({ field, cwd: this.#place.cwd, use });
        }
      } else if (token.kind !== "comma") {
        for (const field of this.#word(around, depth)) fields.push({ ...field, continuesList });
      }
      continuesList = token.kind === "comma";
    }
    return { fields: isValue && fields.length === 1 ? [] : fields, isRedirected };
  }

  /** Reads what is in brackets, and gives its values. A block in braces has none. */
  #bracket(open: Token, around: Surroundings, depth: number): Field[] {
    if (open.text.endsWith("(") && this.#language === "powershell") {
      return this.#statements({ ...around, from: undefined, to: newPipe() }, depth + 1) ??
        [windowsField("(…)", false)];
    }
    const before = this.#place;
    const assignedAt = this.#assigned.length;
    this.#statements({ ...around, from: undefined }, depth + 1);
    for (const name of this.#assigned.splice(assignedAt)) this.#variables.delete(name);
    this.#place = commonPlace(before, this.#place);
    return [];
  }

  /** Reads one word, and gives each value that it may have. */
  #word(around: Surroundings, depth: number): Field[] {
    const first = this.#next();
    const parts: Field[][] = [];
    for (let token; WORD_PARTS.includes((token = this.#tokens[this.#at])?.kind) && token;) {
      const method = OPENING_METHOD.exec(this.#tokens[this.#at - 1]?.text.slice(-30) ?? "")?.[1];
      this.#at++;
      if (token.kind === "literal") parts.push([windowsField(token.text)]);
      else if (token.kind === "open") parts.push(this.#bracket(token, around, depth));
      else {
        const isHome = token === first && /^~($|[\\/])/.test(token.text);
        const text = isHome ? token.text.replace("~", "%userprofile%") : token.text;
        for (const part of expandedParts(text, this.#language, this.#variables, this.#place)) {
          parts.push(part);
        }
      }
      const [field] = method && token.kind === "open" ? parts.at(-1) ?? [] : [];
      const use = /^read$/i.test(method ?? "") ? "read" : "written";
      if (field) this.#contents.named.push({ field, cwd: this.#place.cwd, use });
    }
    const to = this.#tokens[this.#at - 1]?.to ?? 0;
    const isExpanded = /[$%(]/.test(this.#script.text.slice(first?.from, to));
    const span = first && this.#script.depth === 0
      ? { from: first.from, to, isQuoted: false, isExpanded }
      : undefined;
    // Only one part of a word is followed through all of its values.
    const many = parts.find((values) => values.length !== 1);
    return (many ?? [windowsField("")]).map((value) => {
      const word = joined(parts.map((it) => it === many ? value : joined(it, " ")), "");
      this.#contents.spend(word.text.length + 1);
      return { ...word, span, isForWindows: true };
    });
  }

  /** Notes a command, and follows what it does. `input` is null if something that is not known is piped to it. */
  #command(
    given: Field[],
    around: Surroundings,
    input: Field[] | null | undefined,
  ): Field[] | undefined {
    // In cmd, `if exist a rd a` and `for … do rd a` end in a command, which is found as behind a wrapper.
    const [program, ...args] = given;
    if (!program) return undefined;
    const name = nameOf(program);
    const { removes, operands } = traitsOf(program);
    const takesInput = input !== undefined && operandsOf(given).length === 0 &&
      (removes || name === "get-content");
    const fields = takesInput ? [...given, ...input ?? [windowsField("$_", false)]] : given;
    const texts = operands === "names" ? [] : input?.map(({ text }) => text) ?? [];
    const isFound = takesInput && !!input;
    addRun(this.#contents, {
      ...around,
      ...this.#place,
      fields,
      input: texts,
      isFed: false,
      isFound,
    });

    if (name === "push-location") this.#pushed.push(this.#place);
    if (name === "pop-location") this.#place = this.#pushed.pop() ?? { cwd: null };
    if (name === "set-location" || name === "push-location") {
      this.#place = placeAt(this.#place, operandsOf(given)[0]);
    }
    const [, variable, value = ""] = name === "set" && /^(\w+)=(.*)/.exec(joined(args, " ").text) ||
      [];
    if (variable) {
      const isKnown = args.every((arg) => arg.isKnown);
      this.#assign(`env:${variable.toLowerCase()}`, [windowsField(value, isKnown)]);
    }
    this.#noteScripts(given, around);
    return valueGivenBy(given, input ?? undefined, this.#place);
  }

  /** Notes the scripts that a command gives to another shell, to be read later. */
  #noteScripts(fields: Field[], around: Surroundings): void {
    for (const shell of shellsIn(fields)) {
      if (shell.kind === "input" || (shell.kind === "string" && shell.isDoubtful)) continue;
      const place = placeBehind(shell.wrapper);
      this.#contents.scripts.push({
        ...around,
        ...this.#place,
        ...place && { elsewhere: { place, wrapper: shell.wrapper } },
        text: shell.kind === "string" ? shell.script.text : shell.script,
        language: shell.kind === "string" ? "bash" : shell.kind,
        depth: this.#script.depth + 1,
      });
    }
  }
}

/** Adds what a script for PowerShell or cmd holds to a line's contents. */
export function readWindowsScript(script: Script, contents: LineContents): void {
  contents.spend(script.text.length);
  new Reader(script, contents).read();
}
