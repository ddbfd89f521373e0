/** No two of these overlap, whatever form the provider's API gives them. */
export interface Tokens {
  input: number;
  cacheRead: number;
  cacheWrite: number;
  output: number;
}

export interface ReportedCall extends Tokens {
  id: string;
  model: string;
  /** One of the agent's own errands, such as naming the session. Its transcript leaves these out. */
  isErrand: boolean;
}

/** What a stand-in model reported as used. Every call has other figures, so that one counted twice or left out shows in a sum. */
export class Tally {
  readonly calls: ReportedCall[] = [];

  /** Makes up the figures of the next call. */
  report(call: Omit<ReportedCall, keyof Tokens>, { writesCache = true } = {}): Tokens {
    const turn = this.calls.length;
    const tokens = {
      input: 1200 + 17 * turn,
      cacheRead: 4000 + 301 * turn,
      cacheWrite: writesCache ? 500 + 43 * turn : 0,
      output: 42 + 7 * turn,
    };
    this.calls.push({ ...call, ...tokens });
    return tokens;
  }

  /** Of every call, as a proxy sees them. */
  get total(): Tokens {
    return sum(this.calls);
  }

  /** Of the calls that a transcript holds. */
  get withoutErrands(): Tokens {
    return sum(this.calls.filter(({ isErrand }) => !isErrand));
  }
}

function sum(calls: Tokens[]): Tokens {
  const of = (kind: keyof Tokens) => calls.reduce((total, call) => total + call[kind], 0);
  return {
    input: of('input'),
    cacheRead: of('cacheRead'),
    cacheWrite: of('cacheWrite'),
    output: of('output'),
  };
}
