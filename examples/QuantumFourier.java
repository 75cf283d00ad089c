import static dev.tartan.array.DType.COMPLEX128;

import dev.tartan.Indexing;
import dev.tartan.Layouts;
import dev.tartan.Tensor;
import dev.tartan.TensorData;
import dev.tartan.World;
import dev.tartan.array.NdArray;
import dev.tartan.layout.LinearLayout;
import dev.tartan.layout.Mesh;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/**
 * The quantum Fourier transform of a state with a period, as in Shor's algorithm: equal amplitudes
 * at 1, 1 + PERIOD, 1 + 2 PERIOD and so on. It prints the amplitudes at the peaks.
 *
 * <p>{@code ./tartan run -n 4 examples/QuantumFourier.java [QUBITS [PERIOD]]}
 */
final class QuantumFourier {
  private final World world;
  private final int localBits;
  // Which qubit each bit of a position holds: the bits of the offset, then those of the rank.
  private final int[] qubitAt;
  private NdArray amplitudes;

  private QuantumFourier(Tensor state, int qubits) {
    world = state.world();
    localBits = qubits - Integer.numberOfTrailingZeros(world.size());
    qubitAt = IntStream.range(0, qubits).toArray();
    amplitudes = Layouts.toLinear(state, layout());
  }

  static void main(String[] args) {
    int qubits = args.length > 0 ? Integer.parseInt(args[0]) : 16;
    long period = args.length > 1 ? Long.parseLong(args[1]) : 6;
    if (qubits < 1 || qubits > 40 || period < 2 || period > 1L << Math.min(qubits, 16)) {
      throw new IllegalArgumentException(
          "need 1 to 40 qubits, and a period of 2 to 2^min(qubits, 16)");
    }
    long size = 1L << qubits;
    double height = 1 / Math.sqrt((double) Math.ceilDiv(size - 1, period));
    World.run(
        all -> {
          // Qubits are bits, so a power of two of the ranks works, each with two amplitudes or
          // more.
          long workers = Math.min(Integer.highestOneBit(all.size()), size / 2);
          World world = all.subworld(all.rank() < workers ? 0 : 1);
          if (all.rank() < workers) {
            Tensor state = world.split(0).fromFunction(j -> j[0] % period == 1 ? height : 0, size);
            printPeaks(transform(state.astype(COMPLEX128), qubits), period);
          }
        });
  }

  private static Tensor transform(Tensor state, int qubits) {
    QuantumFourier register = new QuantumFourier(state, qubits);
    for (int qubit = qubits - 1; qubit >= 0; qubit--) {
      register.rotate(qubit, register.bringHome(qubit));
    }
    // The circuit ends by reversing the qubits: rename them, and let the conversion move the data.
    Arrays.setAll(register.qubitAt, bit -> qubits - 1 - register.qubitAt[bit]);
    return Layouts.fromLinear(
        state.world(), register.amplitudes, register.layout(), state.distribution());
  }

  private LinearLayout layout() {
    long[][] bases =
        Arrays.stream(qubitAt).mapToObj(q -> new long[] {1L << q}).toArray(long[][]::new);
    return LinearLayout.onto(new LinearLayout.Dim("state", 1L << bases.length))
        .withInput(LinearLayout.OFFSET, Arrays.copyOf(bases, localBits))
        .withInput("ranks", Arrays.copyOfRange(bases, localBits, bases.length));
  }

  /** Returns the offset bit that holds a qubit, swapping it in if a bit of the rank has it. */
  private int bringHome(int qubit) {
    int bit = Arrays.stream(qubitAt).boxed().toList().indexOf(qubit);
    if (bit < localBits) {
      return bit;
    }
    LinearLayout before = layout();
    qubitAt[bit] = qubitAt[localBits - 1];
    qubitAt[localBits - 1] = qubit;
    amplitudes = Layouts.convert(world, Mesh.line(world.size()), amplitudes, before, layout());
    return localBits - 1;
  }

  /** A Hadamard gate on a qubit, then the phase gates that the lower qubits control. */
  private void rotate(int qubit, int bit) {
    NdArray re = amplitudes.real();
    NdArray im = amplitudes.imag();
    double half = Math.sqrt(0.5);
    long step = 1L << bit;
    for (long zero = 0; zero < amplitudes.size(); zero = (zero + step + 1) & ~step) {
      long one = zero + step;
      double angle = Math.PI * (double) (stateAt(zero) % (1L << qubit)) / (double) (1L << qubit);
      double x = half * (re.getDouble(zero) - re.getDouble(one));
      double y = half * (im.getDouble(zero) - im.getDouble(one));
      re.setDouble(half * (re.getDouble(zero) + re.getDouble(one)), zero);
      im.setDouble(half * (im.getDouble(zero) + im.getDouble(one)), zero);
      re.setDouble(x * Math.cos(angle) - y * Math.sin(angle), one);
      im.setDouble(x * Math.sin(angle) + y * Math.cos(angle), one);
    }
  }

  private long stateAt(long offset) {
    long state = 0;
    for (long rest = offset | ((long) world.rank() << localBits); rest != 0; rest &= rest - 1) {
      state |= 1L << qubitAt[Long.numberOfTrailingZeros(rest)];
    }
    return state;
  }

  private static void printPeaks(Tensor spectrum, long period) {
    World world = spectrum.world();
    long[] peaks =
        LongStream.range(0, period).map(m -> (m * spectrum.size() + period / 2) / period).toArray();
    NdArray values = TensorData.allGather(Indexing.take(spectrum, world.of(peaks), 0));
    world.println("state real imaginary probability");
    for (int m = 0; m < peaks.length; m++) {
      double re = values.real().getDouble(m);
      double im = values.imag().getDouble(m);
      world.println(
          String.format(Locale.ROOT, "%d %.12f %.12f %.6f", peaks[m], re, im, re * re + im * im));
    }
  }
}
