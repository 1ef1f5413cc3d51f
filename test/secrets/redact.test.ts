import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findSecrets, redact, scrub } from '../../src/secrets/index.ts';
import { API_KEY, fakeSecret, PRIVATE_KEY, PRIVATE_KEY_BODY } from '../support/secrets.ts';

const RANDOM = 'Zq8xK2mP9vLw4Rt7Yb3N';
const TOKENS = [
  API_KEY,
  ...[
    'sk-ant-oat01-',
    'sk-ant-ort01-',
    'sk-proj-',
    'sk-',
    'sk-or-v1-',
    'ghp_',
    'gho_',
    'github_pat_',
    'glpat-',
    'AIza',
    'ya29.',
    'GOCSPX-',
  ].map((prefix) => fakeSecret(prefix)),
  ...['sk_live_', 'rk_test_', 'whsec_', 'xoxb-1234-', 'xoxp-', 'xapp-1-', 'npm_', 'hf_', 'gsk_', 'xai-'].map((prefix) =>
    fakeSecret(prefix),
  ),
  `AKIA${fakeSecret('', 16).toUpperCase()}`,
  `${fakeSecret('eyJ', 20)}.${fakeSecret('eyJ', 30)}.${fakeSecret('', 30)}`,
];

test.each(TOKENS)('token %# is removed wherever it stands', (token) => {
  for (const [before, after] of [
    ['', ''],
    ['my key is ', '.'],
    ['"', '",'],
    ['`', '`'],
    ['line\\n', '\\n'],
    ['?key=', '&a=1'],
    ['密钥是', '。'],
    ['+', '\r\n'],
    ['-', '\n'],
  ]) {
    const redacted = redact(`${before}${token}${after}`);
    expect(redacted).not.toContain(token.slice(-12));
    expect(redacted.startsWith(`${before}[redacted `)).toBe(true);
  }
});

test.each([
  ['DB_PASSWORD=hunter2', 'hunter2'],
  ['PASSWORD=correcthorse', 'correcthorse'],
  ['export STRIPE_SECRET="two words here"', 'words'],
  ["SESSION_SECRET='p@ss;word'", 'word'],
  ['DB_PASSWORD=p@ss;w0rd,tail', 'tail'],
  ['DB_PASSWORD=$up3rS3cret!', 'S3cret'],
  ['JWT_SECRET=my-super-secret-9f8e7d', '9f8e7d'],
  ['API_TOKEN = abcdef123456', 'abcdef123456'],
  ['POSTGRES_PASSWORD: swordfish', 'swordfish'],
  ['AWS_SECRET_ACCESS_KEY=wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8Lm2Xv9R', 'K7MDENG'],
  ['aws_secret_access_key = wJalrXUtnFEMI/K7MDENG/bPxRfiCYzq8Lm2Xv9R', 'K7MDENG'],
  ['MAILGUN_KEY=0a1b2c3d4e5f60718293a4b5', '0a1b2c3d'],
  ['{"password": "tr0ub4dor"}', 'tr0ub4dor'],
  ['{\\"access_token\\":\\"a1b2c3d4e5f6g7h8\\"}', 'a1b2c3d4'],
  ["const apiKey = 'a1b2c3d4e5f6g7h8';", 'a1b2c3d4'],
  ['x-api-key: a1b2c3d4e5f6g7h8', 'a1b2c3d4'],
  ['//registry.example.com/:_authToken=a1b2c3d4e5f6g7h8', 'a1b2c3d4'],
  ['curl -H "Authorization: Bearer opaque-token-value"', 'opaque'],
  ['Authorization: Basic dXNlcjpwYXNzd29yZA==', 'dXNlcj'],
  ['Bearer 0a1b2c3d4e5f60718293', '0a1b2c3d'],
  ['postgres://app:s3cr3t@db.internal:5432/shop', 's3cr3t'],
  ['redis://:p@ssw0rd@localhost', 'ssw0rd'],
  ['https://example.com/cb?access_token=a1b2c3d4e5f6g7h8&state=1', 'a1b2c3d4'],
  ['curl -u admin:hunter22 https://example.com', 'hunter22'],
  ['the password is hunter22, use it', 'hunter22'],
  ['https://hooks.slack.com/services/T0000/B0000/a1b2c3d4e5f6g7h8', 'a1b2c3d4'],
  ...[
    'mysql -uroot -p# shop',
    'sshpass -p # ssh -p 2222 host',
    'docker login -u ana -p #',
    'postgres://app:a/b#@db/shop',
    'https://#@example.com/shop.git',
    'aws configure set aws_secret_access_key #',
    'ENV API_TOKEN #',
    'here it isghp_#',
    'Cookie: session=#',
    '<password>#</password>',
    'my api key is #.',
    'API_KEY=abc.#',
    'DB_PASSWORD=Pa55(#',
    '**API_KEY**: #',
    'API_KEY_OPENAI=#',
    'os.environ["API_KEY"] = "#"',
    'api_key: str = "#"',
    '{"auth": "#=="}',
    'https://example.com/map?key=#&z=1',
    '\x1b[01;31m\x1b[Kghp_#',
  ].map((text) => [text.replaceAll('#', RANDOM), RANDOM]),
  ['cache_key="PASSWORD=hunter2"', 'hunter2'],
  [PRIVATE_KEY, PRIVATE_KEY_BODY],
  [`[… left out]\n${RANDOM}\n-----END PRIVATE KEY-----`, RANDOM],
  [JSON.stringify({ pem: PRIVATE_KEY }), PRIVATE_KEY_BODY],
  [PRIVATE_KEY.replace(/^/gm, '+'), PRIVATE_KEY_BODY],
  [PRIVATE_KEY.replace(/^/gm, '    12\t'), PRIVATE_KEY_BODY],
  [PRIVATE_KEY.slice(0, 120), PRIVATE_KEY_BODY],
  [`[… left out]\n${PRIVATE_KEY.slice(32)}`, PRIVATE_KEY_BODY],
])('sample %# loses its secret', (text, secret) => {
  expect(redact(text)).not.toContain(secret);
});

test.each([
  'commit 9f18cba93c91de8554636b13692d6e7a937b7697 and 550e8400-e29b-41d4-a716-446655440000',
  'integrity sha512-z4PhNX7vuL3xVChQ1m2AB9Yg5AULVxXcg/SpIdNs6c5H0NE8XYXysP+DGNKHfuwvY7kxvUdBeoGlODJ6+SfaPg==',
  'CACHE_KEY=9f18cba93c91de8554636b13692d6e7a937b7697',
  'idempotency_key: 550e8400-e29b-41d4-a716-446655440000',
  'MAX_TOKENS=4096 TOKEN_LIMIT=100000 PWD=/srv/app',
  'API_KEY=process.env.API_KEY',
  'API_KEY=${API_KEY} TOKEN=$TOKEN SECRET=<your secret> API_KEY=your-key-here',
  'GITHUB_TOKEN: ${{ secrets.GITHUB_TOKEN }}',
  'const token = getToken(user); password: string;',
  'if (password === confirmation) token = lexer.next2;',
  'Send a Bearer token in the header: Authorization: Bearer $TOKEN',
  'postgres://user:password@localhost and http://localhost:3000/@scope/name',
  'task-runner-with-a-long-name-2 and sk-learn-is-a-library-for-python',
  'Keys start with -----BEGIN PRIVATE KEY----- and go in the vault.',
  '# pass: 12345678',
  'highs_and_lows_of_the_trading_day_2024',
  'mysql -u root -p shop && mkdir -p build/x86_64 && docker run -p 8080:80 mysql',
  'KMS_KEY_ID=550e8400-e29b-41d4-a716-446655440000 TOKEN_URL=https://a1b2c3d.example.com/v2',
  'RESET_PASSWORD=true FIRST_PASS=lint GOOGLE_APPLICATION_CREDENTIALS=service-account.json',
  'forgotPassword: "/forgot-password", pad_token = "<|endoftext|>", secret: shop-db-prod-v2',
  'The password is SHA-256 hashed, the token is base64url-encoded, and the class is sk-folding-cube-wrapper-2',
  'mysql -h db -protocol=tcp --password --no-input',
  'http://localhost:5173/node_modules/vite@5 and /list?key=created_at',
])('%s stays', (text) => {
  expect(redact(text)).toBe(text);
});

test('only the secret goes, and its kind is named', () => {
  expect(redact(`Use ${API_KEY}, then DB_PASSWORD=hunter2 npm start`)).toBe(
    'Use [redacted anthropic-key], then DB_PASSWORD=[redacted secret] npm start',
  );
  expect(findSecrets(`a ${API_KEY}`)).toEqual([{ kind: 'anthropic-key', start: 2, end: 2 + API_KEY.length }]);
});

test('redacting twice is redacting once, and no token survives any surroundings', () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom(...TOKENS, PRIVATE_KEY, 'PASSWORD=', 'token: "', 'Bearer ', 'a://b:', '@c', '"'),
  );
  const text = fc.array(fc.tuple(piece, fc.constantFrom(' ', '\n'))).map((pieces) => pieces.flat().join(''));
  fc.assert(
    fc.property(text, (input) => {
      const once = redact(input);
      expect(redact(once)).toBe(once);
      for (const token of TOKENS) expect(once).not.toContain(token);
    }),
    { seed: 7, numRuns: 300 },
  );
});

test.each([
  ['/home/ana/shop/src/a.ts and /home/ana/shop', 'src/a.ts and .'],
  ['cd /home/ana/shop/ && ls /home/ana/shop-old /home/ana/.ssh', 'cd . && ls ~/shop-old ~/.ssh'],
  [
    'at file:///home/ana/shop/a.js:3, not /home/anabel or /mnt/home/ana',
    'at a.js:3, not /home/anabel or /mnt/home/ana',
  ],
  ['Ask ana@acme.io to restart worker@emails.service', 'Ask ana@acme.io to restart worker@emails.service'],
  [
    'git@github.com:a/b react@18.2.0 logo@2x.png src/a.js#f@9f2a41c0 pkg@latest',
    'git@github.com:a/b react@18.2.0 logo@2x.png src/a.js#f@9f2a41c0 pkg@latest',
  ],
])('scrubbing %s', (text, expected) => {
  expect(scrub({ root: '/home/ana/shop', host: { home: '/home/ana' } }, text)).toBe(expected);
});

test('a Windows folder is found with either slash, and as JSON writes it', () => {
  const project = { root: 'C:\\Users\\Ana\\shop', host: { home: 'C:\\Users\\Ana' } };
  expect(scrub(project, 'C:\\Users\\Ana\\shop\\a.ts C:/Users/Ana/shop/b.ts C:\\\\Users\\\\Ana\\\\c.ts')).toBe(
    'a.ts b.ts ~/c.ts',
  );
});
