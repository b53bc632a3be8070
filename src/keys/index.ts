export { exportPublicKey, exportSecretKey } from './export.js';
export { importPublicKey, importSecretKey } from './import.js';
export type { Jwk, KeyData, PortableScheme } from './types.js';
