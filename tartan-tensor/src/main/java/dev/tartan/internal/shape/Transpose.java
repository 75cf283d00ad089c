package dev.tartan.internal.shape;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.internal.DenseTensor;

@SuppressWarnings("DoNotCallSuggester") public final class Transpose { private Transpose() {}
public static Tensor of(Tensor tensor, int[] axes) { throw new UnsupportedOperationException("PLACEHOLDER"); }
}
