import { stem } from 'porter2';
import { lazy } from '../util/index.ts';

/** A job for which a project picks one of several well-known tools or ways. */
export interface Job {
  /** The stems of the words that name the job itself. */
  topic: string[];
  names?: string[];
}

/** Each line has the words for a job, then its alternatives. `_` is a space, and `=` joins two names of one thing. */
const JOBS = `
  package manager dependency install: npm pnpm yarn bun
  package manager dependency install python: pip poetry uv pipenv conda pdm
  test runner framework: jest vitest mocha ava jasmine
  test runner framework: pytest unittest
  test browser e2e end: playwright cypress selenium puppeteer
  format formatter code: prettier biome dprint
  format formatter code: black ruff yapf
  lint linter code: eslint biome oxlint
  lint linter code: flake8 pylint ruff
  bundle bundler build: webpack vite rollup esbuild parcel turbopack rspack
  build: maven gradle bazel
  database storage primary main data: postgres=postgresql mysql mariadb sqlite mongodb=mongo dynamodb cassandra redis memcached firestore clickhouse
  database access query orm: prisma drizzle kysely typeorm sequelize knex sqlalchemy peewee gorm sqlc hibernate jooq diesel sqlx
  database schema migration: flyway liquibase alembic goose
  background job queue task worker: bullmq pg-boss celery rq dramatiq sidekiq resque temporal sqs rabbitmq
  message event broker bus queue: kafka rabbitmq nats sqs kinesis pulsar
  search text full engine index: elasticsearch opensearch meilisearch typesense algolia solr
  email mail provider: postmark ses sendgrid mailgun resend mailchimp brevo
  sms text message provider: twilio vonage messagebird plivo sns
  payment card provider: stripe adyen braintree paypal paddle mollie
  error exception tracking tracker report: sentry rollbar bugsnag honeybadger
  metric monitoring: prometheus datadog cloudwatch new_relic
  log logger library: pino winston bunyan structlog loguru zap logrus zerolog slog
  log ship aggregation: loki datadog splunk cloudwatch papertrail
  feature flag: launchdarkly unleash flagsmith growthbook
  push notification: onesignal firebase=fcm apns pushwoosh
  map tile: mapbox maptiler google_maps openstreetmap
  container image: docker podman
  cdn: cloudfront cloudflare fastly akamai
  product analytics: posthog mixpanel amplitude plausible matomo google_analytics
  file object storage: s3 gcs r2 minio
  deploy host cloud: aws gcp azure heroku vercel netlify fly.io hetzner digitalocean
  deploy container orchestration: kubernetes=k8s ecs nomad
  infrastructure provision: terraform pulumi cloudformation cdk
  ci pipeline build: github_actions gitlab_ci circleci jenkins buildkite
  auth identity provider login: auth0 okta keycloak cognito clerk
  hash password: bcrypt scrypt argon2=argon2id pbkdf2
  hash checksum digest: md5 sha1=sha-1 sha256=sha-256 sha512=sha-512 blake3
  sign signature algorithm: hs256 rs256 es256 eddsa=ed25519
  frontend ui framework: react vue svelte angular
  mobile app framework: react_native flutter
  state management: redux zustand mobx jotai recoil
  style css: tailwind styled-components css_modules sass
  server web framework http: express fastify koa hono nestjs django flask fastapi
  validate validation schema: zod yup joi valibot ajv
  http client request: axios ky fetch httpx aiohttp
  date time library: moment dayjs=day.js date-fns luxon
  api: rest graphql grpc trpc soap
  format encode serialize: json xml yaml toml protobuf avro msgpack csv parquet
  primary key id identifier: uuid=uuids ulid=ulids auto-increment=serial=bigserial cuid nanoid
  name case: camelcase snake_case kebab-case pascalcase
  time timestamp zone timezone: utc local_time
  indent indentation: tabs spaces
  licence license: mit apache-2.0 gpl agpl bsd
`;
/** "We use Redis" does not contradict "We use Postgres", unless both say what for. */
export const OFTEN_BESIDE_ANOTHER = /^(?:redis|memcached|clickhouse|ruff)$/;
export const CLOUD_REGION = /^(?:us|eu|ap|sa|ca|europe|asia)-[a-z]+-?\d$/;
const REGION: Job = { topic: ['region'] };

const alternatives = lazy(() => {
  const known = new Map<string, { name: string; jobs: Job[] }>();
  for (const line of JOBS.trim().split('\n')) {
    const [topic = [], options = []] = line.split(':').map((part) => part.trim().split(' '));
    const job = { topic: topic.map(stem), names: options.flatMap((option) => option.split('=')) };
    for (const names of options.map((option) => option.split('='))) {
      for (const name of names)
        known.set(name, { name: names[0] ?? name, jobs: [...(known.get(name)?.jobs ?? []), job] });
    }
  }
  return known;
});

/** The usual name of a well-known tool or way, given in lower case, and the jobs that it does. */
export function knownAlternative(word: string): { name: string; jobs: Job[] } | undefined {
  return alternatives().get(word) ?? (CLOUD_REGION.test(word) ? { name: word, jobs: [REGION] } : undefined);
}

/** The well-known tools that a text names, with all their alternatives. */
export function rivalNamesOf(text: string): string[] {
  const words = text.toLowerCase().match(/[a-z][\w-]+/g) ?? [];
  const jobs = words.flatMap((word) => alternatives().get(word)?.jobs ?? []);
  return jobs.flatMap(({ names = [] }) => names);
}
