import { Server as TlsServer } from 'node:tls';
import { pino } from 'pino';
import { ConclaveError } from '../src/base/errors.js';
import { DEMO_FOLDER, demoSite } from '../server/demo/site.js';
import { RelayService } from '../server/relay/create-relay.js';
import { messageOf } from '../server/relay/listener.js';
import type { Logger, RelayOptions } from '../server/relay/types.js';
import { RelayFlags, relayUsage } from './relay-flags.js';
import { relayOptionsFrom, tlsFrom } from './relay-options.js';

const LOG_LEVELS = ['debug', 'info', 'warn', 'error', 'silent'] as const;

async function startDemo(flags: RelayFlags, options: RelayOptions): Promise<RelayService> {
  flags.forbid(['path'], 'cannot be given with --demo, whose page connects to /');
  const site = await demoSite(DEMO_FOLDER, options.iceServers ?? [], options.livekit?.url);
  return RelayService.start(options, site).catch((error: unknown) => {
    const isPortAtFault = error instanceof ConclaveError && error.code === 'listen-failed';
    if (!isPortAtFault || options.port !== undefined) throw error;
    return RelayService.start({ ...options, port: 0 }, site);
  });
}

function reloadTlsOnHangUp(server: TlsServer, flags: RelayFlags, logger: Logger): void {
  process.on('SIGHUP', () => {
    try {
      server.setSecureContext({ ...tlsFrom(flags) });
      logger.info({}, 'certificate reloaded');
    } catch (error) {
      logger.error({ cause: messageOf(error) }, 'certificate not reloaded');
    }
  });
}

/** The handler stays, since a wrapper such as npm passes on a signal that came to both. */
function received(signal: NodeJS.Signals): Promise<unknown> {
  return new Promise((resolve) => process.on(signal, resolve));
}

/** `pq-conclave relay`. Resolves once a signal has drained the relay. */
export async function runRelayCommand(args: string[]): Promise<void> {
  const flags = new RelayFlags(args, process.env);
  if (flags.wantsHelp) {
    console.log(relayUsage());
    return;
  }
  const isDemo = flags.isOn('demo');
  const logger = pino({
    level: flags.choice('log-level', LOG_LEVELS) ?? (isDemo ? 'warn' : 'info'),
  });
  const options = { ...relayOptionsFrom(flags), logger };

  const [terminated, interrupted] = [received('SIGTERM'), received('SIGINT')];
  const service = await (isDemo ? startDemo(flags, options) : RelayService.start(options));
  const { relay, server } = service;
  if (server instanceof TlsServer) reloadTlsOnHangUp(server, flags, logger);
  if (isDemo)
    console.log(`\nThe demo is at ${relay.url.replace(/^ws/, 'http')}/\nCtrl-C stops it.`);
  await Promise.race([
    terminated.then(() => relay.close()),
    interrupted.then(() => service.closeNow()),
  ]);
}
