/** What Kubernetes adds to the environment of a pod whose namespace has these Services. */
export function serviceVariables(...services: string[]) {
  const [host, port] = ['127.0.0.1', '80'];
  const link = `tcp://${host}:${port}`;
  const endings = {
    SERVICE_HOST: host,
    SERVICE_PORT: port,
    SERVICE_PORT_HTTP: port,
    PORT: link,
    PORT_80_TCP: link,
    PORT_80_TCP_PROTO: 'tcp',
    PORT_80_TCP_PORT: port,
    PORT_80_TCP_ADDR: host,
  };
  return Object.fromEntries(
    services.flatMap((service) =>
      Object.entries(endings).map(([ending, value]) => [
        `${service.toUpperCase().replaceAll('-', '_')}_${ending}`,
        value,
      ]),
    ),
  );
}
