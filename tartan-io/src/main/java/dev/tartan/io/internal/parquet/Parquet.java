package dev.tartan.io.internal.parquet;

import static java.util.stream.Collectors.joining;

import dev.tartan.io.internal.BadFile;
import dev.tartan.io.internal.ColumnNames;
import dev.tartan.io.internal.Container;
import dev.tartan.io.internal.Entry;
import dev.tartan.io.internal.Member;
import dev.tartan.io.internal.Option;
import dev.tartan.io.internal.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A table in one file, or in the files of a directory as Spark writes them. */
public final class Parquet implements Container {
  private static final int MOST_NAMED = 20;

  private final List<Footer> files = new ArrayList<>();
  private final List<Field> fields;
  private final Settings settings;

  public Parquet(Path path, Settings settings) throws IOException {
    this.settings = settings;
    for (Path file : Files.isDirectory(path) ? partsOf(path) : List.of(path)) {
      files.add(Footer.read(file));
      if (!files.getLast().fields().equals(files.getFirst().fields())) {
        throw new BadFile(
            "its files "
                + files.getFirst().file().getFileName()
                + " and "
                + file.getFileName()
                + " have different columns");
      }
    }
    fields = files.getFirst().fields();
  }

  /** Returns the parts in the order of their names, in which numbers count by their value. */
  private static List<Path> partsOf(Path directory) throws IOException {
    Function<Path, String> padded =
        part ->
            Pattern.compile("\\d+")
                .matcher(String.valueOf(part.getFileName()))
                .replaceAll(
                    number ->
                        "0".repeat(Math.max(0, 20 - number.group().length())) + number.group());
    try (Stream<Path> all = Files.list(directory)) {
      List<Path> parts =
          all.filter(part -> !String.valueOf(part.getFileName()).matches("[._].*"))
              .sorted(Comparator.comparing(padded).thenComparing(Comparator.naturalOrder()))
              .toList();
      if (parts.isEmpty() || parts.stream().anyMatch(Files::isDirectory)) {
        throw new BadFile(
            parts.isEmpty()
                ? "it is an empty directory"
                : "it is partitioned into directories; read one of them with " + Option.FORMAT);
      }
      return parts;
    }
  }

  @Override
  public List<Entry> entries() {
    return fields.stream()
        .map(
            field ->
                Entry.of(field.name(), () -> column(field).describe())
                    .labellingAxis(isIndex(field)))
        .toList();
  }

  @Override
  public Optional<Member> find(String name) {
    if (settings.has(Option.COLUMNS)) {
      throw new BadFile("choose its columns either by the path or with " + Option.COLUMNS);
    }
    return fields.stream().filter(field -> field.name().equals(name)).findFirst().map(this::column);
  }

  @Override
  public Optional<Member> whole() {
    List<Field> chosen =
        settings
            .get(Option.COLUMNS)
            .map(
                choices ->
                    choices.stream().flatMapToInt(this::positions).mapToObj(fields::get).toList())
            .orElseGet(() -> fields.stream().filter(field -> !isIndex(field)).toList());
    if (chosen.isEmpty()) {
      throw new BadFile("it has no columns");
    }
    for (Field field : chosen) {
      Entry numeric = Entry.of(field.name(), field::type);
      if (!numeric.isData()) {
        throw new BadFile(
            "column %s: %s; choose the columns to read with %s, by name or from 0, such as %s"
                .formatted(
                    BadFile.quote(field.name()),
                    numeric.description(),
                    Option.COLUMNS,
                    numericPositions()));
      }
    }
    return Optional.of(new Selection(files, chosen, true));
  }

  private Selection column(Field field) {
    field.type();
    return new Selection(files, List.of(field), false);
  }

  /** Whether pandas keeps its row labels there. */
  private static boolean isIndex(Field field) {
    return field.name().matches("__index_level_\\d+__");
  }

  private IntStream positions(String choice) {
    return ColumnNames.positions(
        choice, List.of(fields.stream().map(Field::name).toList()), fields.size());
  }

  private String numericPositions() {
    return fields.stream()
        .filter(field -> !isIndex(field) && Entry.of(field.name(), field::type).isData())
        .limit(MOST_NAMED)
        .map(field -> Integer.toString(field.index()))
        .collect(joining(","));
  }

  @Override
  public void close() {}
}
