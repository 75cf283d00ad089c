import static dev.tartan.array.DType.*;

import dev.tartan.*;
import dev.tartan.array.*;
import dev.tartan.io.*;
import dev.tartan.layout.*;

World world = World.local();

void println(Object value) {
  world.println(value);
}
