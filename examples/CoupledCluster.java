// Hartree-Fock, MP2, CCSD and (T) energies of a closed-shell molecule, in hartree.
//
//   ./tartan run examples/CoupledCluster.java DIR ELECTRONS [dense]
//
// DIR holds enuc.dat, and s.dat, t.dat, v.dat and eri.dat with lines of indices from 1 and a value.
// The CCSD equations are those of Stanton, Gauss, Watts and Bartlett, J. Chem. Phys. 94, 4334.
// Its antisymmetric tensors store only their unique tiles, unless "dense" is given.

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.Tiled;
import dev.tartan.World;

static final double TOLERANCE = 1e-10;
static final int MAX_STEPS = 200;

record Molecule(double repulsion, Tensor overlap, Tensor core, Tensor eri) {}

/** The triples correction costs the most, so it is computed only when asked for. */
record Energies(double scf, double mp2, double ccsd, DoubleSupplier triples) {}

void main(String[] args) {
  boolean dense = args.length == 3 && args[2].equals("dense");
  if (args.length != (dense ? 3 : 2) || !args[1].matches("[1-9]\\d*(?<=[02468])|[2468]")) {
    System.err.println("usage: CoupledCluster.java DIR ELECTRONS (an even number) [dense]");
    System.exit(2);
  }
  World.run(
      world -> {
        Energies energies =
            energies(read(world, Path.of(args[0])), Integer.parseInt(args[1]), !dense);
        world.println(String.format(Locale.ROOT, "SCF total energy        %.12f", energies.scf()));
        world.println(String.format(Locale.ROOT, "MP2 correlation energy  %.12f", energies.mp2()));
        world.println(String.format(Locale.ROOT, "CCSD correlation energy %.12f", energies.ccsd()));
        double triples = energies.triples().getAsDouble();
        world.println(String.format(Locale.ROOT, "(T) correction          %.12f", triples));
      });
}

Energies energies(Molecule molecule, int electrons, boolean tiled) {
  Tensor fock = molecule.core();
  Diis diis = new Diis();
  for (int step = 0; step < MAX_STEPS; step++) {
    Linalg.Eigh orbitals = Linalg.eigh(fock, molecule.overlap());
    Tensor occupied = Indexing.get(orbitals.vectors(), Index.all(), Index.to(electrons / 2));
    Tensor density = e("pi,qi->pq", occupied, occupied);
    Tensor next =
        molecule
            .core()
            .add(e("pqrs,rs->pq", molecule.eri(), density).mul(2))
            .sub(e("prqs,rs->pq", molecule.eri(), density));
    Tensor product = next.matmul(density).matmul(molecule.overlap());
    Tensor error = product.sub(product.transpose());
    if (Linalg.norm(error).toDouble() < TOLERANCE) {
      double scf =
          molecule.repulsion() + e("pq,pq->", density, molecule.core().add(next)).toDouble();
      return new Correlation(
              molecule.eri(), Linalg.eigh(next, molecule.overlap()), electrons, tiled)
          .solve(scf);
    }
    fock = diis.extrapolate(List.of(next), List.of(error)).getFirst();
  }
  throw new IllegalStateException("Hartree-Fock did not converge");
}

/** The amplitude equations over spin orbitals: i, j, m, n are occupied, and a, b, e, f are not. */
static class Correlation {
  final Tensor spatial;
  final int filled;
  final boolean tiled;
  final Tensor gap1;
  final Tensor gap2;

  Correlation(Tensor eri, Linalg.Eigh orbitals, int electrons, boolean tiled) {
    this.tiled = tiled;
    Tensor c = orbitals.vectors();
    spatial = e("pqrs,pw,qx,ry,sz->wyxz", eri, c, c, c, c);
    filled = electrons / 2;
    Tensor levels = Shapes.repeat(orbitals.values(), 2, 0);
    gap1 =
        Indexing.get(levels, Index.to(electrons), Index.newAxis())
            .sub(Indexing.get(levels, Index.from(electrons)));
    Tensor sums =
        Indexing.get(gap1, ":, None, :, None").add(Indexing.get(gap1, "None, :, None, :"));
    gap2 = tiled ? Tiled.of(sums.shape()).symmetric(0, 1).symmetric(2, 3).from(sums) : sums;
  }

  /** Declares that a block is antisymmetric in each pair of like axes. Einsum infers the rest. */
  Tensor declared(String name, Tensor x) {
    Tiled structure = Tiled.of(x.shape());
    for (int axis : new int[] {0, 2}) {
      if (name.charAt(axis) == name.charAt(axis + 1)) {
        structure = structure.antisymmetric(axis, axis + 1);
      }
    }
    return tiled ? structure.project(x) : x;
  }

  Tensor antisymmetric(Tensor x, int axis, int other) {
    return tiled
        ? Tiled.antisymmetrize(x, axis, other).mul(2)
        : x.sub(Shapes.swapAxes(x, axis, other));
  }

  /** Returns a block, such as "oovv", of the antisymmetric integrals. */
  Tensor block(String name) {
    Index[] ranges =
        name.chars()
            .mapToObj(c -> c == 'o' ? Index.to(filled) : Index.from(filled))
            .toArray(Index[]::new);
    Tensor direct = Indexing.get(spatial, ranges).resplit(0);
    Tensor exchange = Indexing.get(spatial.transpose(0, 1, 3, 2), ranges).resplit(0);
    Tensor spin = spatial.world().replicated().eye(2);
    return declared(
        name,
        Linalg.kron(direct, e("pr,qs->pqrs", spin, spin))
            .sub(Linalg.kron(exchange, e("ps,qr->pqrs", spin, spin))));
  }

  Energies solve(double scf) {
    Tensor oooo = block("oooo");
    Tensor ooov = block("ooov");
    Tensor oovv = block("oovv");
    Tensor ovvo = block("ovvo");
    Tensor ovvv = block("ovvv");
    Tensor vvvv = block("vvvv");
    Tensor t1 = gap1.mul(0);
    Tensor t2 = oovv.div(gap2);
    double mp2 = e("ijab,ijab->", oovv, t2).toDouble() / 4;
    Diis diis = new Diis();
    for (int step = 0; step < MAX_STEPS; step++) {
      Tensor pairs = e("ia,jb->ijab", t1, t1);
      Tensor tau = t2.add(declared("oovv", antisymmetric(pairs, 2, 3)));
      Tensor halfTau = t2.add(tau).mul(0.5);
      Tensor fvv = e("mf,mafe->ae", t1, ovvv).sub(e("mnaf,mnef->ae", halfTau, oovv).mul(0.5));
      Tensor foo = e("ne,mnie->mi", t1, ooov).add(e("inef,mnef->mi", halfTau, oovv).mul(0.5));
      Tensor fov = e("nf,mnef->me", t1, oovv);
      Tensor woooo =
          oooo.add(antisymmetric(e("je,mnie->mnij", t1, ooov), 2, 3))
              .add(e("ijef,mnef->mnij", tau, oovv).mul(0.5));
      Tensor wovvo =
          ovvo.add(e("jf,mbef->mbej", t1, ovvv))
              .add(e("nb,mnje->mbej", t1, ooov))
              .sub(e("jnfb,mnef->mbej", Elementwise.addScaled(pairs, 0.5, t2), oovv));

      Tensor r1 =
          e("ie,ae->ia", t1, fvv)
              .sub(e("ma,mi->ia", t1, foo))
              .add(e("imae,me->ia", t2, fov))
              .add(e("nf,nafi->ia", t1, ovvo))
              .sub(e("imef,maef->ia", t2, ovvv).add(e("mnae,mnie->ia", t2, ooov)).mul(0.5));
      Tensor ring = e("imae,mbej->ijab", t2, wovvo).sub(e("ie,ma,mbej->ijab", t1, t1, ovvo));
      Tensor swapAb =
          e("ijae,be->ijab", t2, fvv.sub(e("mb,me->be", t1, fov).mul(0.5)))
              .add(e("mb,ijef,maef->ijab", t1, tau, ovvv).mul(0.5))
              .sub(e("ma,ijmb->ijab", t1, ooov))
              .add(antisymmetric(ring, 0, 1));
      Tensor swapIj =
          e("imab,mj->ijab", t2, foo.add(e("je,me->mj", t1, fov).mul(0.5)))
              .add(e("ie,jeab->ijab", t1, ovvv));
      Tensor r2 =
          oovv.add(e("mnab,mnij->ijab", tau, woooo).add(e("ijef,abef->ijab", tau, vvvv)).mul(0.5))
              .add(antisymmetric(swapAb, 2, 3))
              .sub(antisymmetric(swapIj, 0, 1));

      List<Tensor> next = List.of(r1.div(gap1), r2.div(gap2));
      List<Tensor> change = List.of(next.get(0).sub(t1), next.get(1).sub(t2));
      if (Math.sqrt(dot(change, change)) < TOLERANCE) {
        double ccsd = e("ijab,ijab->", oovv, tau).toDouble() / 4;
        return new Energies(scf, mp2, ccsd, new Triples(t1, t2, ooov, oovv, ovvv, gap1)::energy);
      }
      List<Tensor> best = diis.extrapolate(next, change);
      t1 = best.get(0).replicate();
      t2 = best.get(1);
    }
    throw new IllegalStateException("CCSD did not converge");
  }
}

/** The (T) correction, for one i < j < k at a time, so that no tensor has six axes. */
record Triples(Tensor t1, Tensor t2, Tensor ooov, Tensor oovv, Tensor ovvv, Tensor gap) {
  /** Each slice is used many times, so the tiles are written out once. */
  double energy() {
    return new Triples(t1, t2.toDense(), ooov.toDense(), oovv.toDense(), ovvv.toDense(), gap).sum();
  }

  double sum() {
    double sum = 0;
    for (int k = 0; k < t1.extent(0); k++) {
      for (int j = 0; j < k; j++) {
        for (int i = 0; i < j; i++) {
          sum += energy(i, j, k);
        }
      }
    }
    return sum;
  }

  double energy(int i, int j, int k) {
    Tensor w = cyclic(connected(i, j, k).add(connected(j, k, i)).add(connected(k, i, j)));
    Tensor v = cyclic(disconnected(i, j, k).add(disconnected(j, k, i)).add(disconnected(k, i, j)));
    Tensor gaps = at(gap, i).reshape(-1, 1, 1).add(at(gap, j).reshape(-1, 1)).add(at(gap, k));
    return e("abc,abc->", w.div(gaps), w.add(v)).toDouble() / 6;
  }

  Tensor connected(int i, int j, int k) {
    return e("ae,ebc->abc", at(t2, k, j), at(ovvv, i))
        .sub(e("ma,mbc->abc", at(ooov, j, k), at(t2, i)));
  }

  Tensor disconnected(int i, int j, int k) {
    return e("a,bc->abc", at(t1, i), at(oovv, j, k));
  }

  static Tensor cyclic(Tensor x) {
    return x.add(x.transpose(1, 2, 0)).add(x.transpose(2, 0, 1));
  }

  static Tensor at(Tensor x, int... leading) {
    return x.get(Arrays.stream(leading).mapToObj(Index::at).toArray(Index[]::new));
  }
}

/** Pulay's acceleration: the mix of recent guesses whose errors cancel best. */
static class Diis {
  static final int HISTORY = 8;
  final List<List<Tensor>> guesses = new ArrayList<>(Collections.nCopies(HISTORY, List.of()));
  final List<List<Tensor>> errors = new ArrayList<>(guesses);
  final double[] overlaps = new double[HISTORY * HISTORY];
  int calls;

  List<Tensor> extrapolate(List<Tensor> guess, List<Tensor> error) {
    int slot = calls++ % HISTORY;
    int known = Math.min(calls, HISTORY);
    guesses.set(slot, guess);
    errors.set(slot, error);
    for (int i = 0; i < known; i++) {
      double overlap = dot(errors.get(i), error);
      overlaps[i * HISTORY + slot] = overlap;
      overlaps[slot * HISTORY + i] = overlap;
    }
    TensorFactory whole = guess.getFirst().world().replicated();
    Tensor gram =
        Indexing.get(whole.of(overlaps, HISTORY, HISTORY), Index.to(known), Index.to(known));
    Tensor scale = Elementwise.pow(Shapes.diagonal(gram), -0.5);
    Tensor damped = gram.mul(Linalg.outer(scale, scale)).add(whole.eye(known).mul(1e-12));
    Tensor weights = Linalg.solve(damped, scale).mul(scale);
    double[] shares = weights.div(weights.sum()).toDoubleArray();
    List<Tensor> mixes = new ArrayList<>();
    for (int part = 0; part < guess.size(); part++) {
      Tensor mix = guesses.get(0).get(part).mul(shares[0]);
      for (int i = 1; i < known; i++) {
        mix = Elementwise.addScaled(mix, shares[i], guesses.get(i).get(part));
      }
      mixes.add(mix);
    }
    return mixes;
  }
}

static Tensor e(String spec, Tensor... operands) {
  return Einsum.of(spec, operands).evaluate();
}

static double dot(List<Tensor> x, List<Tensor> y) {
  return IntStream.range(0, x.size())
      .mapToDouble(
          part -> Linalg.tensordot(x.get(part), y.get(part), x.get(part).ndim()).toDouble())
      .sum();
}

Molecule read(World world, Path folder) throws IOException {
  double repulsion = Double.parseDouble(Files.readString(folder.resolve("enuc.dat")));
  int n =
      (int) rows(folder.resolve("s.dat")).stream().mapToDouble(row -> row[0]).max().orElseThrow();
  Tensor core =
      symmetric(world, folder.resolve("t.dat"), n)
          .add(symmetric(world, folder.resolve("v.dat"), n));
  double[] eri = new double[Math.powExact(n, 4)];
  for (double[] row : rows(folder.resolve("eri.dat"))) {
    for (int left : bothOrders(row[0], row[1], n)) {
      for (int right : bothOrders(row[2], row[3], n)) {
        eri[left * n * n + right] = row[4];
        eri[right * n * n + left] = row[4];
      }
    }
  }
  return new Molecule(
      repulsion,
      symmetric(world, folder.resolve("s.dat"), n),
      core,
      world.split(0).of(eri, n, n, n, n));
}

Tensor symmetric(World world, Path file, int n) throws IOException {
  double[] matrix = new double[n * n];
  for (double[] row : rows(file)) {
    for (int at : bothOrders(row[0], row[1], n)) {
      matrix[at] = row[2];
    }
  }
  return world.replicated().of(matrix, n, n);
}

int[] bothOrders(double i, double j, int n) {
  return new int[] {(int) ((i - 1) * n + j - 1), (int) ((j - 1) * n + i - 1)};
}

List<double[]> rows(Path file) throws IOException {
  return Files.readAllLines(file).stream()
      .filter(line -> !line.isBlank())
      .map(
          line ->
              Arrays.stream(line.strip().split("\\s+")).mapToDouble(Double::parseDouble).toArray())
      .toList();
}
