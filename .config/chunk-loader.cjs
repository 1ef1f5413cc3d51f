// The build puts this at the top of dist/bin/mixai.js. A hook loads over a hundred chunks, and Node 20 spends a tenth of
// the hook's time on resolving their paths, which are known. Later versions, with their compile cache, are left alone.
if (process.versions.node.startsWith('20.')) {
  const [Module, { readFileSync }, { join, sep }] = ['node:module', 'node:fs', 'node:path'].map(require);
  const folder = join(__dirname, '../chunks') + sep;
  module.require = function requireChunk(id) {
    const name = /^(?:\.|\.\.\/chunks)\/([\w-]+\.js)$/.exec(id)?.[1];
    if (!name) return Module.prototype.require.call(this, id);
    const filename = folder + name;
    if (require.cache[filename]) return require.cache[filename].exports;
    const chunk = Object.assign(new Module(filename), { filename, paths: module.paths, require: requireChunk });
    require.cache[filename] = chunk;
    try {
      chunk._compile(readFileSync(filename, 'utf8'), filename);
      chunk.loaded = true;
    } finally {
      if (!chunk.loaded) delete require.cache[filename];
    }
    return chunk.exports;
  };
}
