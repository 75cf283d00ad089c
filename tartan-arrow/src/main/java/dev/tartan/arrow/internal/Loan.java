package dev.tartan.arrow.internal;

import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.Buffer;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;

/** An array's elements as Arrow lays them out, which stay in place until the pin is closed. */
record Loan(long address, long bytes, Buffer.Pin pin) {

  static Loan of(NdArray array) {
    Strided source = Strided.of(array);
    try (Buffer.Pin _ = source.buffer().pin();
        MemoryScope _ = MemoryScope.open()) {
      Strided values = source.contiguous();
      if (values.dtype() == DType.BOOL) {
        values = Bits.pack(values.segment(), 0);
      }
      return new Loan(values.segment().address(), values.byteSize(), values.buffer().pin());
    }
  }
}
