package dev.tartan.io.internal;

import static java.util.stream.Collectors.joining;

import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/** The read options that the caller gave. */
public record Settings(Map<Option<?>, Object> given) {
  public static final Settings NONE = new Settings(Map.of());

  public <T> Settings with(Option<T> option, T value) {
    Map<Option<?>, Object> changed = new HashMap<>(given);
    changed.put(option, value);
    return new Settings(Map.copyOf(changed));
  }

  @SuppressWarnings("unchecked") // with() stores only a T under an Option<T>.
  public <T> Optional<T> get(Option<T> option) {
    return Optional.ofNullable((T) given.get(option));
  }

  public boolean has(Option<?> option) {
    return given.containsKey(option);
  }

  public Optional<long[]> shape() {
    return get(Option.SHAPE).map(shape -> shape.stream().mapToLong(Long::longValue).toArray());
  }

  @Override
  public String toString() {
    return given.entrySet().stream()
        .map(entry -> entry.getKey().method() + "=" + entry.getValue())
        .sorted()
        .collect(joining(", ", "[", "]"));
  }
}
