package dev.tartan.internal.reduce;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.NdArray;
import dev.tartan.array.internal.MemoryScope;
import dev.tartan.array.internal.Strided;
import dev.tartan.layout.Distribution;
import dev.tartan.internal.DenseTensor;

@SuppressWarnings("DoNotCallSuggester") public final class EverydayReductions { private EverydayReductions() {}
public static Tensor sum(Tensor tensor, int[] axes) { throw new UnsupportedOperationException("PLACEHOLDER"); }
public static Tensor mean(Tensor tensor, int[] axes) { throw new UnsupportedOperationException("PLACEHOLDER"); }
public static Tensor max(Tensor tensor, int[] axes) { throw new UnsupportedOperationException("PLACEHOLDER"); }
public static Tensor min(Tensor tensor, int[] axes) { throw new UnsupportedOperationException("PLACEHOLDER"); }
}
