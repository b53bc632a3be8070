// The files in deploy/, as their tools and schemas judge them.
import { existsSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { validate } from 'dockerfile-utils';
import ts from 'typescript';
import { describe, expect, test } from 'vitest';
import { fromRoot } from '../../scripts/support/paths.js';
import { examplesOf } from '../docs/support/examples.js';
import { temporaryFolder } from '../relay/support/processes.js';
import { configuredFolder, deployFolder, hasTools, ORIGIN } from './support/files.js';
import { DOCKERFILE } from './support/image.js';

const SECRETS = ['REDIS_PASSWORD', 'TURN_SECRET', 'LIVEKIT_SECRET', 'CONCLAVE_JWT_SECRET'];

/** The compiler, unlike the JSON schemas, also notices a field that Kubernetes does not have. */
function schemaErrors(resources) {
  const models = fromRoot('tests/deploy/node_modules/kubernetes-models');
  const file = path.join(temporaryFolder(), 'resources.ts');
  const lines = resources.map(
    (it) =>
      `(${JSON.stringify(it)}) satisfies import('${models}/${it.apiVersion}/${it.kind}').I${it.kind};`,
  );
  writeFileSync(file, lines.join('\n'));
  const program = ts.createProgram([file], { strict: true, skipLibCheck: true, types: [] });
  return program
    .getSemanticDiagnostics(program.getSourceFile(file))
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, ' '));
}

test('the Dockerfile passes its linter, and ends as a user that is not root', () => {
  expect(validate(DOCKERFILE)).toEqual([]);
  expect(validate(DOCKERFILE.replace('EXPOSE', 'EXPOSED'))).not.toEqual([]);
  expect(DOCKERFILE.split(/^FROM /m).at(-1)).toMatch(/^USER [1-9]\d*:/m);
});

test("Redis gives the relays the rights that the relay's manual lists", () => {
  const [script, manual] = ['deploy/redis.sh', 'docs/relay.md'].map(
    (file) => /^user conclave on >\S+ (.+)$/m.exec(readFileSync(fromRoot(file), 'utf8'))[1],
  );
  expect(script).toBe(manual);
});

describe('configure.sh', () => {
  test('writes new secrets that only their owner can read, and never over old ones', () => {
    const folders = [configuredFolder(), configuredFolder()];
    const secrets = folders.flatMap(({ settings }) => SECRETS.map((name) => settings()[name]));
    expect(new Set(secrets.filter((it) => /^[0-9a-f]{64}$/.test(it))).size).toBe(8);
    const [{ folder, configure, settings }] = folders;
    expect(statSync(path.join(folder, '.env')).mode & 0o777).toBe(0o600);
    const before = settings();
    expect(configure('other.example.com', ORIGIN)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('exists'),
    });
    expect(settings()).toEqual(before);
  });

  test.each([
    [[], 'Usage'],
    [['https://relay.example.com', ORIGIN], 'DOMAIN'],
    [['relay.example.com\nOTHER=1', ORIGIN], 'DOMAIN'],
    [['', ORIGIN], 'DOMAIN'],
    [['relay.example.com', 'app.example.com'], 'ORIGINS'],
    [['relay.example.com', ORIGIN, 'localhost'], 'PUBLIC_IP'],
    [['relay.example.com', ORIGIN, '127.0.0.1', '::1'], 'PRIVATE_IP'],
  ])('refuses %j', (args, text) => {
    const { configure, settings } = deployFolder();
    expect(configure(...args)).toMatchObject({ status: 2, stderr: expect.stringContaining(text) });
    expect(settings).toThrow('ENOENT');
  });
});

describe.skipIf(!hasTools)('with the tools', () => {
  test('nothing starts before it is configured', () => {
    const { runCompose, runKustomize } = deployFolder();
    expect([runCompose(), runKustomize()]).toMatchObject([
      { status: 1, stderr: expect.stringContaining('deploy/configure.sh') },
      { status: 1, stderr: expect.stringContaining('.env') },
    ]);
  });

  test.each([...SECRETS, 'DOMAIN', 'PUBLIC_IP', 'CONCLAVE_ORIGINS'])(
    'Compose does not start without %s',
    (name) => {
      const { folder, runCompose } = configuredFolder();
      const file = path.join(folder, '.env');
      writeFileSync(file, readFileSync(file, 'utf8').replace(RegExp(`^${name}=.*`, 'm'), ''));
      expect(runCompose()).toMatchObject({
        status: 1,
        stderr: expect.stringContaining(`variable ${name} is missing`),
      });
    },
  );

  test("the manual's commands name files, services and an image that are there", () => {
    const lines = examplesOf('docs/deploy.md').flatMap(({ language, code }) =>
      language === 'sh' ? code.trim().split('\n') : [],
    );
    const { runCompose, resources } = configuredFolder();
    const rendered = JSON.stringify(resources());
    const checks = {
      '^deploy/configure.sh (.+)': (args) =>
        deployFolder().configure(...args.split(' ')).status === 0,
      '^docker compose -f deploy/compose.yaml up(?: --[\\w-]+)+(.*)': (names) =>
        runCompose(...(names.match(/\S+/g) ?? [])).status === 0,
      '^docker (?:build -f deploy/Dockerfile -t|push) (\\S+)': (image) =>
        rendered.includes(`"image":"${image}"`),
      '^kubectl apply -k (.+)': (folder) => existsSync(fromRoot(folder, 'kustomization.yaml')),
      '^kubectl -n conclave create secret tls (\\S+)': (name) =>
        rendered.includes(`"secretName":"${name}"`),
    };
    expect(lines.length).toBeGreaterThan(5);
    for (const line of lines) {
      const [pattern, check] = Object.entries(checks).find(([it]) => RegExp(it).test(line));
      expect(check(RegExp(pattern).exec(line)[1]), line).toBe(true);
    }
  });

  test('no service runs as root, can write its image, or has a secret on its command line', () => {
    const { services, settings } = configuredFolder();
    expect(Object.keys(services())).toHaveLength(6);
    for (const [name, service] of Object.entries(services())) {
      expect(service, name).toMatchObject({ read_only: true, cap_drop: ['ALL'] });
      if (!name.startsWith('relay')) expect(['redis', 'nobody'], name).toContain(service.user);
      const commands = JSON.stringify([service.entrypoint, service.command, service.healthcheck]);
      for (const secret of SECRETS) expect(commands).not.toContain(settings()[secret]);
    }
  });

  test("the manifests fit Kubernetes's schemas", () => {
    const resources = configuredFolder().resources();
    const misspelt = JSON.parse(
      JSON.stringify(resources.find(({ kind }) => kind === 'Deployment')).replace(
        'livenessProbe',
        'livelinessProbe',
      ),
    );
    expect(schemaErrors([...resources, misspelt])).toEqual([
      expect.stringContaining('livelinessProbe'),
    ]);
  });

  test('they name the domain, keep secrets in the Secret, and restrict every pod', () => {
    const { configure, resources, settings } = deployFolder();
    configure('Relay.example.com', ORIGIN);
    const all = resources();
    const { spec: ingress } = all.find(({ kind }) => kind === 'Ingress');
    expect([ingress.rules[0].host, ...ingress.tls[0].hosts]).toEqual(
      Array(2).fill('relay.example.com'),
    );
    for (const secret of SECRETS) expect(JSON.stringify(all)).not.toContain(settings()[secret]);

    const pods = all.flatMap(({ spec }) => spec?.template ?? []);
    expect(pods).toHaveLength(2);
    for (const { spec } of pods) {
      expect(spec).toMatchObject({
        securityContext: { runAsNonRoot: true, seccompProfile: { type: 'RuntimeDefault' } },
        containers: [
          { securityContext: { allowPrivilegeEscalation: false, capabilities: { drop: ['ALL'] } } },
        ],
      });
    }
    for (const { spec } of all.filter(({ kind }) => kind === 'Service')) {
      const pod = pods.find(({ metadata }) => metadata.labels.app === spec.selector.app);
      expect(pod.spec.containers[0].ports.map(({ name }) => name)).toContain(
        spec.ports[0].targetPort,
      );
    }
  });
});
