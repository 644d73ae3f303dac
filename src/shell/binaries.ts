import type { Platform } from "../host/host.ts";

/** A file, or one part of a universal binary. */
export interface Image {
  size: number;
  /** Throws a `RangeError` for bytes past the end. */
  view(offset: number, length: number): DataView;
}

/** One program for one system. */
export interface Build {
  platform: Platform;
  /** Spelled as `Host.arch` is. Undefined for a processor that no supported system has. */
  arch?: string;
  /** The dynamic loader that an ELF file asks for. */
  loader?: string;
  /** Something in it is out of the ordinary, yet need not stop it. */
  isDoubtful?: boolean;
}

type Processors = Readonly<Record<number, string>>;

const ELF_PROCESSORS: Processors = { 3: "x86", 40: "arm", 62: "x86_64", 183: "aarch64" };
const MACH_O_PROCESSORS: Processors = { 0x1000007: "x86_64", 0x100000c: "aarch64" };
const PE_PROCESSORS: Processors = { 0x14c: "x86", 0x8664: "x86_64", 0xaa64: "aarch64" };

/** Where the fields stand in the file header and in a segment's header. */
const ELF_32 = { table: 28, sections: 32, count: 44, entryBytes: 32, offset: 4, length: 16 };
const ELF_64 = { table: 32, sections: 40, count: 56, entryBytes: 56, offset: 8, length: 32 };
const ELF = { executable: 2, shared: 3, load: 1, interpreter: 3, systemV: 0, linux: 3 };
const MACH_O = { executable: 2, segment: 0x19, buildVersion: 0x32, macOS: 1 };
const PE = { signature: 0x50450000, executable: 0x2, library: 0x2000, sectionBytes: 40 };

/** A Java class starts as a universal binary does, but has at least this in place of the count. */
const FIRST_JAVA_VERSION = 45;

const PATH_BYTES = 4096;

function wide(view: DataView, at: number, isLittle = true): number {
  return Number(view.getBigUint64(at, isLittle));
}

function records(image: Image, offset: number, count: number, bytes: number): DataView[] {
  const { buffer, byteOffset } = image.view(offset, count * bytes);
  return Array.from({ length: count }, (_, at) => new DataView(buffer, byteOffset + at * bytes));
}

function elf(image: Image): Build[] {
  const header = image.view(0, 64);
  if (header.getUint8(5) === 2) return [{ platform: "linux" }];
  const is64 = header.getUint8(4) === 2;
  const layout = is64 ? ELF_64 : ELF_32;
  const address = (view: DataView, at: number) => is64 ? wide(view, at) : view.getUint32(at, true);
  const type = header.getUint16(16, true);
  const hasEntryPoint = address(header, 24) !== 0;
  if ((type !== ELF.executable && type !== ELF.shared) || !hasEntryPoint) return [];
  const count = header.getUint16(layout.count, true);
  const segments = records(image, address(header, layout.table), count, layout.entryBytes)
    .map((entry) => ({
      type: entry.getUint32(0, true),
      offset: address(entry, layout.offset),
      length: address(entry, layout.length),
    }));
  const loaded = segments.filter(({ type, length }) => type === ELF.load && length > 0);
  if (!loaded.length || loaded.some(({ offset, length }) => offset + length > image.size)) {
    return [];
  }
  const name = segments.find(({ type }) => type === ELF.interpreter);
  if (name && name.length > PATH_BYTES) return [];
  const sectionBytes = header.getUint16(layout.count + 2, true) *
    header.getUint16(layout.count + 4, true);
  return [{
    platform: "linux",
    arch: ELF_PROCESSORS[header.getUint16(18, true)],
    loader: name && new TextDecoder().decode(image.view(name.offset, name.length)).split("\0")[0],
    // The kernel reads neither the sections nor the mark of another Unix.
    isDoubtful: address(header, layout.sections) + sectionBytes > image.size ||
      ![ELF.systemV, ELF.linux].includes(header.getUint8(7)),
  }];
}

function machO(image: Image): Build[] {
  const header = image.view(0, 32);
  if (header.getUint32(12, true) !== MACH_O.executable) return [];
  const commands = image.view(32, header.getUint32(20, true));
  let hasSegment = false;
  let isDoubtful = false;
  for (let at = 0, length; at < commands.byteLength; at += length) {
    const command = commands.getUint32(at, true);
    length = commands.getUint32(at + 4, true);
    if (length === 0) return [];
    if (command === MACH_O.buildVersion) {
      isDoubtful = commands.getUint32(at + 8, true) !== MACH_O.macOS;
    } else if (command === MACH_O.segment) {
      if (wide(commands, at + 40) + wide(commands, at + 48) > image.size) return [];
      hasSegment = true;
    }
  }
  const arch = MACH_O_PROCESSORS[header.getUint32(4, true)];
  return hasSegment ? [{ platform: "darwin", arch, isDoubtful }] : [];
}

/** No current macOS runs a 32-bit or big-endian program. */
const oldMachO = (): Build[] => [{ platform: "darwin" }];

type Readers = Readonly<Record<number, (image: Image) => Build[]>>;

const MACH_O_READERS: Readers = {
  0xcffaedfe: machO,
  0xcefaedfe: oldMachO,
  0xfeedface: oldMachO,
  0xfeedfacf: oldMachO,
};

function universal(image: Image, is64: boolean): Build[] {
  const count = image.view(4, 4).getUint32(0);
  if (count >= FIRST_JAVA_VERSION) return [];
  const parts = records(image, 8, count, is64 ? 32 : 20).map((entry) => ({
    start: is64 ? wide(entry, 8, false) : entry.getUint32(8),
    size: is64 ? wide(entry, 16, false) : entry.getUint32(12),
  }));
  if (parts.some(({ start, size }) => start + size > image.size)) return [];
  return parts.flatMap(({ start, size }) => {
    const part: Image = { size, view: (offset, length) => image.view(start + offset, length) };
    return MACH_O_READERS[part.view(0, 4).getUint32(0)]?.(part) ?? [];
  });
}

function portableExecutable(image: Image): Build[] {
  const start = image.view(60, 4).getUint32(0, true);
  const header = image.view(start, 24);
  const kind = header.getUint16(22, true) & (PE.executable | PE.library);
  if (header.getUint32(0) !== PE.signature || kind !== PE.executable) return [];
  const table = start + 24 + header.getUint16(20, true);
  const ends = records(image, table, header.getUint16(6, true), PE.sectionBytes)
    .map((section) => section.getUint32(20, true) + section.getUint32(16, true));
  if (ends.length === 0 || ends.some((end) => end > image.size)) return [];
  return [{ platform: "windows", arch: PE_PROCESSORS[header.getUint16(4, true)] }];
}

const READERS: Readers = {
  ...MACH_O_READERS,
  0x7f454c46: elf,
  0xcafebabe: (image) => universal(image, false),
  0xcafebabf: (image) => universal(image, true),
};

/** The programs in a binary file: none if it is cut off, a library, or of no known format. */
export function buildsIn(image: Image): Build[] {
  try {
    const magic = image.view(0, 4).getUint32(0);
    return (magic >>> 16 === 0x4d5a ? portableExecutable : READERS[magic])?.(image) ?? [];
  } catch (error) {
    if (error instanceof RangeError) return [];
    throw error;
  }
}
