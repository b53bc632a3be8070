// Imports point down only. This table says what each folder may import, and ESLint enforces it.

const primitives = ['base', 'core', 'kem', 'sign'];
const protocols = [...primitives, 'exchange', 'group'];
/** @type {Record<string, string[]>} */
const foldersBelow = {
  base: [],
  core: ['base'],
  wire: ['base'],
  kem: ['base', 'core'],
  sign: ['base', 'core'],
  keys: primitives,
  hpke: primitives,
  exchange: primitives,
  group: [...primitives, 'exchange'],
  identity: [...protocols, 'hpke', 'wire'],
  messaging: [...protocols, 'wire', 'identity'],
  room: [...protocols, 'wire', 'identity', 'messaging'],
  pair: [...primitives, 'exchange', 'identity'],
  research: protocols,
  storage: ['base', 'core', 'group', 'identity'],
  media: ['base', 'core', 'wire', 'identity', 'room'],
};
const relayLayers = ['base', 'wire'];
const layers = Object.keys(foldersBelow);

/**
 * @typedef {{ regex: string, message: string }} Ban
 * @typedef {import('eslint').Linter.Config} Config
 */

/**
 * @param {string[]} files
 * @param {Ban[]} bans
 * @returns {Config}
 */
function forbid(files, bans) {
  // The rule for imports does not look at import(), so the same bans are given as selectors.
  const selectors = bans.map(({ regex, message }) => ({
    selector: `ImportExpression > Literal[value=/${regex.replaceAll('/', '\\x2f')}/]`,
    message,
  }));
  return {
    files,
    rules: {
      'no-restricted-imports': ['error', { patterns: bans }],
      'no-restricted-syntax': ['error', ...selectors],
    },
  };
}

/**
 * @param {string[]} folders
 * @param {string} message
 * @returns {Ban}
 */
function relativeImportOf(folders, message) {
  return { regex: `^(\\.\\./)+(${folders.join('|')})/`, message };
}

const nodeBan = { regex: '^node:', message: 'The library also runs in browsers.' };
/** @type {Ban[]} */
const libraryBans = [
  nodeBan,
  { regex: '^pq-conclave($|/)', message: 'Inside the library, import by relative path.' },
  relativeImportOf(['server', 'cli', 'web', 'bench', 'scripts'], 'The library stands alone.'),
];
const unshippedBan = relativeImportOf(['web', 'bench', 'scripts'], 'These are not in the package.');
const internalsBan = relativeImportOf(
  ['src', 'server', 'cli', 'dist'],
  "Import from 'pq-conclave'.",
);

/**
 * @param {string[]} allowed
 * @returns {string[]}
 */
function layersOtherThan(allowed) {
  return layers.filter((layer) => !allowed.includes(layer));
}

/** @type {Ban} */
const relayBan = {
  regex: `^pq-conclave($|/)|/src/(index\\.js|(${layersOtherThan(relayLayers).join('|')})/)`,
  message: `The relay knows nothing of keys or WASM. It may use: ${relayLayers.join(', ')}.`,
};

/**
 * @param {string} layer
 * @param {string[]} below
 * @returns {Ban[]}
 */
function bansOf(layer, below) {
  const message = `The layers below src/${layer} are: ${below.join(', ') || 'none'}.`;
  const others = relativeImportOf(layersOtherThan([layer, ...below]), message);
  return [...libraryBans, others];
}

/** @type {Ban} */
const entryBan = { regex: '^\\.\\./index\\.js$', message: 'An entry point is above its layers.' };

/** @type {Config[]} */
export const layerRules = [
  forbid(['src/**'], libraryBans),
  ...Object.entries(foldersBelow).flatMap(([layer, below]) => [
    forbid([`src/${layer}/**`], bansOf(layer, below)),
    forbid([`src/${layer}/*`], [...bansOf(layer, below), entryBan]),
  ]),
  // Only the "node" export condition leads here.
  forbid(
    ['src/storage/node/*'],
    libraryBans.filter((ban) => ban !== nodeBan),
  ),
  forbid(
    ['server/**'],
    [unshippedBan, relayBan, relativeImportOf(['cli'], 'The command runs the relay.')],
  ),
  forbid(['cli/**'], [unshippedBan]),
  forbid(['web/**'], [internalsBan]),
];
