package dev.tartan.cli.draw;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.tartan.layout.Mesh;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.regex.Pattern;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

class DrawingTest {
  private static Drawing drawing(String... layouts) {
    return Drawing.of(List.of(layouts), Mesh.of("x", 2, "y", 2));
  }

  private static void assertShows(String part, String... layouts) {
    String text = drawing(layouts).text(false);
    assertTrue(text.contains(part), text);
  }

  @Test
  void cellsShowTheOwners() {
    assertEquals(
        """
        [2/x, 5/y%2] on (x=2, y=2)
           0 1 2 3 4
         0 0 0 1 1 0
         1 2 2 3 3 2
        cells show the rank
        """,
        drawing("2/x,5/y%2").text(false));
    assertShows("0:0 0:1 0:2 0:3 1:1 1:0 1:3 1:2", "offset=[1,2] x=[5] -> i=8");
    assertShows("0:0   - 0:1   -", "offset=[2] x=[0] -> i=4");
    assertShows("no elements", "0/x,3");
    assertShows(" 999999999999,2 ", "1000000000000/x,3,4/y");
  }

  @Test
  void twoLayoutsShowWhatMovesAndAtWhichLevel() {
    assertShows("data crosses y, in groups of 2 ranks", "2/x,4/y", "2/x,4/y%1");
    assertShows(" 0   . 0>1 1>0   .\n 1   . 2>3 3>2   .\n", "2/x,4/y", "2/x,4/y%1");
    assertShows("8 elements are received, at most 2 by one rank", "4/x", "4");
    assertShows("nothing moves", "4,4", "4/x,4/y");
    assertShows(
        "the slowest level is lane",
        "register=[1] lane=[2] warp=[4] -> i=8",
        "register=[2] lane=[1] warp=[4] -> i=8");
    assertShows("0:0:1>0:1:0", "8/x+y", "offset=[2] y=[1] x=[4] -> i=8");
  }

  @Test
  void eachHolderHasItsColour() throws Exception {
    Drawing drawing = drawing("2/<a>,3 on <a>=2");
    assertEquals(
        2,
        Pattern.compile("48;5;\\d+")
            .matcher(drawing.text(true))
            .results()
            .map(match -> match.group())
            .distinct()
            .count());
    Document svg =
        DocumentBuilderFactory.newInstance()
            .newDocumentBuilder()
            .parse(new ByteArrayInputStream(drawing.svg().getBytes(UTF_8)));
    assertEquals(1 + 6, svg.getElementsByTagName("rect").getLength());
  }

  @Test
  void senselessLayoutsAreRefused() {
    for (List<String> bad :
        List.of(
            List.of("8/z"),
            List.of("8/x,8/x"),
            List.of("->"),
            List.of("offset=[9] -> i=8"),
            List.of("8/x", "6/x"),
            List.of("6/x", "offset=[1] -> i=2"),
            List.of("offset=[1] -> i=2", "offset=[1,2] -> i=4"))) {
      assertThrows(
          IllegalArgumentException.class, () -> drawing(bad.toArray(String[]::new)), bad::toString);
    }
  }
}
