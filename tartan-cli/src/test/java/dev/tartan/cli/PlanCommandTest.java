package dev.tartan.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.PrintWriter;
import java.io.StringWriter;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import picocli.CommandLine;

class PlanCommandTest {
  private static String run(int status, String arguments) {
    StringWriter text = new StringWriter();
    CommandLine line =
        new CommandLine(new PlanCommand())
            .setCaseInsensitiveEnumValuesAllowed(true)
            .setOut(new PrintWriter(text))
            .setErr(new PrintWriter(text))
            .setExecutionExceptionHandler(
                (failure, _, _) -> {
                  text.write(String.valueOf(failure.getMessage()));
                  return Failures.isBadInput(failure) ? Failures.STATUS : -1;
                });
    assertEquals(status, line.execute(arguments.split(" ", -1)), text::toString);
    return text.toString();
  }

  @Test
  void plansForThousandsOfRanksAsJson() {
    String json =
        run(0, "ik,kj->ij --sizes i=8192,j=8192,k=8192 --ranks 4096 --dtype float32 --json");
    assertTrue(json.contains("\"flops\": " + 2L * 8192 * 8192 * 8192 + ","), json);
    assertTrue(json.contains("\"ranks\": 4096,"), json);
  }

  @Test
  void plansDiagonalAndBroadcastOutputs() {
    String diagonal = run(0, "ij,j->ii --sizes i=1000,j=1000 --ranks 4");
    assertTrue(diagonal.contains("write i->ii"), diagonal);
    String broadcast = run(0, "i->ij --sizes i=1000,j=50 --ranks 4");
    assertTrue(broadcast.contains("write i->ij") && broadcast.contains("addend"), broadcast);
  }

  @Test
  void aSparseOperandIsNamedByPositionOrIndices() {
    String common = "ij,j->i --sizes i=100000,j=100000 --ranks 4 --semiring min-plus --nnz ";
    String table = run(0, common + "0=1000000");
    assertEquals(table, run(0, common + "ij=1000000"));
    assertTrue(table.contains("sparse contraction") && table.contains("min-plus"), table);
  }

  @Test
  void digitsAndSignsAreIndices() {
    String json = run(0, "=\",\"\\,\\1->=1 --sizes ==2,\"=2,\\=2 --sizes=1=2 --ranks 2 --json");
    assertTrue(json.contains("\"flops\": 32,"), json);
    String common = "10,0->1 --sizes 1=1000,0=1000 --ranks 4 --nnz ";
    assertEquals(run(0, common + "0=5000"), run(0, common + "10=5000"));
  }

  @Test
  void fetchedRangesAndKeptCopiesArePartOfThePlan() {
    String spmv = run(0, "ij,j->i --sizes i=100000,j=100000 --ranks 4 --nnz 0=10000000");
    assertTrue(spmv.contains("fetch what the entries reach of operand 1 (j)"), spmv);
    String moved = run(0, "ij,ji->ij --sizes i=100000,j=100000 --ranks 4 --nnz 0=999999,1=999999");
    assertTrue(moved.contains(", and keep it"), moved);
  }

  @Test
  void aBudgetBringsRounds() {
    String common = "ik,kj->ij --sizes i=16384,j=16384,k=16384 --ranks 16";
    assertFalse(run(0, common).contains("rounds"));
    assertTrue(run(0, common + " --memory 256M").contains("rounds"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          1 | ij->i --sizes i=2 --ranks 2                        | no size is given for index 'j'
          1 | ij->i --sizes i=2,j=2,k=2 --ranks 2                | a size is given for 'k'
          1 | ij->i --sizes i=2,j=2 --ranks 2 --nnz 0=5          | cannot store 5
          1 | ij->i --sizes i=2,j=2 --ranks 2 --nnz A=1          | given for 'A'
          1 | ij->i --sizes i=999,j=999 --ranks 2 --memory 1K    | no plan fits
          2 | ij->i --sizes i=2,j=2 --ranks 0                    | --ranks must be
          2 | ij->i --sizes i=two --ranks 2                      | two
          """)
  void badInputNamesItsCause(int status, String arguments, String cause) {
    String message = run(status, arguments);
    assertTrue(message.contains(cause), message);
  }
}
