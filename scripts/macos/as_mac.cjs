// Loaded first in each of the package's processes, this makes Node on Linux look like a Mac to it.
// ps is answered from /proc in Apple's layout, or refused as the agents' sandboxes refuse it.

const childProcess = require("node:child_process");
const fs = require("node:fs");
const process = require("node:process");

const read = (path) => fs.readFileSync(`/proc/${path}`, "utf8");
const wordsIn = (path) => read(path).split("\0").filter(Boolean);

/** As in `Mon Dec  7 08:00:00 2026`, padded to 28 characters. */
function startTime(ticks) {
  const boot = Number(/^btime (\d+)/m.exec(read("stat"))[1]);
  const [weekday, day, month, year, time] = new Date((boot + ticks / 100) * 1000).toUTCString()
    .split(/,? /);
  return `${weekday} ${month} ${day.replace(/^0/, " ")} ${time} ${year}`.padEnd(28);
}

function columnsOf(pid, withVariables) {
  const stat = read(`${pid}/stat`);
  const fields = stat.slice(stat.lastIndexOf(")") + 2).split(" ");
  const seconds = (Number(fields[11]) + Number(fields[12])) / 100;
  // Apple's ps shows no variables for a process that has changed its title, or for Apple's own programs.
  const isRetitled = read(`${pid}/cmdline`).includes("\0\0") ||
    !read(`${pid}/cmdline`).endsWith("\0");
  const isApples = /^\/(usr\/)?bin\/(?!node)/.test(fs.readlinkSync(`/proc/${pid}/exe`));
  const variables = withVariables && !isRetitled && !isApples ? wordsIn(`${pid}/environ`) : [];
  return {
    pid: pid.padStart(5),
    ppid: fields[1].padStart(5),
    pgid: fields[2].padStart(5),
    stat: fields[0].padEnd(4),
    lstart: startTime(Number(fields[19])),
    time: `${Math.floor(seconds / 60)}:${(seconds % 60).toFixed(2).padStart(5, "0")}`.padStart(9),
    args: [...wordsIn(`${pid}/cmdline`), ...variables].join(" ").replaceAll("\n", "\\012"),
  };
}

function ps(args) {
  if (process.env.PS_IS_REFUSED) {
    throw Object.assign(new Error("spawnSync /bin/ps EPERM"), { code: "EPERM" });
  }
  const wanted = args.filter((arg) => arg.endsWith("=")).map((arg) => arg.slice(0, -1));
  return fs.readdirSync("/proc").filter((name) => /^\d+$/.test(name)).map((pid) => {
    try {
      const columns = columnsOf(pid, args.includes("-E"));
      return `${wanted.map((name) => columns[name]).join(" ")}\n`;
    } catch {
      // It has ended since it was listed.
      return "";
    }
  }).join("");
}

const { execFileSync } = childProcess;
childProcess.execFileSync = (file, args, options) =>
  file === "/bin/ps"
    ? ps(args)
    : execFileSync(file.replace("/usr/sbin/lsof", "lsof"), args, options);
Object.defineProperty(process, "platform", { value: "darwin" });
// The supervisor is started from this path, and so gets the same disguise.
process.execPath = require("node:path").join(__dirname, "bin/mac-node");
