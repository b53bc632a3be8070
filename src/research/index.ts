export type { Standing } from './standing.js';
export { foAke512, foAke768, foAke1024 } from './fo-ake.js';
export { bikeL1, bikeL5 } from './bike.js';
export { elGamalEtM, type ElGamalKem } from './elgamal.js';
export { hqc128, hqc192, hqc256 } from './hqc.js';
export type { EtMOptions, MacName } from './macs.js';
export * from './mceliece.js';
export type { McElieceKem, WorkerOptions } from './mceliece-kem.js';
export { mlKem512EtM, mlKem768EtM, mlKem1024EtM } from './ml-kem-etm.js';
export { ntruHps2048509, ntruHps2048677, ntruHps4096821, ntruHrss701 } from './ntru.js';
export { ntrulpr653, ntrulpr857, sntrup761 } from './ntru-prime.js';
export { qTeslaPI } from './qtesla.js';
export { round5N1Level1, round5N1Level5 } from './round5.js';
export { fireSaber, lightSaber, saber } from './saber.js';
export { babyBear, papaBear } from './three-bears.js';
export { type ChoiJoinOptions, simulateChoiJoins } from './rlwe/join.js';
export { aponSuite, choiSuite, dingSuite, type RlweSuiteOptions } from './rlwe/suites.js';
export { frodo640, frodo976, frodo1344 } from './frodo.js';
export { blissI, blissIV } from './lattice/bliss.js';
export {
  bcns91,
  bcns180,
  dxl76,
  dxl150,
  lpr100,
  lpr192,
  newHope106,
  newHope229,
  newHopeCca106,
  newHopeCca229,
} from './lattice/kems.js';
export {
  zzdsd100,
  zzdsd210,
  zzdsdOnePass81,
  zzdsdOnePass160,
  type ZzdsdOptions,
} from './lattice/zzdsd.js';
export {
  type AllDesigns,
  type AllDesignsOptions,
  allLevel1Ingredients,
  allLevel5Ingredients,
  level1Ingredients,
  level5Ingredients,
  type PresetOptions,
} from './hybrid/presets.js';
export { type RsaKem, rsaKem, type RsaKemOptions } from './hybrid/rsa-kem.js';
export {
  type StatefulKem,
  statefulKem,
  type StatefulKemOptions,
  type StatefulReceiver,
  type StatefulSender,
} from './hybrid/stateful.js';
export { x25519Kem } from './hybrid/x25519.js';
