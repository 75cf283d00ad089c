// The ground state of an open spin-1/2 Heisenberg chain, by the two-site density matrix
// renormalisation group. It prints the energy after each sweep.
//
//   ./tartan run examples/Dmrg.java SITES MAX_BOND [dense]
//
// The total spin along z is conserved, so most blocks of each tensor are zero and are left out.
// With "dense" the same code runs on dense tensors.

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Linalg;
import dev.tartan.Scope;
import dev.tartan.Tensor;
import dev.tartan.Tiled;
import dev.tartan.World;

static final int LANCZOS_STEPS = 8;
static final int MAX_SWEEPS = 100;
static final double TOLERANCE = 1e-11;

void main(String[] args) {
  if (!String.join(" ", args).matches("[1-9]\\d{0,4} [1-9]\\d{0,4}( dense)?")
      || args[0].equals("1")) {
    System.err.println("usage: Dmrg.java SITES (2 or more) MAX_BOND [dense]");
    System.exit(2);
  }
  int maxBond = Integer.parseInt(args[1]);
  World.run(
      world -> {
        Chain chain = neel(world, Integer.parseInt(args[0]), args.length == 2);
        double before = Double.POSITIVE_INFINITY;
        for (int sweep = 1; sweep <= MAX_SWEEPS; sweep++) {
          double energy = chain.sweep(maxBond);
          world.println(
              String.format(
                  Locale.ROOT, "sweep %d: bond %d, energy %.12f", sweep, chain.bond(), energy));
          if (before - energy < TOLERANCE) {
            break;
          }
          before = energy;
        }
      });
}

/**
 * A matrix product state, and the Hamiltonian in the same form.
 *
 * @param sites each with axes for the left bond, the spin and the right bond
 * @param operators each with axes for the left bond, the spin after and before, and the right bond
 * @param edges for each bond, the Hamiltonian of all that lies beyond it, as seen from the sites
 *     that are updated next
 */
record Chain(List<Tensor> sites, List<Tensor> operators, List<Tensor> edges) {
  /** Goes to the other end and back, and returns the energy in the middle. */
  double sweep(int maxBond) {
    pass(maxBond);
    return pass(maxBond);
  }

  double pass(int maxBond) {
    double[] energies = new double[sites.size() - 1];
    for (int i = 0; i < energies.length; i++) {
      energies[i] = update(i, maxBond);
    }
    mirror();
    return energies[energies.length / 2];
  }

  /** Lowers the energy by changing sites i and i + 1, and returns it. */
  double update(int i, int maxBond) {
    try (Scope scope = sites.get(i).world().scope()) {
      Tensor both = e("wpsx,xqty->wpqsty", operators.get(i), operators.get(i + 1));
      Lowest lowest =
          lowest(
              pair -> e("awl,lstr,wpqsty,byr->apqb", edges.get(i), pair, both, edges.get(i + 2)),
              e("lsm,mtr->lstr", sites.get(i), sites.get(i + 1)));
      long left = lowest.vector().extent(0);
      long right = lowest.vector().extent(3);
      Linalg.Svd svd =
          Linalg.truncatedSvd(lowest.vector().reshape(left * 2, 2 * right), maxBond, 0);
      sites.set(i, scope.keep(svd.u().reshape(left, 2, -1)));
      sites.set(i + 1, scope.keep(e("m,mr->mr", svd.s(), svd.vh()).reshape(-1, 2, right)));
      edges.set(i + 1, scope.keep(edgeAfter(i)));
      return lowest.value();
    }
  }

  Tensor edgeAfter(int i) {
    Tensor site = sites.get(i);
    return e("awl,lsr,wpsx,apb->bxr", edges.get(i), site, operators.get(i), Elementwise.conj(site));
  }

  /** Swaps left and right, so that every pass can go the same way. */
  void mirror() {
    sites.replaceAll(site -> site.transpose(2, 1, 0));
    operators.replaceAll(operator -> operator.transpose(3, 1, 2, 0));
    List.of(sites, operators, edges).forEach(Collections::reverse);
  }

  long bond() {
    return sites.stream().mapToLong(site -> site.extent(0)).max().orElseThrow();
  }
}

record Lowest(double value, Tensor vector) {}

/** A few Lanczos steps are enough, as each sweep starts from the result of the last. */
static Lowest lowest(UnaryOperator<Tensor> hamiltonian, Tensor start) {
  List<Tensor> basis = new ArrayList<>(List.of(start.div(Linalg.norm(start).toDouble())));
  double[][] projected = new double[LANCZOS_STEPS][LANCZOS_STEPS];
  for (int k = 0; ; k++) {
    try (Scope scope = start.world().scope()) {
      Tensor rest = hamiltonian.apply(basis.get(k));
      for (int j = k; j >= 0; j--) {
        projected[k][j] = e("lstr,lstr->", Elementwise.conj(basis.get(j)), rest).toDouble();
        rest = Elementwise.addScaled(rest, -projected[k][j], basis.get(j));
      }
      double length = Linalg.norm(rest).toDouble();
      if (k + 1 == LANCZOS_STEPS || length < 1e-7) {
        break;
      }
      basis.add(scope.keep(rest.div(length)));
    }
  }
  int size = basis.size();
  Linalg.Eigh pairs =
      Linalg.eigh(
          start
              .world()
              .replicated()
              .fromFunction(at -> projected[(int) at[0]][(int) at[1]], size, size));
  double[] shares = pairs.vectors().get(":, 0").toDoubleArray();
  Tensor vector = basis.getFirst().mul(shares[0]);
  for (int k = 1; k < size; k++) {
    vector = Elementwise.addScaled(vector, shares[k], basis.get(k));
  }
  return new Lowest(pairs.values().get("0").toDouble(), vector);
}

static Tensor e(String spec, Tensor... operands) {
  return Einsum.of(spec, operands).evaluate();
}

/** Returns the state whose spins point up and down in turn. The labels are twice the spin. */
Chain neel(World world, int length, boolean conserved) {
  int[] spins = {1, -1};
  int[] terms = {0, 2, -2, 0, 0};
  int[][] sums = {{0}, {1}};
  UnaryOperator<Tensor> stored = tensor -> conserved ? tensor : tensor.toDense();
  Tensor operator =
      labelled("++--", terms, spins, spins, terms).fromFunction(world, this::hamiltonian);
  Tensor first =
      labelled("+--", sums[0], terms, sums[0]).fromFunction(world, at -> at[1] == 0 ? 1 : 0);
  int[] total = sums[length % 2];
  Tensor last = labelled("-++", total, terms, total).fromFunction(world, at -> at[1] == 4 ? 1 : 0);

  Chain chain = new Chain(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
  chain.edges().add(stored.apply(first));
  for (int i = 0; i < length; i++) {
    Tiled site = labelled("++-", sums[i % 2], spins, sums[1 - i % 2]);
    chain.sites().add(stored.apply(site.fromFunction(world, _ -> 1)));
    chain.operators().add(stored.apply(operator));
    chain.edges().add(i + 1 < length ? chain.edgeAfter(i) : stored.apply(last));
  }
  chain.mirror();
  return chain;
}

/** Describes tensors that are zero unless the labels, each with its sign, add up to 0. */
Tiled labelled(String signs, int[]... labels) {
  Tiled tiled = Tiled.of(Arrays.stream(labels).mapToLong(axis -> axis.length).toArray());
  for (int axis = 0; axis < labels.length; axis++) {
    tiled = tiled.sectors(axis, signs.charAt(axis) == '+' ? 1 : -1, labels[axis]);
  }
  return tiled;
}

/** A bond says how far a term has come: not begun (0), begun with S+, S- or Sz, or done (4). */
double hamiltonian(long[] at) {
  double same = at[1] == at[2] ? 1 : 0;
  double raise = at[1] < at[2] ? 1 : 0;
  double lower = at[1] > at[2] ? 1 : 0;
  double z = same * (0.5 - at[1]);
  double[] begin = {same, raise, lower, z, 0};
  double[] end = {0, lower / 2, raise / 2, z, same};
  return at[0] == 0 ? begin[(int) at[3]] : at[3] == 4 ? end[(int) at[0]] : 0;
}
