/** `fail` is something broken. With `warn` Beckon works, but less well than it could. */
export type Verdict =
  | { readonly state: 'ok' | 'skip'; readonly message: string }
  | { readonly state: 'warn' | 'fail'; readonly message: string; readonly fix: string };

export type Finding = Verdict & { readonly check: string };

export const ok = (message: string): Verdict => ({ state: 'ok', message });
export const skip = (message: string): Verdict => ({ state: 'skip', message });
export const warning = (message: string, fix: string): Verdict => ({ state: 'warn', message, fix });
export const failure = (message: string, fix: string): Verdict => ({ state: 'fail', message, fix });

export function about(check: string, verdicts: Verdict | readonly Verdict[]): Finding[] {
  return [verdicts].flat().map((verdict) => ({ check, ...verdict }));
}
