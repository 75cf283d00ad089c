package dev.tartan.plan;

import static org.junit.jupiter.api.Assertions.assertArrayEquals;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.plan.internal.spec.Equation;
import java.util.Arrays;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EquationTest {
  /** Shapes are written 2x3, and a scalar's as a dash. */
  private static long[] shape(String text) {
    return text.equals("-")
        ? new long[0]
        : Arrays.stream(text.split("x")).mapToLong(Long::parseLong).toArray();
  }

  private static Equation bind(String spec, String shapes) {
    return Equation.of(spec, Arrays.stream(shapes.split(" ")).map(EquationTest::shape).toList());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          ij,jk            | 2x3 3x4       | ik        | 2x4
          ba               | 2x3           | ab        | 3x2
          aB               | 2x3           | Ba        | 3x2
          ii               | 3x3           | ''        | -
          'i j , j k -> k' | 2x3 3x4       | k         | 4
          ,i               | - 5           | i         | 5
          ->               | -             | ''        | -
          i...             | 2x3x4         | [0][1]i   | 3x4x2
          ...ij,...jk      | 7x1x2x3 5x3x4 | [0][1]ik  | 7x5x2x4
          i...j->j...i     | 2x3x4         | j[0]i     | 4x3x2
          ij->...ij        | 2x3           | ij        | 2x3
          ...ij->ij        | 2x3           | ij        | 2x3
          ij,ij->ij        | 1x3 2x1       | ij        | 2x3
          i,i->i           | 1 0           | i         | 0
          αβ,β𝑥->𝑥α        | 2x3 3x4       | 𝑥α        | 4x2
          _1,1$            | 2x3 3x4       | $_        | 4x2
          ...[0]           | 5x2x3x4       | [0]0[]    | 5x3x2x4
          a→,→b->b→        | 2x3 3x4       | b→        | 4x3
          ×÷               | 2x3           | ×÷        | 2x3
          """)
  void findsTheOutputThatNumPyDoes(String spec, String shapes, String output, String expected) {
    Equation equation = bind(spec, shapes);
    assertEquals(output, equation.name(equation.output()));
    assertArrayEquals(shape(expected), equation.shape(equation.output()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      quoteCharacter = '"',
      textBlock =
          """
          ij,jk->ik   | 2x3 4x5   | index 'j' has size 3 in operand 0 but 4 in operand 1
          i,i,i       | 1 2 3     | index 'i' has size 2 in operand 1 but 3 in operand 2
          ii          | 1x3       | index 'i' is repeated in operand 0 with sizes 1 and 3
          ...i,...i   | 2x3 4x3   | axis 0 of '...' has size 2 in operand 0 but 4 in operand 1
          ij,jk->ik   | 2x3       | it names 2 operands but got 1
          ijk->i      | 2x3       | operand 0 has 2 axes, shape [2, 3], but 'ijk' names 3 indices
          i...jk      | 2x3       | but 'i...jk' names 3 indices
          ij->ik      | 2x3       | output index 'k' is in no operand
          ...i->i     | 2x3       | the output needs a '...' too
          i->i->i     | 2         | more than one '->'
          i-i         | 2         | a stray '-'
          i→i         | 2         | the arrow is written '->'
          i..->i      | 2         | a '.' that is not part of an ellipsis
          ...i...     | 2         | more than one '...'
          i>          | 2x3       | operand 0 has a stray '>'
          [_,_$       | 2x3 4x5   | index '_' has size 3 in operand 0 but 4 in operand 1
          ij->i,j     | 2x3       | an einsum has one output
          """)
  void namesWhatIsWrong(String spec, String shapes, String cause) {
    String message =
        assertThrows(IllegalArgumentException.class, () -> bind(spec, shapes)).getMessage();
    assertTrue(message.startsWith("einsum '" + spec + "': ") && message.contains(cause), message);
  }
}
