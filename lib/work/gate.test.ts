import { expect, test } from "vitest";
import { addEffort } from "./effort";
import { Gate } from "./gate";
import { pause } from "./pause";

function visitor(gate: Gate, entered: string[]) {
  return (name: string, effort = 0, size = 1) => {
    const client = new AbortController();
    addEffort(client.signal, effort);
    const { promise: work, resolve: finish } = Promise.withResolvers<void>();
    const done = gate
      .run({ signal: client.signal, size }, () => {
        entered.push(name);
        return work;
      })
      .catch((error) => error.code);
    return {
      done,
      leave: () => client.abort(),
      finish: () => {
        finish();
        return done;
      },
    };
  };
}

const settled = () => new Promise(setImmediate);

test("heavy work leaves room for light, and the least served goes first", async () => {
  const entered: string[] = [];
  const visit = visitor(new Gate(2, 1), entered);
  const first = visit("search", 9000);
  visit("long search", 5000);
  visit("short search", 1000);
  visit("glance");
  await settled();
  expect(entered).toEqual(["search", "glance"]);
  await first.finish();
  expect(entered.at(-1)).toBe("short search");
});

test("a client that leaves gives up its place, and what is larger than the room enters alone", async () => {
  const entered: string[] = [];
  const visit = visitor(new Gate(10), entered);
  const [huge, gone] = [visit("huge", 0, 99), visit("gone", 0, 10)];
  visit("last");
  gone.leave();
  expect(await gone.done).toBe("cancelled");
  await huge.finish();
  expect(entered).toEqual(["huge", "last"]);
});

test("a long loop lets timers run, and ends when its client leaves", async () => {
  const client = new AbortController();
  setTimeout(() => client.abort(), 20);
  const loop = async () => {
    for (;;) await pause(client.signal);
  };
  await expect(loop()).rejects.toMatchObject({ code: "cancelled" });
});
