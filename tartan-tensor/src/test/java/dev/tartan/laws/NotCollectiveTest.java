package dev.tartan.laws;

import static java.util.stream.Collectors.toSet;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.World;
import dev.tartan.array.DType;
import dev.tartan.catalogue.Catalogue;
import dev.tartan.catalogue.Operation;
import dev.tartan.catalogue.PublicApi;
import dev.tartan.catalogue.Setting;
import dev.tartan.catalogue.Spread;
import dev.tartan.catalogue.Storage;
import dev.tartan.comm.RankFailedException;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

/** What the Javadoc calls not collective works when one rank alone calls it. */
class NotCollectiveTest {
  private static final List<Spread> SPREADS =
      List.of(Spread.WHOLE, Spread.CROSSED, Spread.CYCLIC, Spread.TILES);

  /** The other ranks wait in a barrier, which any collective call would fail to match. */
  private static void callAlone(Operation operation, World world) {
    for (Storage storage : List.of(Storage.DENSE, Storage.SPARSE)) {
      for (Spread spread : SPREADS) {
        Setting setting = new Setting(DType.FLOAT64, storage, spread);
        try {
          Supplier<Object> call = operation.prepare().apply(setting.operands(operation, world));
          if (world.rank() == SPREADS.indexOf(spread)) {
            long sent = world.comm().bytesSent();
            Object _ = call.get();
            assertEquals(sent, world.comm().bytesSent());
          }
        } catch (IllegalArgumentException | UnsupportedOperationException _) {
          // Some calls take only one storage, and the refusal must not communicate either.
        }
        world.comm().barrier();
      }
    }
  }

  @Test
  void everyClaimHolds() throws IOException {
    Set<String> claims = new TreeSet<>(PublicApi.notCollective());
    claims.addAll(List.of("Tensor.toString", "Tensor.equals"));
    Sweep sweep = new Sweep("not collective");
    for (Operation operation : Catalogue.ALL) {
      if (claims.contains(operation.method())) {
        sweep.run(operation.name(), SPREADS.size(), world -> callAlone(operation, world));
      }
    }
    claims.removeAll(Catalogue.ALL.stream().map(Operation::method).collect(toSet()));
    assertEquals(Set.of(), claims, "claims that the catalogue lacks");
    sweep.assertNoFaults();
  }

  @Test
  void claimsAreReadFromMethodsAndClasses() throws IOException {
    Set<String> claims = PublicApi.notCollective();
    assertTrue(
        claims.containsAll(List.of("Shapes.expandDims", "Index.at", "Einsum.mask", "Scope.close")));
    assertFalse(claims.contains("Einsum.evaluate") || claims.contains("Shapes.flip"));
  }

  @Test
  void aCollectiveCallIsCaught() {
    Operation sum =
        Catalogue.ALL.stream()
            .filter(op -> op.name().equals("Tensor.sum"))
            .findFirst()
            .orElseThrow();
    assertThrows(RankFailedException.class, () -> World.run(4, world -> callAlone(sum, world)));
  }
}
