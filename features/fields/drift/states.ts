/** Finds changes in what has few states: a type, a field's being there, a word. */
import type { Calendar } from "./calendar";
import { MIN_RUNS, WINDOW } from "./levels";
import { shareOf } from "./statistics";

/** A state that is back within this many runs was not a new one. */
const BRIEF = 14;
/** The chance below which a state cannot have been there all along. */
const UNLIKELY = 0.001;

export interface Spell {
  state: string;
  at: number;
  /** The first run after it. */
  end: number;
}

function spellsOf(states: string[]): Spell[] {
  const spells: Spell[] = [];
  for (const [at, state] of states.entries()) {
    const last = spells.at(-1);
    if (last?.state === state) last.end++;
    else spells.push({ state, at, end: at + 1 });
  }
  return spells;
}

/** The spells that are out of the ordinary. One that comes often, or at the same time of the week or day, is not. */
export function unusualSpells(states: string[], calendarOf: () => Calendar): Spell[] {
  const spells = states.length < MIN_RUNS ? [] : spellsOf(states);
  return spells.filter(({ state, at, end }, place) => {
    if (at <= WINDOW) return false;
    const [same, previous, calendar] = [
      spells.filter((spell) => spell.state === state),
      spells[place - 1],
      calendarOf(),
    ];
    const isFirst = same[0]?.at === at;
    const isReturn = !isFirst && previous && previous.end - previous.at < BRIEF;
    const isHabit = end - at < calendar.length && calendar.peers[at]?.some((peer) => states[peer] === state);
    const mayBeWeekend = calendar.isWeekendEdge(at) || calendar.isUntried(at);
    if (isReturn || mayBeWeekend) return false;
    const chanceOfSilence = (1 - shareOf(states.slice(at), (later) => later === state)) ** at;
    const isRare =
      same.length <= 2 + Math.floor(states.length / 100) &&
      ((same[0]?.at ?? 0) > WINDOW || (same[0]?.end ?? 0) > BRIEF);
    return (isRare && !isHabit) || (isFirst && chanceOfSilence < UNLIKELY);
  });
}
