package dev.tartan.internal.move;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.internal.DenseTensor;

@SuppressWarnings("DoNotCallSuggester") public final class Redistribution { private Redistribution() {}
public static DenseTensor to(DenseTensor tensor, Distribution target) { throw new UnsupportedOperationException("PLACEHOLDER"); }
}
