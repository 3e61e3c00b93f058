import { filledDatabase } from "../bench/databases";

for (const a of process.argv.slice(2)) {
  const [fixture, shape, n] = a.split(":");
  const t = Date.now();
  console.log(
    a,
    (
      await filledDatabase(
        { fixture, shape, xcoms: +n! } as any,
        "postgresql://postgres@127.0.0.1:55432/postgres",
      )
    ).url,
    Date.now() - t,
  );
}
process.exit();
