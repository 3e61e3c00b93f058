export function clip(text: string, limit: number): string {
  return text.length <= limit ? text : `${text.slice(0, limit).replace(/[\ud800-\udbff]$/, "")}…`;
}

// biome-ignore lint/suspicious/noControlCharactersInRegex: these sequences begin with ESC
const ANSI_SEQUENCE = /\x1b\[[0-9;?]*[ -/]*[@-~]/g;

export const stripAnsi = (text: string) => (text.includes("\x1b") ? text.replace(ANSI_SEQUENCE, "") : text);
