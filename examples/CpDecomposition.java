import dev.tartan.*;
import dev.tartan.array.DType;
import dev.tartan.io.TensorFiles;

// Approximates a sparse tensor of any order by a sum of RANK outer products, with alternating least
// squares. It prints the fit after each sweep: 1 - |tensor - model| / |tensor|.
//
//   ./tartan run -n 4 examples/CpDecomposition.java TENSOR.tns RANK [SWEEPS]

static final double TOLERANCE = 1e-7;

void main(String[] args) {
  if (args.length < 2 || args.length > 3) {
    System.err.println("usage: CpDecomposition.java TENSOR.tns RANK [SWEEPS]");
    System.exit(2);
  }
  int rank = Integer.parseInt(args[1]);
  int sweeps = args.length > 2 ? Integer.parseInt(args[2]) : 50;
  World.run(
      world -> {
        Tensor x = TensorFiles.read(world, Path.of(args[0])).astype(DType.FLOAT64);
        Tensor[] factors = new Tensor[x.ndim()];
        Arrays.setAll(factors, mode -> world.random(mode).uniform(x.extent(mode), rank));
        double fit = Double.NEGATIVE_INFINITY;
        for (int sweep = 1; sweep <= sweeps; sweep++) {
          double before = fit;
          fit = sweep(x, factors);
          world.println(String.format(Locale.ROOT, "sweep %d: fit %.6f", sweep, fit));
          if (fit - before < TOLERANCE) {
            break;
          }
        }
      });
}

/** Solves for each factor in turn, with the others held fixed, and returns the fit. */
double sweep(Tensor x, Tensor[] factors) {
  double explained = 0;
  for (int mode = 0; mode < factors.length; mode++) {
    StringBuilder spec = new StringBuilder("abcdefghijklmnopq".substring(0, x.ndim()));
    List<Tensor> operands = new ArrayList<>(List.of(x));
    long rank = factors[mode].extent(1);
    Tensor gram = x.world().ones(DType.FLOAT64, rank, rank);
    for (int other = 0; other < factors.length; other++) {
      if (other != mode) {
        spec.append(',').append(spec.charAt(other)).append('r');
        operands.add(factors[other]);
        gram = gram.mul(Einsum.of("ir,is->rs", factors[other], factors[other]).evaluate());
      }
    }
    // For three modes and the first factor this is abc,br,cr->ar, at a cost of entries times rank.
    spec.append("->").append(spec.charAt(mode)).append('r');
    Tensor projected = Einsum.of(spec.toString(), operands.toArray(Tensor[]::new)).evaluate();
    factors[mode] = projected.matmul(Linalg.pinv(gram));
    // The residual of least squares is orthogonal to the model, so this is |model|².
    explained = projected.mul(factors[mode]).sum().toDouble();
  }
  return 1 - Math.sqrt(Math.max(0, 1 - explained / x.mul(x).sum().toDouble()));
}
