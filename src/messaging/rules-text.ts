// A room's rules as text that an app can store: its signed notices, and so nothing secret.
import { bytes, encode, list, Reader, struct, tryDecode, u32 } from '../base/codec.js';
import { ConclaveError } from '../base/errors.js';
import { fromTextForm, toTextForm } from '../identity/text-form.js';
import { BOARD_SIZE, MAX_RULES_BYTES } from '../wire/limits.js';

const noticesLayout = list(bytes(MAX_RULES_BYTES), BOARD_SIZE);
const payloadLayout = struct({ notices: bytes() });

export function rulesText(notices: readonly Uint8Array[]): string {
  return toTextForm('rules', encode(payloadLayout, { notices: encode(noticesLayout, notices) }));
}

export function readRulesText(text: unknown): readonly Uint8Array[] {
  const payload = fromTextForm('rules', text, (_, { head }) => 4 + u32.read(new Reader(head)));
  const notices = tryDecode(noticesLayout, tryDecode(payloadLayout, payload)?.notices);
  if (!notices) throw new ConclaveError('invalid-argument', 'The text of the rules is malformed');
  return notices;
}
