/** The version of each subject's tables that this release writes: the number of its migration steps. */
export const SCHEMA_VERSIONS = {
  access: 1,
  agents: 1,
  api_proxy: 1,
  automation: 1,
  bulletins: 1,
  chats: 1,
  conductor: 1,
  gateway: 1,
  limits: 1,
  logs: 1,
  memory: 1,
  notify: 1,
  panes: 1,
  pictures: 1,
  quick_replies: 1,
  replies: 1,
  tasks: 1,
  triggers: 1,
  usage: 1,
} as const;

export type Subject = keyof typeof SCHEMA_VERSIONS;
