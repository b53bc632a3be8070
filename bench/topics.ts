// What `npm run bench -- <topic>` can measure. A topic is a folder here: its topic.ts measures, and
// its build.ts, if it has one, lists the native contenders and the modules that it needs.

export interface Topic {
  readonly about: string;
  /** The WASM families that it loads. */
  readonly families: readonly string[];
  /** Otherwise it runs in Chromium too. */
  readonly nodeOnly?: true;
}

export const topics: Readonly<Record<string, Topic>> = {
  kem: { about: 'ML-KEM and X-Wing, beside packages and WebCrypto', families: ['core', 'mlkem'] },
  release: { about: 'ML-KEM-768, beside the first release', families: ['core', 'mlkem'] },
  sign: { about: 'ML-DSA, beside packages and WebCrypto', families: ['core'] },
  cipher: { about: 'ChaCha20-Poly1305, beside @noble/ciphers', families: ['core'] },
  group: { about: "One member's cost for a change, beside MLS libraries", families: ['core'] },
  messages: { about: 'Small messages, bursts and streams', families: ['core'], nodeOnly: true },
  download: { about: 'What a page fetches to join a room', families: ['core'], nodeOnly: true },
  memory: { about: 'Live memory over many operations and epochs', families: ['core', 'mlkem'] },
  relay: { about: 'Rooms on sockets: latency, memory, churn', families: ['core'], nodeOnly: true },
  media: { about: "A frame's cost, and joining a call", families: ['core'], nodeOnly: true },
  call: { about: 'Fifty members in a LiveKit call', families: ['core'], nodeOnly: true },
  pow2: { about: 'Saber and NTRU', families: ['saber', 'ntru'] },
  'ntru-prime': { about: 'NTRU Prime', families: ['ntruprime'] },
  'three-bears': { about: 'Three Bears', families: ['threebears'] },
  round5: { about: 'Round5', families: ['round5'] },
  codes: { about: 'Classic McEliece and HQC', families: ['mceliece', 'hqc'] },
  bike: { about: 'BIKE', families: ['bike'] },
  frodo: { about: 'FrodoKEM', families: ['frodo'] },
  etm: { about: 'The encrypt-then-MAC KEMs', families: ['core', 'mlkem', 'etm', 'mceliece'] },
  ring: {
    about: 'The ring over each KEM: the tables of Escribano Pablos et al.',
    families: ['core', 'mlkem', 'saber', 'ntru', 'mceliece', 'kpke'],
  },
  rlwe: {
    about: "The Ring-LWE group exchanges: the tables of Kristiansen's thesis",
    families: ['core', 'rlwe', 'qtesla', 'signatures'],
    nodeOnly: true,
  },
  qtesla: { about: 'qTESLA-p-I', families: ['qtesla'] },
  lattice: {
    about: 'Lattice KEMs and exchanges: the tables of Bindel et al.',
    families: ['core', 'lattice', 'bliss', 'zzdsd'],
  },
  hybrid: {
    about: 'The combiners and the two-party session: the tables of Xu, Gao and Lim',
    families: [
      'core',
      'mlkem',
      'blender',
      'frodo',
      'hqc',
      'lattice',
      'mceliece',
      'ntru',
      'saber',
      'bike',
      'ntruprime',
      'round5',
      'threebears',
    ],
    nodeOnly: true,
  },
};

export const defaultTopics = ['kem', 'group', 'memory'];
