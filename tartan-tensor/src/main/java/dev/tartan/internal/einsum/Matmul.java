package dev.tartan.internal.einsum;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.internal.DenseTensor;

@SuppressWarnings("DoNotCallSuggester") public final class Matmul { private Matmul() {}
public static Tensor of(Tensor a, Tensor b) { throw new UnsupportedOperationException("PLACEHOLDER"); }
}
