const WEB_URL = /(https?:\/\/[^\s<>"'`]*[^\s<>"'`.,;:!?)\]}])/i;
const REFERENCE = /^(?!https?:)[a-z][a-z\d+.-]*:\/\/\S+$|^(\/[^\s/]+){2,}\/?$/i;
const MAX_REFERENCE_LENGTH = 2000;
const BLOCK_LENGTH = 16_000;

/** Text and http(s) addresses in turn: the odd places are the addresses. */
export const splitLinks = (text: string): string[] => text.split(WEB_URL);

/** A path or URI that points at data kept elsewhere. */
export const isReference = (text: string) => text.length <= MAX_REFERENCE_LENGTH && REFERENCE.test(text);

/** Cuts long text, after a line or a word where it can, so that a browser lays out only the blocks in view. */
export function textBlocks(text: string): string[] {
  const blocks: string[] = [];
  for (let start = 0; start < text.length; start += blocks.at(-1)?.length ?? 0) {
    const block = text.slice(start, start + BLOCK_LENGTH);
    const afterBreak = block.lastIndexOf("\n") + 1 || block.lastIndexOf(" ") + 1;
    const last = start + BLOCK_LENGTH >= text.length;
    blocks.push(
      last ? block : afterBreak ? block.slice(0, afterBreak) : block.replace(/[\ud800-\udbff]$/, ""),
    );
  }
  return blocks;
}

/** Sixteen bytes a line: offset, hex and ASCII. */
export function hexDump(bytes: Uint8Array): string {
  return Array.from({ length: Math.ceil(bytes.length / 16) }, (_, line) => {
    const row = [...bytes.subarray(line * 16, line * 16 + 16)];
    const hex = row.map((byte) => byte.toString(16).padStart(2, "0")).join(" ");
    const ascii = String.fromCharCode(...row.map((byte) => (byte < 32 || byte > 126 ? 46 : byte)));
    return `${(line * 16).toString(16).padStart(6, "0")}  ${hex.padEnd(47)}  ${ascii}`;
  }).join("\n");
}
