import type { calcPrice } from '@pydantic/genai-prices';
import type { Price } from '../config/usage.ts';
import { type Call, type Counts, promptOf } from './call.ts';

/** Costs are stored in these. */
export const PER_DOLLAR = 1e9;

export type Priced = Counts & Pick<Call, 'provider' | 'model' | 'at'>;

type Listing = readonly [model: string, provider?: string];

const BEDROCK_NAME = /(^|\.)anthropic\.|\..*-v\d+:\d+$/;
/** Under another prefix, such as `ollama/`, a known name may run at home and cost nothing. */
const MAKERS_PREFIX = /^(anthropic|openai|google|gemini|models|vertex_ai|azure)$/;

/** The user's own prices, and then the table of genai-prices as it is bundled. It is never fetched. */
export class Prices {
  readonly #own: ReadonlyMap<string, Price>;
  #table: typeof calcPrice | undefined;

  constructor(own: Readonly<Record<string, Price>>) {
    this.#own = new Map(Object.entries(own).map(([model, price]) => [model.toLowerCase(), price]));
  }

  get isLoaded(): boolean {
    return this.#table !== undefined;
  }

  async load(): Promise<void> {
    this.#table ??= (await import('@pydantic/genai-prices')).calcPrice;
  }

  /** Null for a model without a price. */
  costOf(call: Priced): number | null {
    const model = call.model.toLowerCase();
    // A provider may answer with the dated name of the model that was asked for.
    const own = this.#own.get(model) ?? this.#own.get(model.replace(/-\d{4}-?\d\d-?\d\d$/, ''));
    const dollars = own ? atOwnPrice(call, own) : this.#fromTable(call);
    return dollars === undefined ? null : Math.round(dollars * PER_DOLLAR);
  }

  #fromTable(call: Priced): number | undefined {
    if (!this.#table) throw new Error('Prices are used before they are loaded.');
    const usage = {
      input_tokens: promptOf(call),
      cache_read_tokens: call.cacheRead,
      cache_write_tokens: call.cacheWrite,
      cache_write_1h_tokens: call.cacheWriteHour ?? 0,
      output_tokens: call.output,
    };
    const timestamp = new Date(call.at);
    try {
      // Behind a gateway, or a provider of the user's own naming, only the model tells whose it is.
      const own: Listing[] = [[call.model, call.provider], [call.model]];
      for (const [model, providerId] of [...own, ...gatewayListings(call.model)]) {
        const price = this.#table(usage, model, { providerId, timestamp });
        if (price) return price.total_price;
      }
      return undefined;
    } catch {
      // It throws for counts that a model's prices cannot express.
      return undefined;
    }
  }
}

/** Where the table may list a model that has a gateway's name. */
function gatewayListings(model: string): Listing[] {
  const path = model.split('/');
  const name = path.at(-1) ?? '';
  if (BEDROCK_NAME.test(name)) return [[name, 'aws']];
  if (path.length === 1) return [];
  const routed: Listing = [path.slice(-2).join('/'), 'openrouter'];
  return MAKERS_PREFIX.test(path.at(-2) ?? '') ? [routed, [name]] : [routed];
}

function atOwnPrice(
  { input, cacheRead, cacheWrite, cacheWriteHour = 0, output }: Counts,
  price: Price,
): number {
  const written = price.cache_write ?? price.input;
  const perMillion =
    input * price.input +
    cacheRead * (price.cache_read ?? price.input) +
    (cacheWrite - cacheWriteHour) * written +
    cacheWriteHour * (price.cache_write_1h ?? written) +
    output * price.output;
  return perMillion / 1e6;
}
