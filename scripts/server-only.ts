/** What `server-only` resolves to outside Next, which refuses it in code for the browser. */
export {};
