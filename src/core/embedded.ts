// The modules that the build embeds in JavaScript, so that no bundler has to find a `.wasm` file.
import { type Bytes, concat } from '../base/bytes.js';
import { download } from '../base/download.js';
import { required } from '../base/globals.js';

const GZIP_FIRST_BYTE = 0x1f;

/** One build of a module, as the build describes it in `generated/`. */
export interface Build {
  /** See label.ts. */
  readonly digest: string;
  /** Imports the module in base 64, perhaps gzipped first. */
  readonly load: () => Promise<{ readonly default: string }>;
}

async function gunzip(compressed: Bytes): Promise<Bytes> {
  const decompressor = new (required('DecompressionStream'))('gzip');
  const reader = new (required('ReadableStream'))<BufferSource>({
    start(controller): void {
      controller.enqueue(compressed);
      controller.close();
    },
  })
    .pipeThrough(decompressor)
    .getReader();
  // `Response` would be shorter, but makes Node load its whole HTTP client.
  const parts: Uint8Array[] = [];
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    parts.push(next.value);
  }
  return concat(...parts);
}

export async function bytesOf({ load }: Build): Promise<Bytes> {
  const text = required('atob')((await download(load)).default);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return bytes[0] === GZIP_FIRST_BYTE ? gunzip(bytes) : bytes;
}
