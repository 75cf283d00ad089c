package dev.tartan.cli.released;

import java.lang.classfile.ClassBuilder;
import java.lang.classfile.ClassFile;
import java.lang.classfile.attribute.ExceptionsAttribute;
import java.lang.classfile.attribute.SignatureAttribute;
import java.lang.constant.ClassDesc;
import java.lang.constant.MethodTypeDesc;
import java.lang.reflect.AccessFlag;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** One type of an {@link ApiListing}, as the words of its line and of its members' lines. */
record ListedType(List<String> header, List<List<String>> members) {

  /** The types of a listing, by their names in Java. */
  static Map<String, ListedType> parse(List<String> listing) {
    Map<String, ListedType> types = new LinkedHashMap<>();
    List<List<String>> members = new ArrayList<>();
    for (String line : listing) {
      List<String> words = List.of(line.strip().split(" ", -1));
      if (line.startsWith("type ")) {
        members = new ArrayList<>();
        types.put(words.get(1).replace('/', '.'), new ListedType(words, members));
      } else if (line.startsWith(" ")) {
        members.add(words);
      }
    }
    return types;
  }

  String fileName() {
    return header.get(1) + ".class";
  }

  boolean isSealed() {
    return header.get(6).equals("sealed");
  }

  String recordComponents() {
    return header.get(7);
  }

  List<String> enumConstants() {
    return members.stream()
        .filter(member -> member.getFirst().equals("field") && member.get(2).contains("enum"))
        .map(member -> member.get(1))
        .toList();
  }

  /** The generic signatures of the members, by name and descriptor. */
  Map<String, String> memberGenerics() {
    Map<String, String> generics = new LinkedHashMap<>();
    members.forEach(member -> generics.put(member.get(1) + member.get(3), member.get(4)));
    return generics;
  }

  /** A class file with these declarations and no code. */
  byte[] toClassFile() {
    return ClassFile.of()
        .build(
            ClassDesc.ofInternalName(header.get(1)),
            type -> {
              type.withFlags(mask(header.get(2)))
                  .withSuperclass(ClassDesc.ofInternalName(header.get(3)))
                  .withInterfaceSymbols(classes(header.get(4)));
              generics(type, header.get(5)).ifPresent(type::with);
              members.forEach(member -> add(member, type));
            });
  }

  private static void add(List<String> member, ClassBuilder type) {
    int flags = mask(member.get(2));
    Optional<SignatureAttribute> generics = generics(type, member.get(4));
    if (member.getFirst().equals("field")) {
      type.withField(
          member.get(1),
          ClassDesc.ofDescriptor(member.get(3)),
          field -> generics.ifPresent(field.withFlags(flags)::with));
    } else {
      type.withMethod(
          member.get(1),
          MethodTypeDesc.ofDescriptor(member.get(3)),
          flags,
          method -> {
            generics.ifPresent(method::with);
            method.with(ExceptionsAttribute.ofSymbols(classes(member.get(5))));
          });
    }
  }

  private static Optional<SignatureAttribute> generics(ClassBuilder type, String word) {
    return items(word).findAny().map(s -> SignatureAttribute.of(type.constantPool().utf8Entry(s)));
  }

  private static int mask(String word) {
    return items(word)
        .mapToInt(flag -> AccessFlag.valueOf(flag.toUpperCase(Locale.ROOT)).mask())
        .sum();
  }

  private static List<ClassDesc> classes(String word) {
    return items(word).map(ClassDesc::ofInternalName).toList();
  }

  private static Stream<String> items(String word) {
    return word.equals(ApiListing.NOTHING) ? Stream.empty() : Stream.of(word.split(",", -1));
  }
}
