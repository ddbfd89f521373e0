import type { Asked } from '../core.ts';
import { isRemote } from '../detect/programs/listening.ts';
import type { LivePane } from './live-pane.ts';

export function askedIn(live: LivePane | undefined): Asked | undefined {
  const question = live?.state?.reading.question;
  if (!live || !question) return undefined;
  const { told, pid } = live.feed.glance();
  return {
    subject: question.subject ?? question.context,
    partial: question.partial,
    cols: told ? undefined : live.feed.facts.cols,
    pid,
    isRemote: !told && isRemote(live.feed.facts),
  };
}
