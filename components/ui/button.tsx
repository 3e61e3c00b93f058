import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

const VARIANTS = {
  primary: "bg-accent font-medium text-on-accent hover:opacity-90",
  plain: "border bg-page hover:bg-hover",
  quiet: "text-muted hover:bg-hover hover:text-ink",
  danger: "bg-bad font-medium text-on-accent hover:opacity-90",
};

type Variant = keyof typeof VARIANTS;

/** Also for links that should look like buttons. */
export const buttonClass = (variant: Variant = "plain") =>
  clsx(
    "inline-flex h-7 shrink-0 items-center gap-1.5 rounded-md px-2 whitespace-nowrap focus-visible:outline-offset-1",
    "disabled:pointer-events-none disabled:opacity-50 aria-pressed:bg-accent-soft aria-pressed:text-accent",
    VARIANTS[variant],
  );

export function Button({ variant, className, ...props }: ComponentProps<"button"> & { variant?: Variant }) {
  return <button type="button" className={clsx(buttonClass(variant), className)} {...props} />;
}

export function IconButton({
  label,
  Icon,
  ...props
}: ComponentProps<typeof Button> & { label: string; Icon: LucideIcon }) {
  return (
    <Button variant="quiet" aria-label={label} title={label} {...props}>
      <Icon size={14} />
    </Button>
  );
}
