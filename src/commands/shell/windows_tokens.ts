// Splits a line for PowerShell or cmd into tokens, so that quoted text can be told from commands.

/** One token, with its place in the text. */
export interface Token {
  /**
   * `literal` is text that is taken as it is, and `text` may hold variables. `end` parts two commands.
   * `open` and `close` are brackets of any kind.
   */
  kind: "space" | "literal" | "quoted" | "text" | "end" | "open" | "close" | "comma" | "redirect";
  text: string;
  from: number;
  to: number;
}

type Rule = [kind: Token["kind"], pattern: RegExp];

/** The first that matches is taken, and its first group is the token's text. An unclosed quote runs to the end. */
const RULES: Record<"powershell" | "cmd", Rule[]> = {
  powershell: [
    ["space", /(?:[ \t\r]|`\r?\n)+|<#[^]*?(?:#>|$)|(?<=^|[\s;])#.*|\d?>&\d/y],
    ["literal", /@'\r?\n([^]*?)(?:\r?\n'@|$)/y],
    ["quoted", /@"\r?\n([^]*?)(?:\r?\n"@|$)/y],
    ["literal", /'([^']*)'?|`([^])/y],
    ["quoted", /"([^"`]*(?:`[^][^"`]*)*)"?/y],
    ["redirect", /[\d*]?>>?|</y],
    ["end", /\|\||&&|[;\n|&]/y],
    ["open", /[$@]?\(|@?\{/y],
    ["close", /[)}]/y],
    ["comma", /,/y],
    ["text", /\$\{[\w:]+\}|[^\s;|&(){}'"`,<>$]+|\$[^\s;|&(){}'"`,<>$]*|[^]/y],
  ],
  cmd: [
    ["space", /(?:[ \t\r]|\^\r?\n)+|(?<=^|[\n&])(?:rem\b|::).*|\d?>&\d/iy],
    ["literal", /\^([^])/y],
    ["quoted", /"([^"\n]*)"?/y],
    ["redirect", /\d?>>?|</y],
    ["end", /\|\||&&|[\n|&]/y],
    ["open", /\(/y],
    ["close", /\)/y],
    ["text", /[^\s|&()"^<>]+|[^]/y],
  ],
};

/** The tokens of this text. */
export function tokensOf(text: string, language: keyof typeof RULES): Token[] {
  const tokens: Token[] = [];
  for (let from = 0; from < text.length; from = tokens.at(-1)?.to ?? Infinity) {
    for (const [kind, pattern] of RULES[language]) {
      pattern.lastIndex = from;
      const match = pattern.exec(text);
      if (!match) continue;
      tokens.push({ kind, text: match[1] ?? match[2] ?? match[0], from, to: pattern.lastIndex });
      break;
    }
  }
  return tokens;
}
