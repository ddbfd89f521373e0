// The build puts these in the place of grammY's node-fetch and abort-controller, which Node 24 warns of in the log.
export const { AbortController } = globalThis;
export default fetch;
