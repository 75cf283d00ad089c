package dev.tartan.cuda.internal;

import dev.tartan.cuda.internal.PermutationKernel.Access;
import dev.tartan.cuda.internal.PermutationKernel.Axis;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.Function;

/** Writes a planned kernel as CUDA C++. */
@SuppressWarnings("InlineFormatString") // The C++ reads better apart from the Java.
final class KernelSource {
  private static final String KERNEL =
      """
      // extents:    %s
      // load:       %s
      // store:      %s
      // conversion: %s
      // launch:     %d threads a block, and up to %d blocks

      typedef %s element;
      typedef %s slot;
      constexpr unsigned REGISTERS = %d;

      %sextern "C" __global__ void __launch_bounds__(%d)
      permute(const element* __restrict__ in, element* __restrict__ out) {
        const unsigned t = threadIdx.x;
        for (long long block = blockIdx.x; block < %dLL; block += gridDim.x) {
      %s  }
      }
      """;

  private static final String SWAP =
      """
      // v[r] becomes v[r ^ mask]. Indices stay constant, so v stays in registers.
      __device__ __forceinline__ void swap_by(slot (&v)[REGISTERS], unsigned mask) {
        #pragma unroll
        for (unsigned bit = 1; bit < REGISTERS; bit *= 2) {
          #pragma unroll
          for (unsigned r = 0; r < REGISTERS; r++) {
            if (r & bit) continue;
            const slot low = v[r], high = v[r | bit];
            v[r] = mask & bit ? high : low;
            v[r | bit] = mask & bit ? low : high;
          }
        }
      }

      """;

  private static final String SHUFFLE =
      """
      __device__ __forceinline__ slot shuffle(slot v, unsigned lane) {
        return %s;
      }

      """;

  private final PermutationKernel kernel;
  private final List<String> body = new ArrayList<>();
  private String helpers = "";

  private KernelSource(PermutationKernel kernel) {
    this.kernel = kernel;
  }

  static String of(PermutationKernel kernel) {
    return new KernelSource(kernel).text();
  }

  private String text() {
    List<Axis> axes = kernel.axes();
    for (int i = 0; i < axes.size(); i++) {
      Axis axis = axes.get(i);
      body.add(
          "const long long origin%d = block / %dLL %% %dLL * %d;"
              .formatted(i, axis.tilesInside(), axis.tiles(), axis.tile()));
    }
    body.add("slot a[REGISTERS] = {}, b[REGISTERS];");
    accessMemory(Axis::load, "a[r] = in[%s];");
    String method = convert();
    accessMemory(Axis::store, "out[%s] = (element) b[r];");
    return KERNEL.formatted(
        axes.stream().map(Axis::extent).toList(),
        kernel.layouts().load(),
        kernel.layouts().store(),
        method,
        kernel.threads(),
        Math.min(kernel.tiles(), Integer.MAX_VALUE),
        type(kernel.elementBytes()),
        type(Hardware.slotBytes(kernel.elementBytes())),
        kernel.registers(),
        helpers,
        kernel.threads(),
        kernel.tiles(),
        String.join("\n", body).indent(4));
  }

  private void accessMemory(Function<Axis, Access> side, String statement) {
    List<String> lines = new ArrayList<>();
    StringJoiner mask = new StringJoiner(" && ", "if (", ") ").setEmptyValue("");
    StringJoiner address = new StringJoiner(" + ");
    for (int i = 0; i < kernel.axes().size(); i++) {
      Axis axis = kernel.axes().get(i);
      Access access = side.apply(axis);
      lines.add(
          "const long long i%d = origin%d + (%s);".formatted(i, i, access.index().expression()));
      address.add("i" + i + (access.stride() == 1 ? "" : " * " + access.stride() + "LL"));
      if (axis.extent() % axis.tile() != 0) {
        mask.add("i" + i + " < " + axis.extent() + "LL");
      }
    }
    lines.add(mask + statement.formatted(address));
    forEachRegister(String.join("\n", lines));
  }

  /** Writes the conversion, and returns its description. */
  private String convert() {
    return switch (kernel.conversion()) {
      case Conversion.Registers(ThreadIndex pick) -> {
        swap("a", pick);
        forEachRegister("b[r] = a[%s];".formatted(pick.registerPart()));
        yield "in registers";
      }
      case Conversion.Shuffles(ThreadIndex offer, ThreadIndex from, ThreadIndex keep) -> {
        helpers += SHUFFLE.formatted(shuffleExpression());
        swap("a", offer);
        forEachRegister(
            "b[%s] = shuffle(a[%s], %s);"
                .formatted(keep.registerPart(), offer.registerPart(), from.expression()));
        swap("b", keep);
        yield "by shuffles within each warp";
      }
      case Conversion.Shared(ThreadIndex write, ThreadIndex read) -> {
        body.add("__shared__ slot tile[%d];".formatted(kernel.threads() * kernel.registers()));
        forEachRegister("tile[%s] = a[r];".formatted(write.expression()));
        body.add("__syncthreads();");
        forEachRegister("b[r] = tile[%s];".formatted(read.expression()));
        body.add("__syncthreads();");
        Interpreter interpreter = new Interpreter(kernel);
        interpreter.convert(kernel.conversion(), new long[kernel.threads()][kernel.registers()]);
        yield "through swizzled shared memory, with %d bank conflicts"
            .formatted(interpreter.bankConflicts());
      }
    };
  }

  private void swap(String registers, ThreadIndex index) {
    if (!index.threadPart().equals("0")) {
      helpers += helpers.contains(SWAP) ? "" : SWAP;
      body.add("swap_by(%s, %s);".formatted(registers, index.threadPart()));
    }
  }

  private void forEachRegister(String statements) {
    body.add(
        "#pragma unroll\nfor (unsigned r = 0; r < REGISTERS; r++) {\n%s}"
            .formatted(statements.indent(2)));
  }

  private String shuffleExpression() {
    return kernel.elementBytes() == 16
        ? "slot{__shfl_sync(~0u, v.x, lane), __shfl_sync(~0u, v.y, lane)}"
        : "__shfl_sync(~0u, v, lane)";
  }

  private static String type(int bytes) {
    return switch (bytes) {
      case 1 -> "unsigned char";
      case 2 -> "unsigned short";
      case 4 -> "unsigned";
      case 8 -> "unsigned long long";
      case 16 -> "ulonglong2";
      default -> throw new IllegalArgumentException("no element type has " + bytes + " bytes");
    };
  }
}
