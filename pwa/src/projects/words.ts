import type { OnApprove } from '@beckon/shared/protocol/projects';
import type { TemplateName } from '@beckon/shared/protocol/tasks';
import { tasks } from '../tasks/data/index.ts';
import type { Choice } from './draft-form.ts';

export const ON_APPROVE: Record<OnApprove, string> = {
  merge: 'Merge',
  merge_and_push: 'Merge and push',
  push: 'Push the branch',
  pr: 'Open a pull request',
};

export const TEMPLATES: Record<TemplateName, { title: string; use: string }> = {
  brainstorm: { title: 'Brainstorm', use: 'Asks for a design document.' },
  plan: { title: 'Plan', use: 'Asks for an implementation plan.' },
  execute: { title: 'Execute', use: 'Asks for the change.' },
  review: { title: 'Review', use: 'Goes back with a rejection.' },
};

/** What is installed in a workspace is not known. */
export function agentChoices(unnamed: string, isInWorkspace = false): Choice[] {
  const known = (tasks.choices?.agents ?? []).map(
    ({ name, installed }): Choice => [name, installed || isInWorkspace ? name : `${name} (not installed)`],
  );
  return [['', unnamed], ...known];
}
