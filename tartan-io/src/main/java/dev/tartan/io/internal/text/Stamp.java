package dev.tartan.io.internal.text;

import static java.util.stream.Collectors.joining;

import dev.tartan.Tensor;
import dev.tartan.array.DType;
import dev.tartan.array.internal.sparse.Scalar;
import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.FileJob;
import dev.tartan.io.internal.SparseTensors;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;

/**
 * The comment in which a text file keeps what its format cannot say, such as {@code # tartan
 * dtype=float32 shape=3x4x5 fill=inf}. It has no delimiter in it, so it survives a spreadsheet.
 */
public final class Stamp {
  private static final Pattern START = Pattern.compile("\\s*\"?[#%]\\s*tartan\\s+dtype=");
  private static final Pattern FACT = Pattern.compile("(\\w+)=([\\w.+-]+)");
  private static final String NO_AXES = "scalar";

  private final Map<String, String> facts = new HashMap<>();
  private long line;

  /** Returns the comment, without the mark that starts one. */
  public static String of(Tensor tensor, boolean withShape, boolean withFill) {
    StringBuilder text = new StringBuilder(" tartan dtype=").append(tensor.dtype().numpyName());
    if (withShape) {
      String extents = Arrays.stream(tensor.shape()).mapToObj(Long::toString).collect(joining("x"));
      text.append(" shape=").append(tensor.ndim() == 0 ? NO_AXES : extents);
    }
    if (withFill) {
      new ValueText(SparseTensors.fill(tensor).toArray()).appendWord(text.append(" fill="), 0);
    }
    return text.append('\n').toString();
  }

  /** Takes in a comment, if it is a stamp. */
  public void see(Head.Line comment) {
    if (START.matcher(comment.text()).lookingAt()) {
      line = comment.number();
      FACT.matcher(comment.text()).results().forEach(it -> facts.put(it.group(1), it.group(2)));
    }
  }

  public boolean isPresent() {
    return line > 0;
  }

  /** Returns the type that the caller chose, else the stamped one, else {@code usual}. */
  public ValueType type(FileJob job, DType usual) {
    String name = facts.getOrDefault("dtype", usual.numpyName());
    DType stamped =
        Arrays.stream(DType.values())
            .filter(dtype -> dtype.numpyName().equals(name))
            .findFirst()
            .orElseThrow(() -> fault("names the unknown type " + BadFile.quote(name)));
    return new ValueType(job.dtypeOr(stamped));
  }

  public Optional<long[]> shape() {
    return Optional.ofNullable(facts.get("shape")).map(this::parseShape);
  }

  Scalar fill(ValueType type) {
    try {
      return type.scalar(facts.getOrDefault("fill", "0"));
    } catch (BadFile bad) {
      throw fault("has a fill that cannot be used: " + bad.reason());
    }
  }

  public BadFile fault(String reason) {
    return new BadFile(line, "the comment " + reason);
  }

  private long[] parseShape(String text) {
    if (text.equals(NO_AXES)) {
      return new long[0];
    }
    if (!text.matches("\\d{1,19}(x\\d{1,19}){0,63}")) {
      throw fault("has the invalid shape " + BadFile.quote(text));
    }
    return Arrays.stream(text.split("x", -1)).mapToLong(Numbers::integer).toArray();
  }
}
