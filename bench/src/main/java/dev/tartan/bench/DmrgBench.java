package dev.tartan.bench;

import dev.tartan.Tensor;
import dev.tartan.World;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Two updates in the middle of a Heisenberg chain, where every bond has reached its limit. */
class DmrgBench implements Suite {
  private static final int SITES = 24;
  private static final int BOND = 512;
  private static final int MIDDLE = SITES / 2 - 1;

  private @Nullable Object grown;

  /** The same code and the same state, on dense tensors. */
  static final class Dense extends DmrgBench {
    @Override
    Tensor stored(Tensor tensor) {
      return tensor.toDense();
    }
  }

  Tensor stored(Tensor tensor) {
    return tensor;
  }

  @Override
  public void run(World world, String name, Stopwatch watch) throws Exception {
    Object chain = grown == null ? grow(world) : grown;
    grown = chain;
    List<Tensor> sites = List.copyOf(tensors(chain, "sites"));
    List<Tensor> edges = List.copyOf(tensors(chain, "edges"));
    watch.measure(
        () -> {
          double energies = update(chain, MIDDLE) + update(chain, MIDDLE + 1);
          Collections.copy(tensors(chain, "sites"), sites);
          Collections.copy(tensors(chain, "edges"), edges);
          return energies;
        },
        energies -> energies);
  }

  /** Each pass about doubles the bonds, and one more fills them. */
  private Object grow(World world) throws Exception {
    Object chain = Example.compile("Dmrg", world.rank()).call("neel", world, SITES, true);
    for (int bond = 1; bond <= BOND; bond *= 2) {
      Example.call(chain, "pass", new Object[] {BOND});
    }
    for (int site = 0; site < MIDDLE; site++) {
      update(chain, site);
    }
    for (Tensor site : tensors(chain, "sites").subList(MIDDLE, MIDDLE + 3)) {
      if (site.size() != 2 * BOND * BOND) {
        throw new IllegalStateException("a bond has not reached " + BOND + ": " + site);
      }
    }
    List.of("sites", "operators", "edges")
        .forEach(each -> tensors(chain, each).replaceAll(this::stored));
    return chain;
  }

  private static double update(Object chain, int site) {
    return (double) Example.call(chain, "update", new Object[] {site, BOND});
  }

  @SuppressWarnings("unchecked")
  private static List<Tensor> tensors(Object chain, String name) {
    return (List<Tensor>) Example.call(chain, name, new Object[0]);
  }
}
