import * as z from 'zod';

export const onApproveSchema = z
  .enum(['merge', 'push', 'pr', 'merge_and_push'])
  .describe("push: the task's own branch. merge_and_push: the base branch, after the merge.");
export type OnApprove = z.infer<typeof onApproveSchema>;

export const projectSchema = z
  .object({
    name: z.string(),
    path: z.string().describe('An absolute path.'),
    keywords: z.array(z.string()),
    agent: z.string().optional(),
    workspace: z.string().optional().describe('The workspace in which its tasks run.'),
    base: z.string().optional().describe('The branch that tasks start from. By default the one checked out.'),
    setup: z.string().optional().describe('A shell command, run in each new worktree.'),
    test: z.string().optional().describe('A shell command, run when a task comes up for review.'),
    on_approve: onApproveSchema,
    remote: z.string(),
    hold_push: z.boolean().describe('An approval stops before it pushes.'),
    skip_permissions: z.boolean(),
    skills: z.array(z.string()).describe('Of a task that names none.'),
    mcps: z.array(z.string()).describe('Of a task that names none.'),
  })
  .meta({ id: 'Project' });
export type Project = z.infer<typeof projectSchema>;

export const projectListSchema = z
  .object({
    projects: z.array(projectSchema),
    faults: z.array(z.string()).describe('What of projects.yaml is not in force.'),
  })
  .meta({ id: 'ProjectList' });
export type ProjectList = z.infer<typeof projectListSchema>;

const line = z.string().max(4096);
const words = z.array(z.string().max(100)).max(100);

export const projectPatchSchema = z
  .strictObject({
    path: line.optional().describe('Absolute, or starting with `~/`.'),
    keywords: words.nullish(),
    agent: line.nullish(),
    workspace: line.nullish(),
    base: line.nullish(),
    setup: line.nullish(),
    test: line.nullish(),
    on_approve: onApproveSchema.nullish(),
    remote: line.nullish(),
    hold_push: z.boolean().nullish(),
    skip_permissions: z.boolean().nullish(),
    skills: words.nullish(),
    mcps: words.nullish(),
  })
  .describe('Null takes a field out of the file.');
export type ProjectPatch = z.infer<typeof projectPatchSchema>;

export const newProjectSchema = z.strictObject({ name: line, ...projectPatchSchema.shape, path: line });
export type NewProject = z.infer<typeof newProjectSchema>;
