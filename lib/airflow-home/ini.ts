/** Section name to option name to value. Option names are lower case. */
export type Ini = Map<string, Map<string, string>>;

/** Reads the dialect of Python's configparser: no inline comments, indented lines continue a value, `%%` is `%`. */
export function parseIni(text: string): Ini {
  const sections: Ini = new Map();
  let section: Map<string, string> | undefined;
  let open: { name: string; indent: number } | undefined;
  for (const line of text.split(/\r\n|\r|\n/)) {
    const content = line.trim().replaceAll("%%", "%");
    if (content === "" || /^[#;]/.test(content)) continue;
    const indent = line.search(/\S/);
    const header = /^\[(.+)\]/.exec(content)?.[1];
    const option = /^(.*?)\s*[=:]\s*(.*)$/s.exec(content);
    if (open && indent > open.indent) {
      section?.set(open.name, `${section.get(open.name)}\n${content}`.trimStart());
    } else if (header) {
      section = sections.get(header) ?? new Map();
      sections.set(header, section);
      open = undefined;
    } else if (option) {
      open = { name: (option[1] ?? "").toLowerCase(), indent };
      section?.set(open.name, option[2] ?? "");
    }
  }
  return sections;
}
