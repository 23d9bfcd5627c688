/** Keeps the first and the last `maxBytes / 2` of a stream of any length. */
export function capture(maxBytes: number) {
  const half = Math.ceil(maxBytes / 2);
  const head = Buffer.allocUnsafe(half);
  const ring = Buffer.allocUnsafe(half);
  let total = 0;
  return {
    add(chunk: Buffer): void {
      for (let done = 0; done < chunk.length; ) {
        const copied = chunk.copy(total < half ? head : ring, total % half, done);
        done += copied;
        total += copied;
      }
    },
    text(): string {
      if (total <= 2 * half) return Buffer.concat([head, ring], total).toString();
      const tail = Buffer.concat([ring.subarray(total % half), ring.subarray(0, total % half)]);
      return `${head.toString()}\n[… ${total - 2 * half} bytes left out …]\n${tail.toString()}`;
    },
  };
}
