import type { Pane, RuleOffer } from '@beckon/shared/protocol/pane';

export interface Offer {
  readonly promptId: string;
  readonly shown: RuleOffer;
}

/** What automation has to say of each pane's open question, by `uid`. */
export class Offers extends Map<string, Offer> {
  decorate(pane: Pane): Pane {
    const offer = this.get(pane.uid);
    return offer && offer.promptId === pane.prompt_id ? { ...pane, automation: offer.shown } : pane;
  }
}
