// A text in the fragment of an address: `#tree=`, then the text gzipped, in base64url.

const PREFIX = "#tree=";
/** The most that an address may hold, unpacked. A short address could otherwise fill the memory. */
const MOST_BYTES = 100_000;

const TOO_LONG = "its text is longer than 100 kB";

export const isShared = (fragment: string) => fragment.startsWith(PREFIX);

/** @throws RangeError if the text is too long to be opened again. */
export async function pack(text: string) {
  const plain = new Blob([text]);
  if (plain.size > MOST_BYTES) throw new RangeError(TOO_LONG);
  const packed = new Response(plain.stream().pipeThrough(new CompressionStream("gzip")));
  const bytes = new Uint8Array(await packed.arrayBuffer());
  const base64 = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
  return PREFIX + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** @throws RangeError if the text is too long, and another error if the fragment is damaged. */
export async function unpack(fragment: string) {
  const base64 = fragment.slice(PREFIX.length).replaceAll("-", "+").replaceAll("_", "/");
  const packed = new Blob([Uint8Array.from(atob(base64), (letter) => letter.charCodeAt(0))]);
  const reader = packed.stream().pipeThrough(new DecompressionStream("gzip")).getReader();
  const chunks: BlobPart[] = [];
  let size = 0;
  for (let read = await reader.read(); !read.done; read = await reader.read()) {
    size += read.value.length;
    if (size > MOST_BYTES) {
      await reader.cancel();
      throw new RangeError(TOO_LONG);
    }
    chunks.push(read.value);
  }
  return new Blob(chunks).text();
}
