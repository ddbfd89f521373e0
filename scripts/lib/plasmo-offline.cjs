// Plasmo asks the registry for a newer release at every build, and has no switch for that.
const release = { version: '0.0.0' };
globalThis.fetch = async () =>
  Response.json({ 'dist-tags': { latest: release.version }, versions: { '0.0.0': release } });
