package dev.tartan.codegen;

import dev.tartan.codegen.elementwise.GeneratedClass;
import java.io.IOException;

/** Writes the elementwise operations and their loops. */
final class ElementwiseSources {
  private ElementwiseSources() {}

  static void write(SourceTree tree) throws IOException {
    for (GeneratedClass generated : GeneratedClass.all()) {
      tree.write(generated.name(), "elementwise/" + generated.template(), generated.model());
    }
  }
}
