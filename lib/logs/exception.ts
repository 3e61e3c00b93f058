/** Reads a Python traceback from its text, which is also how Airflow 3's structured ones are spelled out. */

interface StackFrame {
  file: string;
  line: number;
  function: string | null;
  text: string | null;
}

export interface RaisedException {
  /** Without its module. */
  type: string;
  message: string;
  /** The deepest that is in the user's own code. */
  frame: StackFrame | null;
}

export const TRACEBACK = "Traceback (most recent call last):";

const LINK =
  /^(?:The above exception was the direct cause of the following exception|During handling of the above exception, another exception occurred):$/m;
const FRAME = /^ {2}File "(.*)", line (\d+)(?:, in (.*))?$/;
const RAISED = /^(?:[\w<>]+\.)*(\w+)(?:[:\n](.*))?$/s;
const INSTALLED =
  /[\\/](site|dist)-packages[\\/]|[\\/]lib(64)?[\\/]python\d|[\\/]airflow[\\/](sdk|models|operators|providers|decorators)[\\/]/;
const PACKAGED_DAG = /-packages[\\/](.*[\\/_])?dags[\\/]/;

/** Cython names its files without a folder, and Python's own parts stand between angle brackets. */
const isOwnCode = ({ file }: StackFrame) =>
  /^([\\/]|\w:).*\.py$/.test(file) && (!INSTALLED.test(file) || PACKAGED_DAG.test(file));

function readOne(section: string): RaisedException | undefined {
  // Python draws a margin beside a group of exceptions.
  const isGroup = section.trimStart().startsWith("+ Exception Group Traceback");
  const lines = (isGroup ? section.replace(/^ {2}[+|] (Exception Group )?/gm, "") : section)
    .trim()
    .split("\n");
  const frames: StackFrame[] = [];
  let at = lines[0] === TRACEBACK ? 1 : 0;
  for (; lines[at]?.startsWith(" "); at++) {
    const [, file, line, name = null] = FRAME.exec(lines[at] ?? "") ?? [];
    const below = lines[at + 1] ?? "";
    if (file)
      frames.push({
        file,
        line: Number(line),
        function: name,
        text: /^ {4} *[^\s^~]/.test(below) ? below.trim() : null,
      });
  }
  const [, type, message = ""] = RAISED.exec(lines.slice(at).join("\n")) ?? [];
  return type ? { type, message: message.trim(), frame: frames.findLast(isOwnCode) ?? null } : undefined;
}

/** The exception that ended it first, then each that led to it. `text` starts where the first of them is printed. */
export const readExceptions = (text: string): RaisedException[] =>
  text
    .replaceAll("\r\n", "\n")
    .split(LINK)
    .flatMap((section) => readOne(section) ?? [])
    .reverse();
