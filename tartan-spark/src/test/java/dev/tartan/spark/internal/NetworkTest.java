package dev.tartan.spark.internal;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.array.Monoid;
import dev.tartan.comm.Communicator;
import dev.tartan.comm.internal.remote.RemoteJob;
import dev.tartan.spark.Stranger;
import dev.tartan.testkit.Checkout;
import java.lang.reflect.Method;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.CyclicBarrier;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import javax.tools.ToolProvider;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The transport without Spark: ranks are threads, which claim to be in the JVMs that are named. */
class NetworkTest {
  private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

  private final Secret secret = Secret.random();
  private final String[] cards = new String[8];

  private interface Part {
    void play(int rank, Mesh mesh) throws Exception;
  }

  /** Takes a letter for each rank's JVM. */
  private List<CompletableFuture<Void>> start(String jvms, IntFunction<Secret> secrets, Part part) {
    int ranks = jvms.length();
    CyclicBarrier listening = new CyclicBarrier(ranks);
    IntFunction<Runnable> task =
        rank ->
            () -> {
              String jvm = jvms.substring(rank, rank + 1);
              try (Mesh mesh = new Mesh(rank, ranks, jvm, secrets.apply(rank), () -> false)) {
                mesh.listen(LOOPBACK);
                cards[rank] = mesh.card();
                listening.await();
                part.play(rank, mesh);
              } catch (Exception e) {
                throw new CompletionException(e);
              }
            };
    return IntStream.range(0, ranks)
        .mapToObj(rank -> CompletableFuture.runAsync(task.apply(rank), Thread.ofPlatform()::start))
        .toList();
  }

  private Part running(int ranks, Communicator.Body body) {
    return (_, mesh) -> {
      mesh.connect(Arrays.asList(cards).subList(0, ranks));
      RemoteJob.run(mesh.station(), mesh.node(), 1, body);
    };
  }

  private int portOf(int rank) {
    return Integer.parseInt(cards[rank].split(" ", -1)[1]);
  }

  @Test
  void theWholeContractHolds(@TempDir Path classes) throws Exception {
    // The contract is a part of tartan-comm's tests, which are in no jar.
    Path sources = Checkout.path("tartan-comm/src/test/java");
    String[] compile = {
      "-proc:none",
      "-d",
      classes.toString(),
      "-sourcepath",
      sources.toString(),
      "-cp",
      System.getProperty("java.class.path"),
      sources.resolve("dev/tartan/comm/Contract.java").toString()
    };
    assertEquals(0, ToolProvider.getSystemJavaCompiler().run(null, null, null, compile));
    try (var loader = new URLClassLoader(new URL[] {classes.toUri().toURL()})) {
      Method all =
          loader
              .loadClass("dev.tartan.comm.Contract")
              .getDeclaredMethod("holdAll", Communicator.class, boolean.class);
      all.setAccessible(true);
      for (String jvms : List.of("abc", "abab")) {
        start(jvms, _ -> secret, running(jvms.length(), comm -> all.invoke(null, comm, true)))
            .forEach(CompletableFuture::join);
      }
    }
  }

  @Test
  void strangersAreTurnedAwayAndThePortClosesWithTheJob() {
    Communicator.Body body =
        comm -> {
          Stranger.isTurnedAwayAt(LOOPBACK, portOf(1 - comm.rank()));
          assertEquals(2, comm.allReduce(1, Monoid.SUM));
        };
    start("ab", _ -> secret, running(2, body)).forEach(CompletableFuture::join);
    assertThrows(ConnectException.class, () -> new Socket(LOOPBACK, portOf(0)).close());
  }

  @Test
  void aRankWithAnotherAttemptsSecretCannotJoin() {
    CompletableFuture<Void> refused = new CompletableFuture<>();
    Part join = running(2, _ -> {});
    List<CompletableFuture<Void>> ranks =
        start(
            "ab",
            rank -> secret.derive("attempt " + rank),
            (rank, mesh) -> {
              if (rank == 0) {
                refused.join();
              } else {
                join.play(rank, mesh);
              }
            });
    String failure = assertThrows(CompletionException.class, ranks.get(1)::join).getMessage();
    refused.complete(null);
    ranks.get(0).join();
    assertTrue(failure.contains("handshake"), failure);
  }

  @Test
  void theSurvivorsOfALostRankFail() {
    Part survive = running(3, comm -> comm.receive(long[].class, 2));
    List<CompletableFuture<Void>> ranks =
        start(
            "abb",
            _ -> secret,
            (rank, mesh) -> {
              if (rank == 2) {
                mesh.connect(Arrays.asList(cards).subList(0, 3));
              } else {
                survive.play(rank, mesh);
              }
            });
    for (CompletableFuture<Void> survivor : ranks.subList(0, 2)) {
      String failure = assertThrows(CompletionException.class, survivor::join).getMessage();
      assertTrue(failure.contains("was lost"), failure);
      assertFalse(failure.contains("deadlock"), failure);
    }
  }
}
