import { formatTime, parseTypedTime } from "@/lib/time";

export const TIME_PARAMS = {
  pushed_from: "Pushed from",
  pushed_to: "Pushed until",
  logical_from: "Logical date from",
  logical_to: "Logical date until",
};

export const edgeOf = (param: string) => (param.endsWith("_to") ? "end" : "start");

/** A time from the address on the chosen zone's clocks, or as it stands if it is not a time. */
export function shownTime(param: string, value: string, zone: string): string {
  try {
    return formatTime(parseTypedTime(value)[edgeOf(param)], zone);
  } catch {
    return value;
  }
}
