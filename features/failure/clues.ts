import type { Ending } from "./ending";

/** What an exception, and the line that raised it, say of a task's inputs. */
export class Clues {
  private readonly said: string;
  private readonly line: string;

  constructor({
    exception,
    causes,
    frame,
    output,
  }: Pick<Ending, "exception" | "causes" | "frame" | "output">) {
    const raised = [...(exception ? [exception] : []), ...causes];
    this.said = [
      ...raised.map(({ type, message }) => `${type}: ${message}`),
      ...(exception ? output : []),
    ].join("\n");
    this.line = [frame, ...causes.map((cause) => cause.frame)].map((one) => one?.text ?? "").join("\n");
  }

  /** Between quotes, as Python prints a key, a type or a string. */
  quotes(text: string): boolean {
    return this.said.includes(`'${text}'`) || this.said.includes(`"${text}"`);
  }

  /** Quoted, or as a word of its own that is too long to be there by chance. */
  names(text: string): boolean {
    if (!text || text.length > 200 || !this.said.includes(text)) return false;
    return (
      this.quotes(text) ||
      (text.length > 2 && new RegExp(`(?<![\\w.-])${RegExp.escape(text)}(?![\\w-]|\\.\\w)`).test(this.said))
    );
  }

  isOnTheLine(name: string): boolean {
    return name !== "" && this.line.includes(name);
  }

  /** The key of a `KeyError`. */
  get missingKey(): string | undefined {
    return /^KeyError: ['"](.*)['"]$/m.exec(this.said)?.[1];
  }

  get blamesNone(): boolean {
    return /\bNoneType\b|\bNone\b/.test(this.said);
  }

  get blamesNothingThere(): boolean {
    return /^(ZeroDivisionError|IndexError|StopIteration|StatisticsError|EmptyDataError)|\bempty\b/im.test(
      this.said,
    );
  }

  get blamesSurroundings(): boolean {
    return /^\w*(Connection|Timeout|URLError|gaierror|Memory)\w*:/m.test(this.said);
  }
}
