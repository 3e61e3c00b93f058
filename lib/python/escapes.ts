const ESCAPE = /\\(U000[\da-fA-F]{5}|u[\da-fA-F]{4}|x[\da-fA-F]{2}|['"\\nrtbf\n])/g;
const ESCAPED: Record<string, string> = { n: "\n", r: "\r", t: "\t", b: "\b", f: "\f", "\n": "" };

/** The inside of a Python string literal, as the text that it stands for. */
export const unescaped = (text: string) =>
  text.replace(ESCAPE, (_, code: string) =>
    code.length > 1 ? String.fromCodePoint(Number.parseInt(code.slice(1), 16)) : (ESCAPED[code] ?? code),
  );
