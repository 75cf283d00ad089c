package dev.tartan.cli.released;

import static japicmp.model.JApiCompatibilityChangeType.METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_ADDED_TO_INTERFACE;
import static japicmp.model.JApiCompatibilityChangeType.METHOD_NOW_ABSTRACT;

import japicmp.cmp.JApiCmpArchive;
import japicmp.cmp.JarArchiveComparator;
import japicmp.cmp.JarArchiveComparatorOptions;
import japicmp.model.JApiClass;
import japicmp.model.JApiCompatibility;
import japicmp.model.JApiCompatibilityChange;
import japicmp.model.JApiCompatibilityChangeType;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** Finds what would break a program, in source or binary, between two {@link ApiListing}s. */
final class ApiBreaks {
  /** These break only a user's implementation, which a sealed interface cannot have. */
  private static final Set<JApiCompatibilityChangeType> HARMLESS_IF_SEALED =
      Set.of(
          METHOD_ADDED_TO_INTERFACE,
          METHOD_ABSTRACT_ADDED_IN_IMPLEMENTED_INTERFACE,
          METHOD_NOW_ABSTRACT);

  private final List<String> found = new ArrayList<>();

  private ApiBreaks() {}

  static List<String> between(List<String> released, List<String> current, Path scratch)
      throws IOException {
    ApiBreaks breaks = new ApiBreaks();
    released.stream()
        .filter(line -> line.startsWith("module ") && !current.contains(line))
        .forEach(line -> breaks.found.add("no longer: " + line));
    Map<String, ListedType> before = ListedType.parse(released);
    Map<String, ListedType> after = ListedType.parse(current);
    for (JApiClass type : compare(jar(before, scratch), jar(after, scratch))) {
      String name = type.getFullyQualifiedName();
      if (before.containsKey(name)) {
        breaks.addReported(type, before.get(name));
        if (after.containsKey(name)) {
          breaks.addUnreported(name, before.get(name), after.get(name));
        }
      }
    }
    return breaks.found;
  }

  private static List<JApiClass> compare(Path before, Path after) {
    JarArchiveComparatorOptions options = new JarArchiveComparatorOptions();
    options.setClassPathMode(JarArchiveComparatorOptions.ClassPathMode.TWO_SEPARATE_CLASSPATHS);
    options.setOldClassPath(List.of(before.toString()));
    options.setNewClassPath(List.of(after.toString()));
    return new JarArchiveComparator(options)
        .compare(new JApiCmpArchive(before.toFile(), "0"), new JApiCmpArchive(after.toFile(), "1"));
  }

  private static Path jar(Map<String, ListedType> types, Path scratch) throws IOException {
    Path jar = Files.createTempFile(scratch, "api", ".jar");
    try (ZipOutputStream out = new ZipOutputStream(Files.newOutputStream(jar))) {
      for (ListedType type : types.values()) {
        out.putNextEntry(new ZipEntry(type.fileName()));
        out.write(type.toClassFile());
      }
    }
    return jar;
  }

  private void addReported(JApiClass type, ListedType released) {
    String name = type.getFullyQualifiedName();
    add(name, type, released);
    add(name, type.getSuperclass(), released);
    type.getInterfaces().forEach(parent -> add(name, parent, released));
    type.getConstructors().forEach(constructor -> add(name, constructor, released));
    type.getFields().forEach(field -> add(name + "." + field.getName(), field, released));
    type.getMethods().forEach(method -> add(name + "." + method.getName(), method, released));
  }

  private void add(String name, JApiCompatibility element, ListedType owner) {
    for (JApiCompatibilityChange change : element.getCompatibilityChanges()) {
      boolean harmless = owner.isSealed() && HARMLESS_IF_SEALED.contains(change.getType());
      if (!harmless && !(change.isBinaryCompatible() && change.isSourceCompatible())) {
        found.add(name + ": " + change.getType());
      }
    }
  }

  /** What japicmp lets pass, though it breaks a call, a switch, a pattern or an implementation. */
  private void addUnreported(String name, ListedType before, ListedType after) {
    after.enumConstants().stream()
        .filter(constant -> !before.enumConstants().contains(constant))
        .forEach(constant -> found.add(name + "." + constant + ": ENUM_CONSTANT_ADDED"));
    Map<String, String> generics = after.memberGenerics();
    before.memberGenerics().entrySet().stream()
        .filter(old -> !old.getValue().equals(generics.getOrDefault(old.getKey(), old.getValue())))
        .forEach(old -> found.add(name + "." + old.getKey() + ": GENERICS_CHANGED"));
    if (!before.recordComponents().equals(ApiListing.NOTHING)
        && !before.recordComponents().equals(after.recordComponents())) {
      found.add(name + ": RECORD_COMPONENTS_CHANGED");
    }
    if (after.isSealed() && !before.isSealed() && before.enumConstants().isEmpty()) {
      found.add(name + ": NOW_SEALED");
    }
  }
}
