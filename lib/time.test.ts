import * as fc from "fast-check";
import { expect, test } from "vitest";
import { isAppError } from "./errors";
import { formatTime, parseTypedTime } from "./time";

test.each([
  "2026-11-24",
  " 2026/11/24\r\n",
  "20261124",
  "24 Nov 2026",
  "November 24th, 2026",
  "24.11.2026",
  "11/24/2026",
  "24-NOV-2026",
])("%j covers that whole day", (typed) => {
  expect(parseTypedTime(typed)).toEqual({
    start: "2026-11-24T00:00:00.000000Z",
    end: "2026-11-24T23:59:59.999999Z",
  });
});

test.each([
  "2026-11-04 13:30",
  "2026-11-04, 13:30:00",
  "2026-11-4 1:30 PM",
  "2026-11-04T13:30:00Z",
  "2026-11-04 13:30 UTC",
  "2026-11-04T22:30:00+09:00",
  "2026-11-04T22:30:00 09:00",
  "2026-11-04 08:30:00 -0500",
  "2026-11-04 13:30:00.000000+00",
])("%j starts at 13:30 UTC", (typed) => {
  expect(parseTypedTime(typed).start).toBe("2026-11-04T13:30:00.000000Z");
});

test("a day on which the clocks go back has 25 hours", () => {
  expect(parseTypedTime("2026-10-25", "Europe/Paris")).toEqual({
    start: "2026-10-24T22:00:00.000000Z",
    end: "2026-10-25T22:59:59.999999Z",
  });
});

test.each([
  ["01/02/2026", "day-first or month-first"],
  ["2026-02-30", "not on the calendar"],
  ["2026-11-04 25:00", "not on the calendar"],
  ["2026-11-04 10:00 CET", "zone"],
  ["soon", "not a date"],
])("%j is refused with its cause", (typed, cause) => {
  expect(() => parseTypedTime(typed)).toThrow(cause);
});

test("a shown time reads back as the same time, and any other text as a time or a clear refusal", async () => {
  const instants = fc.date({ min: new Date("1980-01-01"), max: new Date("2090-01-01"), noInvalidDate: true });
  await fc.assert(
    fc.property(instants, fc.constantFrom("UTC", "Asia/Kolkata", "America/New_York"), (date, zone) => {
      const shown = formatTime(date.toISOString(), zone);
      expect(formatTime(parseTypedTime(shown, zone).start, zone)).toBe(shown);
    }),
    { seed: 1 },
  );
  await fc.assert(
    fc.property(fc.stringMatching(/^\d{2,4}[-/ ]\d\d?[-/ ][\d :+tz.]{0,16}$/), (typed) => {
      try {
        const { start, end } = parseTypedTime(typed);
        return start <= end;
      } catch (error) {
        return isAppError(error);
      }
    }),
    { seed: 1, numRuns: 1000 },
  );
});
