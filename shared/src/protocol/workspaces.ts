import * as z from 'zod';

export const workspaceLimitsSchema = z.object({
  memory_bytes: z.number(),
  cpus: z.number(),
  processes: z.number(),
});

export const workspaceAlertSchema = z.object({
  kind: z.enum(['memory', 'out_of_memory']).describe('memory: from 80% of the limit.'),
  at: z.string(),
  text: z.string(),
});

export const workspaceSchema = z
  .object({
    name: z.string(),
    status: z.enum([
      'provisioning',
      'starting',
      'running',
      'recycling',
      'stopping',
      'stopped',
      'destroying',
      'error',
    ]),
    template: z.string(),
    created_at: z.string(),
    projects: z.array(z.string()).describe('Those that name it in projects.yaml.'),
    source: z.string().describe('The `source` of its panes.'),
    container: z.string().describe("The name of the agents' container on the engine."),
    limits: workspaceLimitsSchema,
    use: z
      .object({ memory_bytes: z.number(), cpu_percent: z.number(), processes: z.number() })
      .nullable()
      .describe('Null unless it runs. 100 percent is one core.'),
    agents: z.array(z.string()).describe('The `uid` of each open pane in which an agent runs.'),
    allowed_domains: z
      .array(z.string())
      .describe('Those that its proxy was given, whatever the settings say now.'),
    outdated: z
      .string()
      .nullable()
      .describe('In words: its settings or template have changed since they were applied, and what to do.'),
    secrets: z.array(z.string()).describe('The names of the files under /run/secrets.'),
    firewall: z.enum(['applied', 'missing', 'unknown']),
    progress: z.array(z.string()).describe('The last lines of what is being done to it, or last failed.'),
    problem: z.string().nullable().describe('What went wrong, and what to do about it.'),
    alerts: z.array(workspaceAlertSchema),
    recycling: z
      .object({
        after_ms: z.number(),
        used_ms: z.number(),
        waits_for: z.string().nullable().describe('In words: why it is due and has not begun.'),
      })
      .nullable()
      .describe('Null where it is switched off.'),
  })
  .meta({ id: 'Workspace' });
export type Workspace = z.infer<typeof workspaceSchema>;

const chosenLimits = {
  memory: z.string().optional().describe('Such as 4g or 512m.'),
  cpus: z.number().optional(),
  processes: z.number().optional(),
};

export const newLimitsSchema = z.strictObject(chosenLimits).meta({ id: 'NewWorkspaceLimits' });
export type NewLimits = z.infer<typeof newLimitsSchema>;

export const newWorkspaceSchema = z
  .object({
    name: z.string(),
    template: z.string().optional(),
    ...chosenLimits,
    allowed_domains: z.array(z.string()).optional(),
  })
  .meta({ id: 'NewWorkspace' });
export type NewWorkspace = z.infer<typeof newWorkspaceSchema>;

export const workspaceSetupSchema = z
  .object({
    tools: z.array(
      z.object({
        name: z.string(),
        version: z.string().nullable(),
        problem: z.string().nullable().describe('Why it cannot be used, and what to do about it.'),
        warning: z.string().optional().describe('It can be used, but should be updated.'),
      }),
    ),
    templates: z.array(z.string()),
    defaults: workspaceLimitsSchema.extend({ template: z.string(), allowed_domains: z.array(z.string()) }),
  })
  .meta({ id: 'WorkspaceSetup' });
export type WorkspaceSetup = z.infer<typeof workspaceSetupSchema>;

export const unpushedSchema = z
  .object({
    work: z.array(z.string()).describe('In words: each thing that only the workspace has.'),
    unchecked: z.string().nullable().describe('Why nobody could look.'),
  })
  .meta({ id: 'UnpushedWork' });
export type Unpushed = z.infer<typeof unpushedSchema>;

export const firewallSchema = z
  .object({
    state: workspaceSchema.shape.firewall,
    rules: z.array(z.string()).describe('As commands, for root on the machine of the Docker engine.'),
    command: z.string().describe('The command that shows them and then applies them.'),
  })
  .meta({ id: 'Firewall' });
export type Firewall = z.infer<typeof firewallSchema>;
