function callMixai(payload) {
  return new Promise((resolve) => {
    // On Windows npm installs a .cmd file, which only a shell starts.
    const shell = process.platform === 'win32';
    const options = { shell, windowsHide: true, stdio: ['pipe', 'pipe', 'ignore'], timeout: TIMEOUT_MS };
    // Detached, so that the last call outlives `{{agent}} run`.
    const child = spawn('mixai', ['hook', '{{agent}}'], { ...options, detached: !shell });
    let output = '';
    child.stdout.setEncoding('utf8').on('data', (text) => {
      output += text;
    });
    child.on('error', () => resolve('')).on('close', () => resolve(output));
    child.stdin.on('error', () => {}).end(JSON.stringify(payload));
  })
    .then((output) => JSON.parse(output))
    .catch(() => ({}));
}
