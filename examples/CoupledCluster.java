// Hartree-Fock, MP2 and CCSD energies of a closed-shell molecule, in hartree.
//
//   ./tartan run examples/CoupledCluster.java DIR ELECTRONS
//
// DIR holds enuc.dat, and s.dat, t.dat, v.dat and eri.dat with lines of indices from 1 and a value.
// The CCSD equations are those of Stanton, Gauss, Watts and Bartlett, J. Chem. Phys. 94, 4334.

import dev.tartan.Einsum;
import dev.tartan.Elementwise;
import dev.tartan.Index;
import dev.tartan.Indexing;
import dev.tartan.Linalg;
import dev.tartan.Shapes;
import dev.tartan.Tensor;
import dev.tartan.TensorFactory;
import dev.tartan.World;

static final double TOLERANCE = 1e-10;
static final int MAX_STEPS = 200;

record Molecule(double repulsion, Tensor overlap, Tensor core, Tensor eri) {}

record Energies(double scf, double mp2, double ccsd) {}

void main(String[] args) {
  if (args.length != 2 || !args[1].matches("[1-9]\\d*(?<=[02468])|[2468]")) {
    System.err.println("usage: CoupledCluster.java DIR ELECTRONS (an even number)");
    System.exit(2);
  }
  World.run(
      world -> {
        Energies energies = energies(read(world, Path.of(args[0])), Integer.parseInt(args[1]));
        world.println(String.format(Locale.ROOT, "SCF total energy        %.12f", energies.scf()));
        world.println(String.format(Locale.ROOT, "MP2 correlation energy  %.12f", energies.mp2()));
        world.println(String.format(Locale.ROOT, "CCSD correlation energy %.12f", energies.ccsd()));
      });
}

Energies energies(Molecule molecule, int electrons) {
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
    Tensor error = antisymmetric(next.matmul(density).matmul(molecule.overlap()), 0, 1);
    if (Linalg.norm(error).toDouble() < TOLERANCE) {
      double scf =
          molecule.repulsion() + e("pq,pq->", density, molecule.core().add(next)).toDouble();
      return new Correlation(molecule.eri(), Linalg.eigh(next, molecule.overlap()), electrons)
          .solve(scf);
    }
    fock = diis.extrapolate(next, error);
  }
  throw new IllegalStateException("Hartree-Fock did not converge");
}

/** The amplitude equations over spin orbitals: i, j, m, n are occupied, and a, b, e, f are not. */
static class Correlation {
  final Tensor spatial;
  final int filled;
  final Tensor gap1;
  final Tensor gap2;

  Correlation(Tensor eri, Linalg.Eigh orbitals, int electrons) {
    Tensor c = orbitals.vectors();
    spatial = e("pqrs,pw,qx,ry,sz->wyxz", eri, c, c, c, c);
    filled = electrons / 2;
    Tensor levels = Shapes.repeat(orbitals.values(), 2, 0);
    gap1 =
        Indexing.get(levels, Index.to(electrons), Index.newAxis())
            .sub(Indexing.get(levels, Index.from(electrons)));
    gap2 = Indexing.get(gap1, ":, None, :, None").add(Indexing.get(gap1, "None, :, None, :"));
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
    return Linalg.kron(direct, e("pr,qs->pqrs", spin, spin))
        .sub(Linalg.kron(exchange, e("ps,qr->pqrs", spin, spin)));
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
      Tensor tau = t2.add(antisymmetric(pairs, 2, 3));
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

      Tensor next = joined(r1.div(gap1), r2.div(gap2));
      Tensor change = next.sub(joined(t1, t2));
      if (Linalg.norm(change).toDouble() < TOLERANCE) {
        return new Energies(scf, mp2, e("ijab,ijab->", oovv, tau).toDouble() / 4);
      }
      Tensor best = diis.extrapolate(next, change);
      t1 = Indexing.get(best, Index.all(), Index.to(t1.extent(1))).replicate();
      t2 = Indexing.get(best, Index.all(), Index.from(t1.extent(1))).reshape(t2.shape());
    }
    throw new IllegalStateException("CCSD did not converge");
  }

  static Tensor joined(Tensor singles, Tensor doubles) {
    return Shapes.concat(
        1,
        singles.resplit(0),
        doubles.resplit(0).reshape(singles.extent(0), doubles.size() / singles.extent(0)));
  }
}

/** Pulay's acceleration: the mix of recent guesses whose errors cancel best. */
static class Diis {
  static final int HISTORY = 8;
  final Tensor[] guesses = new Tensor[HISTORY];
  final Tensor[] errors = new Tensor[HISTORY];
  final double[] overlaps = new double[HISTORY * HISTORY];
  int calls;

  Tensor extrapolate(Tensor guess, Tensor error) {
    int slot = calls++ % HISTORY;
    int known = Math.min(calls, HISTORY);
    guesses[slot] = guess;
    errors[slot] = error;
    for (int i = 0; i < known; i++) {
      double overlap = Linalg.vecdot(errors[i], error).sum().toDouble();
      overlaps[i * HISTORY + slot] = overlap;
      overlaps[slot * HISTORY + i] = overlap;
    }
    TensorFactory whole = guess.world().replicated();
    Tensor gram =
        Indexing.get(whole.of(overlaps, HISTORY, HISTORY), Index.to(known), Index.to(known));
    Tensor scale = Elementwise.pow(Shapes.diagonal(gram), -0.5);
    Tensor damped = gram.mul(Linalg.outer(scale, scale)).add(whole.eye(known).mul(1e-12));
    Tensor weights = Linalg.solve(damped, scale).mul(scale);
    double[] shares = weights.div(weights.sum()).toDoubleArray();
    Tensor mix = guesses[0].mul(shares[0]);
    for (int i = 1; i < known; i++) {
      mix = Elementwise.addScaled(mix, shares[i], guesses[i]);
    }
    return mix;
  }
}

static Tensor e(String spec, Tensor... operands) {
  return Einsum.of(spec, operands).evaluate();
}

static Tensor antisymmetric(Tensor x, int axis, int other) {
  return x.sub(Shapes.swapAxes(x, axis, other));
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
