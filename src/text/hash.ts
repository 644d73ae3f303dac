function hex(word: number): string {
  // In halves, as a number past 31 bits is converted as a fraction, which is far slower.
  return (word >>> 16 | 0x10000).toString(16).slice(1) +
    (word & 0xffff | 0x10000).toString(16).slice(1);
}

function fnv1a(text: string, seed: number): string {
  let state = seed;
  for (let index = 0; index < text.length; index++) {
    state = Math.imul(state ^ text.charCodeAt(index), 0x01000193);
  }
  // The multiplication carries only upwards, so fold the well-mixed high bits into the low ones.
  return hex((state ^ (state >>> 16)) >>> 0);
}

/** The id that users see. Stored files hold these, so the function must never change. */
export function shortHash(text: string): string {
  return fnv1a(text, 0x811c9dc5).slice(1);
}

/** Tells whether text has changed. It is quick, and no defence against a crafted collision. */
export function fingerprint(text: string): string {
  return `${fnv1a(text, 0x811c9dc5)}${fnv1a(text, 0x2f0b4c27)}-${text.length}`;
}

/** For content that a stranger controls, where a collision would pass as reviewed. */
export async function sha256(content: Uint8Array | string): Promise<string> {
  const bytes = typeof content === "string" ? new TextEncoder().encode(content) : content;
  const words = new DataView(
    await crypto.subtle.digest("SHA-256", bytes as Uint8Array<ArrayBuffer>),
  );
  let digest = "";
  for (let at = 0; at < words.byteLength; at += 4) digest += hex(words.getUint32(at));
  return digest;
}
