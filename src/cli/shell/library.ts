// The fixed parts of the shell script. Values only ever stand inside double quotes.

import { formatAnswer } from "../answer.ts";
import { NAMED_COMMANDS } from "../args.ts";
import { VERSION } from "../../util/version.ts";

/** Shell text as it is written, but with `#{name}` for `${name}`. */
function sh(strings: TemplateStringsArray, ...parts: string[]): string {
  return String.raw({ raw: strings.raw.map((text) => text.replaceAll("#{", "${")) }, ...parts);
}

/** What JavaScript's `trim()` takes for white space, besides the space. */
const OTHER_SPACES =
  "\t\n\v\f\r\u00a0\u1680\u2000\u2001\u2002\u2003\u2004\u2005\u2006\u2007\u2008\u2009\u200a\u2028\u2029\u202f\u205f\u3000\ufeff";

function octal(char: string): string {
  return [...new TextEncoder().encode(char)].map((byte) => `\\${byte.toString(8).padStart(3, "0")}`)
    .join("");
}

const hex = (count: number): string => "[0-9a-f]".repeat(count);
const LOWER_CASES = [..."abcdefghijklmnopqrstuvwxyz"].map((letter) =>
  `${letter.toUpperCase()}*) ia_char=${letter} ;;`
).join(" ");

/** Makes every shell read the rest alike. */
export const SETUP: string = sh`[ -z "#{ZSH_VERSION-}" ] || emulate sh
# shellcheck disable=SC3044
[ -z "#{BASH_VERSION-}" ] || shopt -u nocasematch
set +eu
LC_ALL=C
trap '' PIPE

ia_fail() {
  printf 'is-ai-agent: %s\n' "$1" >&2
  exit 2
}

# A reader that has gone changes nothing, but a full disk is an error.
ia_print() {
  printf '%s\n' "$1" 2> /dev/null || [ -p /dev/stdout ] || [ -S /dev/stdout ] || ia_fail 'cannot write the answer'
}
`;

/** Reads the flags into `ia_format` and `ia_ignore`. */
export const ARGUMENTS: string = sh`ia_format='' ia_ignore=''
while [ $# -gt 0 ]; do
  case $1 in *[!A-Za-z0-9=_.-]*) ia_shown='…' ;; *) ia_shown=$1 ;; esac
  case $1 in
    -o | --output) case #{2--} in -*) ia_format=id ;; *) ia_format=$2; shift ;; esac ;;
    -o=* | --output=*) ia_format=#{1#*=} ;;
    -o*) ia_format=#{1#-o} ;;
    --ignore-override) ia_ignore=1; shift; continue ;;
    -V | --version) ia_print ${VERSION}; exit 0 ;;
    -h | --help) ia_print 'Usage: is-ai-agent [-o [id|name|text|json]] [--ignore-override]'; exit 0 ;;
    ${
  ["--caller", "-p", ...NAMED_COMMANDS].join(" | ")
}) ia_fail "$1 needs the full command, and this is its shell version" ;;
    *) ia_fail "unknown flag \"$ia_shown\". Valid flags: -o/--output, --ignore-override, -h/--help, -V/--version" ;;
  esac
  case $ia_format in id | name | text | json) ;; *) ia_fail 'unknown format. Valid formats: id, name, text, json' ;; esac
  shift
done
`;

/** The shell's version of the functions in core/engine.ts that say what a value means. */
export const VALUES: string = sh`ia_contains() { case $1 in *"$2"*) return 0 ;; esac; return 1; }
ia_starts() { case $1 in "$2"*) return 0 ;; esac; return 1; }

# Sets ia_text to the value without white space at its ends, and fails if nothing is left.
ia_filled() {
  ia_text=$1 ia_spaces=' ,'
  case $1 in '') return 1 ;; *[!\ -~]*) ia_spaces=$(printf ' ,${
  [...OTHER_SPACES].map((char) => `${octal(char)},`).join("")
}') ;; esac
  ia_left=$ia_spaces
  while [ -n "$ia_left" ]; do
    ia_char=#{ia_left%%,*} ia_left=#{ia_left#*,}
    case $ia_text in
      "$ia_char"*) ia_text=#{ia_text#"$ia_char"} ia_left=$ia_char,$ia_spaces ;;
      *"$ia_char") ia_text=#{ia_text%"$ia_char"} ia_left=$ia_char,$ia_spaces ;;
    esac
  done
  [ -n "$ia_text" ]
}

ia_true() { ia_filled "$1"; case $ia_text in 1 | [Tt][Rr][Uu][Ee] | [Yy][Ee][Ss] | [Oo][Nn]) return 0 ;; esac; return 1; }
ia_false() { ia_filled "$1"; case $ia_text in 0 | [Ff][Aa][Ll][Ss][Ee] | [Nn][Oo] | [Oo][Ff][Ff]) return 0 ;; esac; return 1; }

# Sets ia_named to the agent of the longest name that ends at the value's end, or before _, @ or /.
ia_name() {
  ia_named='' ia_start=''
  ia_filled "$1" || return 1
  while [ #{#ia_start} -lt 64 ]; do
    case $ia_text in
      '' | [@/]*) ia_known "$ia_start"; break ;;
      _*) ia_known "$ia_start"; ia_char=- ;;
      [a-z0-9-]*) ia_char=#{ia_text%"#{ia_text#?}"} ;;
      ${LOWER_CASES}
      # The Kelvin sign is the one other character whose lower case is in a name.
      *) ia_char=$(printf '${
  octal("\u212a")
}'); ia_starts "$ia_text" "$ia_char" || break; ia_text=k#{ia_text#"$ia_char"}; continue ;;
    esac
    ia_start=$ia_start$ia_char ia_text=#{ia_text#?}
  done
  [ -n "$ia_named" ]
}

# Takes the name to show, then the values that may be the session id.
ia_details() {
  ia_title=$1 ia_session=''
  shift
  for ia_each do ia_filled "$ia_each" && ia_session=$ia_each && break; done
}
`;

/** Prints the answer and exits. */
export const OUTPUT: string =
  sh`# Sets ia_text to the value as the format shows it. Only an unusual value needs awk.
ia_escape() {
  ia_text=$1
  case $1 in *[!\ -~]* | *[\"\\]*) ;; *) [ #{#1} -le 200 ] && return ;; esac
  ia_text=$(V=$1 LC_ALL=C awk -v format="$ia_format" 'BEGIN {
    for (i = 1; i < 256; i++) code[sprintf("%c", i)] = i
    short[9] = "\\t"; short[10] = "\\n"; short[13] = "\\r"
    if (format == "json") { short[8] = "\\b"; short[12] = "\\f"; short[34] = "\\\""; short[92] = "\\\\" }
    value = ENVIRON["V"]; end = length(value)
    for (i = 1; i <= end; i += size) {
      if (format == "text" && ++count > 200) { printf "…"; break }
      point = code[substr(value, i, 1)]
      size = point < 194 ? 1 : point < 224 ? 2 : point < 240 ? 3 : 4
      for (j = 1; j < size; j++) if (int(code[substr(value, i + j, 1)] / 64) != 2) size = 1
      if (size == 1 && point > 127) { printf "%s", "\357\277\275"; continue }
      if (size > 1) point %= size == 2 ? 32 : size == 3 ? 16 : 8
      for (j = 1; j < size; j++) point = point * 64 + code[substr(value, i + j, 1)] % 64
      if (point in short) printf "%s", short[point]
      else if (point < 32 || (point >= 127 && point < 160) || (point >= 8232 && point <= 8238) || (point >= 8294 && point <= 8297)) printf "\\u%04x", point
      else printf "%s", substr(value, i, size)
    }
  }' 2> /dev/null) || ia_fail "-o $ia_format needs awk for this value"
}

ia_json() {
  ia_text=null
  [ -z "$1" ] || { ia_escape "$1"; ia_text=\"$ia_text\"; }
  ia_line=$ia_line$2$ia_text
}

ia_none() {
  case $ia_format in
    text) ia_print 'no AI agent detected' ;;
    json) ia_print '${formatAnswer(null, "json").trim()}' ;;
  esac
  exit 1
}

# Takes the id, the variable (or nothing, for a file) and its value (or the path).
ia_answer() {
  ia_id=$1
  ia_describe
  case $ia_format in
    id) ia_print "$ia_id" ;;
    name) ia_print "$ia_title" ;;
    text)
      ia_escape "$3"
      if [ -n "$2" ]; then ia_text="env $2=$ia_text"; else ia_text="file $ia_text"; fi
      ia_print "$ia_title ($ia_id) detected via $ia_text" ;;
    json)
      ia_trace=''
      case #{TRACEPARENT-}- in
        ff* | ??-${"0".repeat(32)}-* | ??-${"?".repeat(32)}-${"0".repeat(16)}-* | 00-${
    "?".repeat(52)
  }-?*) ;;
        ${[2, 32, 16, 2].map(hex).join("-")}-*) ia_trace=#{TRACEPARENT#*-} ;;
      esac
      ia_line="{\"detected\":true,\"id\":\"$ia_id\",\"name\":\"$ia_title\",\"signal\":"
      if [ -n "$2" ]; then ia_json "$3" "{\"type\":\"env\",\"name\":\"$2\",\"value\":"; else ia_json "$3" '{"type":"file","path":'; fi
      ia_json "$ia_session" '},"session_id":'
      ia_json "#{ia_trace%%-*}" ',"trace_id":'
      ia_json "#{TRACEPARENT-}" ',"traceparent":'
      ia_print "$ia_line}" ;;
  esac
  exit 0
}
`;
