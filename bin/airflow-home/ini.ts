/** Python's configparser as Airflow sets it up: names keep their case, and nothing may come twice. */
import { AppError } from "@/lib/errors";

/** Section name to option name to its text as written. */
export type Ini = Map<string, Map<string, string>>;

const MAX_INTERPOLATION_DEPTH = 10;

/** The line itself is never repeated, as it may hold a password. */
const refusal = (cause: string) =>
  new AppError("bad_airflow_home", `Airflow cannot read this airflow.cfg either: ${cause}.`);

/** There are no inline comments, and indented lines continue a value. */
export function parseIni(text: string): Ini {
  if (/[\0\ufffd]/.test(text))
    throw refusal("it is not UTF-8. It may have been saved as UTF-16; save it again as UTF-8");
  const sections: Ini = new Map();
  let section: Map<string, string> | undefined;
  let open: { name: string; indent: number } | undefined;
  for (const [at, line] of text.split(/\r\n|\r|\n/).entries()) {
    const content = line.trim();
    if (content === "" || /^[#;]/.test(content)) continue;
    const indent = line.search(/\S/);
    const header = /^\[(.+)\]/.exec(content)?.[1];
    const [, name, value = ""] = /^(.*?)\s*[=:]\s*(.*)$/s.exec(content) ?? [];
    if (open && indent > open.indent) {
      section?.set(open.name, `${section.get(open.name)}\n${content}`);
    } else if (header) {
      if (sections.has(header) && header !== "DEFAULT")
        throw refusal(`line ${at + 1} starts [${header}] a second time`);
      section = sections.getOrInsert(header, new Map());
      open = undefined;
    } else {
      if (!section || !name)
        throw refusal(`line ${at + 1} is ${section ? "not name = value" : "before any [section]"}`);
      if (section.has(name)) throw refusal(`line ${at + 1} sets ${name} a second time`);
      open = { name, indent };
      section.set(name, value);
    }
  }
  return sections;
}

/** `%%` is `%`, and `%(name)s` is another option of the section or of `[DEFAULT]`. */
export function optionOf(ini: Ini, section: string, name: string, depth = 0): string | undefined {
  const written = ini.has(section)
    ? (ini.get(section)?.get(name) ?? ini.get("DEFAULT")?.get(name))
    : undefined;
  return written?.replace(/%(?:%|\(([^)]+)\)s)?/g, (whole, other?: string) => {
    if (whole === "%%") return "%";
    if (!other) throw refusal(`[${section}] ${name} has a lone %. Write it as %%`);
    const value = depth < MAX_INTERPOLATION_DEPTH ? optionOf(ini, section, other, depth + 1) : undefined;
    if (value === undefined) throw refusal(`[${section}] ${name} refers to ${other}, which has no value`);
    return value;
  });
}
