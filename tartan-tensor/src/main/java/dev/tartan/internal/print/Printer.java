package dev.tartan.internal.print;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.internal.DenseTensor;

@SuppressWarnings("DoNotCallSuggester") public final class Printer { private Printer() {}
public static String format(Tensor tensor) { throw new UnsupportedOperationException("PLACEHOLDER"); }
}
