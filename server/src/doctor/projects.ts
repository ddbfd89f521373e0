import { execa } from 'execa';
import { workspaceNameSchema } from '../config/workspaces.ts';
import { projectsPath, readProjectsFile } from '../projects/projects-file.ts';
import { repositoryFault } from '../projects/repository.ts';
import { secretOf } from '../triggers/secret.ts';
import { hasRecord } from '../workspaces/record.ts';
import { failure, ok, skip, type Verdict } from './finding.ts';

export async function checkProjects(home: string): Promise<Verdict[]> {
  const { projects, triggers, faults } = readProjectsFile(projectsPath(home));
  const found = faults.map((fault) => failure(fault, 'Correct that. The relay reads the file at once.'));
  if (projects.length === 0) return found.length > 0 ? found : [skip('There are none.')];

  if (await runs('git')) {
    for (const { name, path } of projects) {
      const fault = await repositoryFault(path, process.env);
      if (fault) found.push(failure(`${name}: ${fault}`, 'Mend the folder, or its path in projects.yaml.'));
    }
  } else {
    found.push(failure('git is not on PATH, and tasks need it.', "Install it from your system's packages."));
  }
  for (const { name, workspace } of projects)
    if (workspace !== undefined) found.push(...checkWorkspaceOf(name, workspace, home));
  const needGh = projects.filter(({ on_approve }) => on_approve === 'pr').map(({ name }) => name);
  if (needGh.length > 0 && !(await runs('gh'))) {
    const fix = 'Install the GitHub CLI, and run `gh auth login`.';
    found.push(failure(`gh is not on PATH, and pull requests need it: ${needGh.join(', ')}.`, fix));
  }
  for (const webhook of triggers.filter(({ cron }) => !cron)) {
    const secret = secretOf(webhook, home);
    if (secret instanceof Error)
      found.push(failure(secret.message, `Put the secret of "${webhook.name}" there.`));
  }
  return found.length > 0 ? found : [ok(`Ready for tasks: ${projects.map(({ name }) => name).join(', ')}.`)];
}

function checkWorkspaceOf(project: string, workspace: string, home: string): Verdict[] {
  const fault = workspaceNameSchema.safeParse(workspace).error?.issues[0]?.message;
  if (fault)
    return [
      failure(`${project}: no workspace can be named ${workspace}.`, `Correct it in projects.yaml: ${fault}`),
    ];
  if (hasRecord(home, workspace)) return [];
  const fix = `Run \`beckon workspace create ${workspace}\`, or correct the name in projects.yaml.`;
  return [failure(`${project}: there is no workspace ${workspace}, so none of its tasks can start.`, fix)];
}

async function runs(program: string): Promise<boolean> {
  const { failed } = await execa(program, ['--version'], { reject: false, timeout: 10_000, stdin: 'ignore' });
  return !failed;
}
