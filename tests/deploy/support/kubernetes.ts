// Starts the pods of deploy/kustomization.yaml, with the environment that a kubelet would give them.
import { expect } from 'vitest';
import { serviceVariables } from '../../relay/support/kubernetes.js';
import { eventually } from '../../relay/support/members.js';
import { loopbackNetwork } from './loopback.js';

/** Every interface, and the name of Redis's Service, both become loopback. */
const confine = (text: string) => text.replace(/^0\.0\.0\.0$|(?<=@)redis(?=:)/, '127.0.0.1');

export async function kubernetes(resources, relayImage) {
  const find = (kind: string, name: string) =>
    resources.find((it) => it.kind === kind && it.metadata.name === name);
  const secret = (name: string) =>
    Object.fromEntries(
      Object.entries(find('Secret', name).data).map(([key, value]) => [key, atob(value)]),
    );
  const services = resources.filter(({ kind }) => kind === 'Service').map((it) => it.metadata.name);
  const redisNetwork = await loopbackNetwork();

  function containerOf({ containers: [container], volumes = [] }, image?) {
    const env = { ...image?.env, ...serviceVariables('kubernetes', ...services) };
    for (const { secretRef } of container.envFrom ?? []) Object.assign(env, secret(secretRef.name));
    for (const { name, value, valueFrom } of container.env) {
      const reference = valueFrom?.secretKeyRef;
      env[name] = reference
        ? secret(reference.name)[reference.key]
        : value.replace(/\$\((\w+)\)/g, (_, other) => env[other]);
    }
    const mounts = (container.volumeMounts ?? []).flatMap(({ name, mountPath }) => {
      const configMap = volumes.find((volume) => volume.name === name)?.configMap;
      if (!configMap) return [[mountPath, undefined]];
      return Object.entries(find('ConfigMap', configMap.name).data).map(([file, text]) => [
        `${mountPath}/${file}`,
        text,
      ]);
    });
    return {
      command: (container.command ?? image.entrypoint).map(confine),
      env: Object.fromEntries(Object.entries(env).map(([name, value]) => [name, confine(value)])),
      mounts: Object.fromEntries(mounts),
    };
  }

  async function startRedis() {
    const pod = find('StatefulSet', 'redis').spec.template.spec;
    const run = redisNetwork.create(containerOf(pod));
    const child = run();
    const { command } = pod.containers[0].readinessProbe.exec;
    await eventually(async () => expect(await run(command).exited, child.output()).toBe(0));
  }

  async function startRelay() {
    const pod = find('Deployment', 'relay').spec.template.spec;
    const [container] = pod.containers;
    const { ports, create } = await loopbackNetwork({ 6379: redisNetwork.ports[6379] });
    const child = create(containerOf(pod, relayImage))();
    const hostOf = (port: string) =>
      `127.0.0.1:${ports[container.ports.find(({ name }) => name === port).containerPort]}`;
    const probe = async (name: string) => {
      const { port, path } = container[name].httpGet;
      return (await fetch(`http://${hostOf(port)}${path}`).catch(() => undefined))?.status;
    };
    await eventually(async () => expect(await probe('readinessProbe'), child.output()).toBe(200));
    return { ...child, url: `ws://${hostOf('http')}`, probe };
  }

  return { startRedis, startRelay };
}
