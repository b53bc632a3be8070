// A frame is a version byte, a type byte, and then the fields of that type.
import { type Layout, MalformedError, u8, type ValueOf } from '../base/codec.js';

export class WireVersionError extends MalformedError {}

type FrameTable = Record<string, readonly [typeByte: number, fields: Layout<object>]>;

type FrameIn<Table extends FrameTable> = {
  [Type in keyof Table]: { readonly type: Type } & ValueOf<Table[Type][1]>;
}[keyof Table];

export function frameLayout<Table extends FrameTable>(
  version: number,
  table: Table,
): Layout<FrameIn<Table>> {
  const byTypeByte = new Map(
    Object.entries(table).map(([type, [typeByte, fields]]) => [typeByte, { type, fields }]),
  );
  const rowOf = ({ type }: { type: keyof Table }): Table[keyof Table] => table[type];
  return {
    size: (frame) => 2 + rowOf(frame)[1].size(frame),
    write(frame, target, offset): number {
      const [typeByte, fields] = rowOf(frame);
      target[offset] = version;
      target[offset + 1] = typeByte;
      return fields.write(frame, target, offset + 2);
    },
    read(reader): FrameIn<Table> {
      const found = u8.read(reader);
      if (found !== version) {
        throw new WireVersionError(`it has wire version ${found}, not ${version}`);
      }
      const row = byTypeByte.get(u8.read(reader));
      if (!row) throw new MalformedError('its type is unknown');
      return Object.assign(row.fields.read(reader), { type: row.type }) as FrameIn<Table>;
    },
  };
}
