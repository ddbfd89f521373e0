import { icon } from '@beckon/shared/ui/icons';
import { html, nothing, type TemplateResult } from 'lit';
import { access, live } from '../data/index.ts';
import { tasks } from './data/index.ts';

/** Stands in for a list while nothing is known of tasks, or there is none. Its host must follow `access`, `live` and `tasks`. */
export function renderAbsence(): TemplateResult | typeof nothing {
  if (!tasks.loaded) {
    const why = tasks.error || (live.isDown ? 'They load when the relay can be reached.' : '');
    return why
      ? html`<div class="empty">${icon('detached')}<h2>The tasks are not on this device</h2><p>${why}</p></div>`
      : nothing;
  }
  const hasProject = tasks.projects.length > 0;
  const next = hasProject
    ? html`<a class="button primary" href="#/new-task">Write the first task</a>`
    : html`<a class="button primary" href="#/projects">Add a project</a>`;
  return html`<div class="empty">
    ${icon('tasks')}
    <h2>No tasks yet</h2>
    <p>Say what is to be done${hasProject ? '' : ' in one of your projects'}. An agent does it on a branch of its own, and you review the diff here.</p>
    ${access.noFreeInput ? nothing : next}
  </div>`;
}
