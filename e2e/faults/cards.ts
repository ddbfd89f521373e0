import type { Pane } from '@beckon/shared/protocol/pane';
import type { Agents, Asked } from './agents.ts';
import { jobOn } from './questions.ts';

/** Ties each `prompt_id` to the question that its first card showed, and keeps it there. */
export class Cards {
  readonly noticed = new Set<Asked>();
  /** Cards that show no question that was asked, or another than their id first did. */
  readonly mistaken = new Set<string>();

  readonly #agents: Agents;
  readonly #byPromptId = new Map<string, Asked>();

  constructor(agents: Agents) {
    this.#agents = agents;
  }

  identify(pane: Pane): Asked | undefined {
    const { prompt_id: promptId, since, prompt } = pane;
    if (!promptId) return undefined;
    const job = jobOn(pane) ?? '';
    const asked = this.#byPromptId.get(promptId) ?? this.#agents.find(job, Date.parse(since));
    if (asked?.question.job !== job) {
      this.mistaken.add(`${promptId} shows ${JSON.stringify([pane.context, prompt])}`);
      return undefined;
    }
    this.#byPromptId.set(promptId, asked);
    this.noticed.add(asked);
    return asked;
  }
}
