import bundle from "./bundle";

await bundle();
process.env.XCOM_BROWSER_DEV = "1";
await import(new URL("../dist/cli.js", import.meta.url).href);
