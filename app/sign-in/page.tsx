import { cookies } from "next/headers";
import { redirect } from "next/navigation";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { requestContext } from "@/features/api/server";
import { localPath, PROBLEM_COOKIE, SIGN_IN_PATH } from "@/features/auth/form";

export const metadata = { title: "Sign in" };

const FORM = { method: "post", action: SIGN_IN_PATH, className: "flex flex-col gap-3" };
const LABEL = "flex flex-col gap-1 font-medium";
const FIELD = "field h-8 w-full font-normal";

/** Plain forms: the command's own server answers them, before Next sees the request. */
export default async function SignInPage({ searchParams }: { searchParams: Promise<{ next?: unknown }> }) {
  const next = localPath(String((await searchParams).next ?? "/"));
  if (!requestContext().settings.signIn) redirect(next);
  const problem = (await cookies()).get(PROBLEM_COOKIE)?.value;
  return (
    <div className="mx-auto flex w-full max-w-sm flex-col gap-4 p-4 pt-[12vh]">
      <div>
        <h1 className="text-lg font-semibold">Sign in</h1>
        <p className="mt-1 text-muted">
          Use your Airflow account. You will see the DAGs, XComs and logs that Airflow shows you.
        </p>
      </div>
      {problem && <Notice tone="error">{problem}</Notice>}
      <form {...FORM}>
        <input type="hidden" name="next" value={next} />
        <label className={LABEL}>
          User name
          <input name="username" required autoComplete="username" autoCapitalize="none" className={FIELD} />
        </label>
        <label className={LABEL}>
          Password
          <input name="password" type="password" required autoComplete="current-password" className={FIELD} />
        </label>
        <Button type="submit" variant="primary" className="h-8 justify-center">
          Sign in
        </Button>
      </form>
      <details className="border-t pt-3">
        <summary className="cursor-pointer text-muted hover:text-ink">Single sign-on? Paste a token</summary>
        <form {...FORM}>
          <input type="hidden" name="next" value={next} />
          <p className="mt-2 text-muted">
            Sign in to Airflow 3 and generate a token in its user menu, or copy its <code>_token</code>{" "}
            cookie.
          </p>
          <label className={LABEL}>
            Token
            <input name="token" type="password" required autoComplete="off" className={FIELD} />
          </label>
          <Button type="submit" className="h-8 justify-center">
            Use this token
          </Button>
        </form>
      </details>
    </div>
  );
}
