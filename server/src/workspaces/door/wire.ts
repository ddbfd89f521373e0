// The door is one `docker exec`, whose input and output carry the connections that are made inside the workspace.
// So the firewall needs no hole, and the engine may be on another machine.

export const DOOR_PORT = 4380;

/** What a connection leads to. `ready` leads nowhere: it says that the far end listens. */
export const WAYS = { relay: 'relay', sshAgent: 'ssh-agent', ready: 'ready' } as const;

/** Within the workspace's state folder. */
export const PROGRAM = 'bin/beckon.cjs';
export const SSH_AGENT_SOCKET = 'ssh-agent.sock';
