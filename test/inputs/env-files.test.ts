import { expect, test } from 'vitest';
import { redact } from '../../src/secrets/index.ts';

const GONE = '[redacted secret]';

test.each([
  ['DB_PASSWORD=correct horse battery staple\nPORT=80', `DB_PASSWORD=${GONE}\nPORT=80`],
  ["DB_PASSWORD=it's a long one # rotate it\r\nPORT=80", `DB_PASSWORD=${GONE} # rotate it\r\nPORT=80`],
  ['+MAIL_PASS=abc defg hijk', `+MAIL_PASS=${GONE}`],
  ['    12\tMAIL_PASS=abc defg hijk', `    12\tMAIL_PASS=${GONE}`],
  ['.env:3:MAIL_PASS=abc defg hijk', `.env:3:MAIL_PASS=${GONE}`],
  ['{"env":"A=1\\nDB_PASSWORD=correct horse\\nB=2"}', `{"env":"A=1\\nDB_PASSWORD=${GONE}\\nB=2"}`],
  ['{"env":"A=1\\nDB_PASSWORD=correct horse","b":2}', `{"env":"A=1\\nDB_PASSWORD=${GONE}","b":2}`],
  ['APP_SECRET="first line\nsecond line\n"\nPORT=80', `APP_SECRET="${GONE}"\nPORT=80`],
  ["export APP_SECRET='first\r\nsecond'\r\nPORT=80", `export APP_SECRET='${GONE}'\r\nPORT=80`],
  ['APP_SECRET="""\nfirst\nsecond"""', `APP_SECRET="""${GONE}"""`],
  ['APP_SECRET="{\n  \\"a\\": \\"b\\"\n}"', `APP_SECRET="${GONE}"`],
  ['APP_SECRET="cut off here\nNAME="shop"', `APP_SECRET="${GONE}\nNAME="shop"`],
  ['APP_SECRET="say \\"friend\\" twice"', `APP_SECRET="${GONE}"`],
  ['DB_PASSWORD=(x9$kL2!q', `DB_PASSWORD=${GONE}`],
  ['Use DB_PASSWORD=(x9)kL2q here', `Use DB_PASSWORD=${GONE} here`],
  ['{"password": "[k3#Qz8Lm"}', `{"password": "${GONE}"}`],
  [`APP_SECRET=${'k3Qz'.repeat(2000)} `, `APP_SECRET=${GONE} `],
  ['PGPASSWORD=hunter2 psql shop', `PGPASSWORD=${GONE} psql shop`],
  ['API_TOKEN=hunter2 ./deploy.sh', `API_TOKEN=${GONE} ./deploy.sh`],
  ['API_TOKEN=hunter2 DEBUG=1 deploy', `API_TOKEN=${GONE} DEBUG=1 deploy`],
  ['API_TOKEN=hunter2 deploy --now', `API_TOKEN=${GONE} deploy --now`],
])('value %# goes whole, and nothing else does', (text, expected) => {
  expect(redact(text)).toBe(expected);
  expect(redact(expected)).toBe(expected);
});

test.each([
  'DB_PASSWORD=(optional)',
  'DB_PASSWORD=(ask the team)',
  'API_KEY=<your key here>',
  'APP_SECRET=<32 random bytes>',
  'APP_SECRET=[base64]',
  'API_KEY=$(pass show shop) # from the vault',
  'API_KEY= # ask Ana',
  'API_KEY=""\nNAME="shop"',
  'const password = (body.password2 || "").trim();',
  'log("PASSWORD=" + masked);\nlog("done");',
])('%j stays', (text) => {
  expect(redact(text)).toBe(text);
});
