import type { SourceStatus } from './pane.ts';

/** The source of a workspace's panes. config.yaml can make none of such a name. */
export function sourceOf(workspace: string): string {
  return `ws.${workspace}`;
}

export function workspaceOf(source: string | undefined): string | undefined {
  return source?.startsWith(sourceOf('')) ? source.slice(sourceOf('').length) : undefined;
}

/** A workspace has no tmux server until something is started in it, which is no fault. */
export function isEmptyWorkspace({ name, state }: SourceStatus): boolean {
  return name.startsWith(sourceOf('')) && state === 'no_server';
}
