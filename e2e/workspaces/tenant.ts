import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { Workbench } from '../support/tasks.ts';
import type { World } from '../support/world.ts';
import { docker, LAB_SETTINGS, provision } from './lab.ts';

const AGENT = ['node', '/home/agent/task-agent.mjs'];
const AGENTS = {
  talker: {
    command: [...AGENT, 'start', '{new_session}', '{prompt}', '{mcp_file}'],
    resume: [...AGENT, 'resume', '{session}', '{prompt}'],
    fork: [...AGENT, 'fork', '{session}', '{new_session}', '{prompt}'],
  },
};

/** Starts a relay whose project `web` runs in the workspace `box`, which has the scripted agent. */
export async function moveIn(world: World, { project = {}, workspaces = {}, config = {}, env = {} } = {}) {
  const settings = {
    agents: AGENTS,
    workspaces: { ...parse(LAB_SETTINGS).workspaces, ...workspaces },
    ...config,
  };
  const bench = new Workbench(world, { web: { workspace: 'box', ...project } }, settings);
  await world.start({ env });
  const { container, inside } = await provision(world, 'box');
  for (const name of ['task-agent.mjs', 'composer.mjs'])
    await docker(
      'cp',
      fileURLToPath(new URL(`../fixtures/${name}`, import.meta.url)),
      `${container}:/home/agent/`,
    );

  /** What the agents inside were launched with or sent, in order. */
  const heard = async () => {
    const { stdout } = await inside('cat agent.log');
    return stdout.split('\n').flatMap((line) => (line ? JSON.parse(line) : []));
  };
  return { bench, web: bench.repositories.web, container, inside, heard };
}
