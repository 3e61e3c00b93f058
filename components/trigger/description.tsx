import Markdown from "markdown-to-jsx/react";
import type { ComponentProps } from "react";

const OPTIONS = {
  disableParsingRawHTML: true,
  overrides: {
    a: ({ href, children }: ComponentProps<"a">) =>
      /^https?:/i.test(href ?? "") ? (
        <a href={href} target="_blank" rel="noreferrer" className="link">
          {children}
        </a>
      ) : (
        children
      ),
    // No address in a DAG's text is fetched.
    img: ({ alt }: ComponentProps<"img">) => alt,
  },
};

export const Description = ({ markdown }: { markdown: string }) => (
  <Markdown options={OPTIONS}>{markdown}</Markdown>
);
