import path from 'node:path';
import { TaskError } from '../support/commands.js';
import type { Host } from './host.js';

/** One way to get a tool. It gives `undefined` where it does not apply, and throws if it fails. */
export type Source<Tool> = () => Promise<Tool | undefined> | Tool | undefined;

/** Tries each source in order, and ends with `advice` if none yields the tool. */
export async function firstAvailable<Tool>(
  host: Host,
  sources: readonly Source<Tool>[],
  advice: string,
): Promise<Tool> {
  for (const source of sources) {
    try {
      const tool = await source();
      if (tool !== undefined) return tool;
    } catch (error) {
      if (!(error instanceof TaskError)) throw error;
      host.announce(`That did not work: ${error.message}`);
    }
  }
  throw new TaskError(advice);
}

/** Reports a failed install, and goes on. */
export async function optional(host: Host, install: Promise<unknown>): Promise<void> {
  await install.catch((error: unknown) =>
    host.announce(error instanceof Error ? error.message : String(error)),
  );
}

const unfinishedMarker = (folder: string): string => `${folder}.unfinished`;

/** Whether a cache folder exists and its install ran to the end. */
export function isInstalled(host: Host, folder: string): boolean {
  return host.exists(folder) && !host.exists(unfinishedMarker(folder));
}

/** A program that an earlier run put in the `bin` of a cache folder. */
export function findInstalled(host: Host, folder: string, program: string): string | undefined {
  if (!isInstalled(host, folder)) return undefined;
  return host.findProgram(program, [path.join(folder, 'bin')]);
}

/**
 * Fills a cache folder from scratch. Installers write their location into what they install, so
 * the folder cannot be renamed into place; a marker beside it outlives an interrupted install.
 */
export async function installInto(
  host: Host,
  folder: string,
  install: () => Promise<unknown>,
): Promise<void> {
  host.touch(unfinishedMarker(folder));
  host.remove(folder);
  await install();
  host.remove(unfinishedMarker(folder));
}

export interface CondaPackage {
  readonly name: string;
  readonly version: string;
  /** Further packages for its environment, as `name=version`. */
  readonly beside?: readonly string[];
}

function condaPrefix(host: Host, { name, version }: CondaPackage): string {
  return path.join(host.cacheFolder, `${name}-${version}`);
}

/** The folders in which a conda environment keeps its programs. */
export function condaProgramFolders(host: Host, wanted: CondaPackage): string[] {
  const folders = host.platform === 'win32' ? ['', 'Scripts', 'Library/bin', 'bin'] : ['bin'];
  return folders.map((folder) => path.join(condaPrefix(host, wanted), folder));
}

/** A program of a conda package that an earlier run put in the cache. */
export function findCached(host: Host, wanted: CondaPackage, program: string): string | undefined {
  if (!isInstalled(host, condaPrefix(host, wanted))) return undefined;
  return host.findProgram(program, condaProgramFolders(host, wanted));
}

/** Installs a package from conda-forge into the cache, if the user has a conda client. */
export async function installWithConda(host: Host, wanted: CondaPackage): Promise<void> {
  const client = ['micromamba', 'mamba', 'conda']
    .map((name) => host.findProgram(name))
    .find(Boolean);
  if (client === undefined) return;
  const prefix = condaPrefix(host, wanted);
  host.announce(`Installing ${wanted.name} ${wanted.version} from conda-forge into ${prefix}`);
  const options = ['--yes', '--prefix', prefix, '--override-channels', '--channel', 'conda-forge'];
  await installInto(host, prefix, () =>
    host.run(client, [
      'create',
      ...options,
      `${wanted.name}=${wanted.version}`,
      ...(wanted.beside ?? []),
    ]),
  );
}

const packageManagers = {
  'apt-get': { refresh: ['update'], install: ['install', '-y'], needsRoot: true },
  dnf: { refresh: undefined, install: ['install', '-y'], needsRoot: true },
  pacman: { refresh: undefined, install: ['-S', '--needed', '--noconfirm'], needsRoot: true },
  apk: { refresh: undefined, install: ['add'], needsRoot: true },
  brew: { refresh: undefined, install: ['install'], needsRoot: false },
} as const;

type PackageManager = keyof typeof packageManagers;

/** A tool's package name under each package manager that has a usable build of it. */
export type SystemPackage = Partial<Record<PackageManager, string>>;

function findPackageManager(
  host: Host,
  wanted: SystemPackage,
): [PackageManager, string] | undefined {
  const offers = Object.entries(wanted) as [PackageManager, string][];
  return offers.find(([manager]) => host.findProgram(manager) !== undefined);
}

/** The command with which the user can install a package, if their package manager has it. */
export function systemInstallCommand(host: Host, wanted: SystemPackage): string | undefined {
  const offer = findPackageManager(host, wanted);
  if (offer === undefined) return undefined;
  const [manager, name] = offer;
  const { install, needsRoot } = packageManagers[manager];
  return [...(needsRoot && !host.isRoot ? ['sudo'] : []), manager, ...install, name].join(' ');
}

/** Installs a system package where that takes no more rights than we have. It never calls sudo. */
export async function installWithSystem(host: Host, wanted: SystemPackage): Promise<void> {
  const offer = findPackageManager(host, wanted);
  if (offer === undefined) return;
  const [manager, name] = offer;
  const { refresh, install, needsRoot } = packageManagers[manager];
  if (needsRoot && !host.isRoot) return;
  host.announce(`Installing ${name} with ${manager}`);
  const env = { DEBIAN_FRONTEND: 'noninteractive' };
  // What apt recommends with a browser is most of a desktop.
  const options = manager === 'apt-get' ? ['--no-install-recommends'] : [];
  if (refresh) await host.run(manager, refresh, { env });
  await host.run(manager, [...install, ...options, name], { env });
}

/**
 * For a server that installing its Debian package would start. `script` runs in the empty cache
 * folder, where it downloads and unpacks the package. Without apt, nothing happens.
 */
export async function unpackWithApt(
  host: Host,
  name: string,
  folder: string,
  script: string,
): Promise<void> {
  if (host.findProgram('apt-get') === undefined) return;
  host.announce(`Unpacking ${name} into ${folder}`);
  if (host.isRoot) await host.run('apt-get', ['update'], { capture: true });
  const inFolder = `mkdir -p "$1"\ncd "$1"\n${script}`;
  await installInto(host, folder, () =>
    host.run('sh', ['-ec', inFolder, 'sh', folder], { capture: true }),
  );
}
