package dev.tartan.examples;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.tartan.testkit.Checkout;
import dev.tartan.testkit.SharedData;
import dev.tartan.testkit.Subprocess;
import java.util.List;
import org.junit.jupiter.api.Test;

class BetweennessTest {
  /** The published scores of the club's instructor and its president. */
  @Test
  void karateClub() {
    String output =
        Subprocess.tartan(
                "run",
                "-n",
                3,
                Checkout.path("examples/Betweenness.java"),
                SharedData.path("mtx/karate.mtx"))
            .run()
            .succeeded()
            .out();
    assertEquals(
        List.of("vertex 1: 231.0714", "vertex 34: 160.5516"), output.lines().limit(2).toList());
  }
}
