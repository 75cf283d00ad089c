package dev.tartan.cli.released;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.AttributedElement;
import java.lang.classfile.Attributes;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassModel;
import java.lang.classfile.FieldModel;
import java.lang.classfile.MethodModel;
import java.lang.classfile.constantpool.ClassEntry;
import java.lang.module.ModuleDescriptor;
import java.lang.module.ModuleDescriptor.Requires;
import java.lang.module.ModuleFinder;
import java.lang.module.ModuleReader;
import java.lang.module.ModuleReference;
import java.lang.reflect.AccessFlag;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Lists what Tartan's modules export, a declaration a line. Members follow their type, and {@code
 * -} stands for nothing:
 *
 * <pre>
 * module NAME exports|transitive WHAT
 * type NAME FLAGS SUPERCLASS INTERFACES GENERICS sealed|open RECORD_COMPONENTS
 *   field NAME FLAGS DESCRIPTOR GENERICS
 *   method NAME FLAGS DESCRIPTOR GENERICS EXCEPTIONS
 * </pre>
 */
final class ApiListing {
  static final String NOTHING = "-";

  private ApiListing() {}

  /** Prints the listing of the jars that it is given, to record a release. */
  public static void main(String[] jars) throws IOException {
    of(Stream.of(jars).map(Path::of).toList()).forEach(System.out::println);
  }

  /** Lists those of the jars and class folders that are Tartan's modules. */
  static List<String> of(List<Path> classPath) throws IOException {
    List<ModuleReference> modules =
        classPath.stream()
            .filter(ApiListing::isTartanModule)
            .flatMap(entry -> ModuleFinder.of(entry).findAll().stream())
            .sorted(Comparator.comparing(module -> module.descriptor().name()))
            .toList();
    List<String> lines = new ArrayList<>();
    for (ModuleReference module : modules) {
      addModule(module, lines);
    }
    return lines;
  }

  private static boolean isTartanModule(Path entry) {
    return entry.resolve("module-info.class").toFile().exists()
        || entry.toFile().getName().matches("tartan-(?!testkit).*\\.jar");
  }

  private static void addModule(ModuleReference module, List<String> lines) throws IOException {
    ModuleDescriptor descriptor = module.descriptor();
    List<String> packages =
        descriptor.exports().stream()
            .filter(exports -> !exports.isQualified())
            .map(ModuleDescriptor.Exports::source)
            .sorted()
            .toList();
    if (packages.isEmpty()) {
      return;
    }
    packages.forEach(name -> lines.add("module " + descriptor.name() + " exports " + name));
    descriptor.requires().stream()
        .filter(requires -> requires.modifiers().contains(Requires.Modifier.TRANSITIVE))
        .map(requires -> "module " + descriptor.name() + " transitive " + requires.name())
        .sorted()
        .forEach(lines::add);
    try (ModuleReader reader = module.open();
        Stream<String> resources = reader.list()) {
      for (String name : resources.filter(name -> isClassOf(packages, name)).sorted().toList()) {
        try (InputStream in = reader.open(name).orElseThrow()) {
          addType(ClassFile.of().parse(in.readAllBytes()), lines);
        }
      }
    }
  }

  private static boolean isClassOf(List<String> packages, String resource) {
    String folder = resource.substring(0, Math.max(0, resource.lastIndexOf('/')));
    return resource.endsWith(".class") && packages.contains(folder.replace('/', '.'));
  }

  private static void addType(ClassModel type, List<String> lines) {
    if (!isVisible(type.flags())) {
      return;
    }
    lines.add(
        String.join(
            " ",
            "type",
            type.thisClass().asInternalName(),
            words(type.flags()),
            names(type.superclass().stream().toList()),
            names(type.interfaces()),
            generics(type),
            type.findAttribute(Attributes.permittedSubclasses()).isPresent() ? "sealed" : "open",
            type.findAttribute(Attributes.record())
                .map(record -> list(record.components().stream().map(c -> c.name().stringValue())))
                .orElse(NOTHING)));
    type.fields().stream()
        .filter(field -> isVisible(field.flags()))
        .map(ApiListing::line)
        .sorted()
        .forEach(lines::add);
    type.methods().stream()
        .filter(method -> isVisible(method.flags()))
        .map(ApiListing::line)
        .sorted()
        .forEach(lines::add);
  }

  private static String line(FieldModel field) {
    return String.join(
        " ",
        "  field",
        field.fieldName(),
        words(field.flags()),
        field.fieldType(),
        generics(field));
  }

  private static String line(MethodModel method) {
    return String.join(
        " ",
        "  method",
        method.methodName(),
        words(method.flags()),
        method.methodType(),
        generics(method),
        method
            .findAttribute(Attributes.exceptions())
            .map(thrown -> names(thrown.exceptions()))
            .orElse(NOTHING));
  }

  private static boolean isVisible(AccessFlags flags) {
    return (flags.flagsMask() & (ClassFile.ACC_PUBLIC | ClassFile.ACC_PROTECTED)) != 0;
  }

  private static String words(AccessFlags flags) {
    return list(
        flags.flags().stream()
            .filter(flag -> flag != AccessFlag.SUPER && flag != AccessFlag.SYNCHRONIZED)
            .sorted()
            .map(flag -> flag.name().toLowerCase(Locale.ROOT)));
  }

  private static String generics(AttributedElement element) {
    return element
        .findAttribute(Attributes.signature())
        .map(attribute -> attribute.signature().stringValue())
        .orElse(NOTHING);
  }

  private static String names(List<ClassEntry> types) {
    return list(types.stream().map(ClassEntry::asInternalName));
  }

  private static String list(Stream<String> items) {
    return Optional.of(items.collect(joining(","))).filter(s -> !s.isEmpty()).orElse(NOTHING);
  }
}
