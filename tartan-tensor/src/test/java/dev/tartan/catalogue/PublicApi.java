package dev.tartan.catalogue;

import dev.tartan.testkit.Checkout;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.reflect.Modifier;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The public classes of {@code dev.tartan}, and what their Javadoc promises. */
public final class PublicApi {
  private static final String PACKAGE = "main/java/dev/tartan";
  private static final Pattern DOCUMENTED = Pattern.compile("(?s)/\\*\\*(.*?)\\*/([^{;]*)");
  private static final Pattern METHOD = Pattern.compile("(\\w+)\\(");
  private static final Pattern LOCAL =
      Pattern.compile("(?i)not collective|nothing here (is collective|communicates)");
  private static final Pattern COLLECTIVE = Pattern.compile("(?i)\\bcollective\\b");

  private PublicApi() {}

  static List<Class<?>> classes() {
    List<Class<?>> classes = new ArrayList<>();
    for (String name : classNames(PACKAGE, "[A-Z]*.java")) {
      try {
        classes.add(Class.forName("dev.tartan." + name));
      } catch (ClassNotFoundException e) {
        throw new LinkageError(name, e);
      }
    }
    classes.removeIf(type -> !Modifier.isPublic(type.getModifiers()));
    return classes;
  }

  static List<String> classNames(String folder, String glob) {
    List<String> names = new ArrayList<>();
    try (DirectoryStream<Path> files = Files.newDirectoryStream(sources(folder), glob)) {
      files.forEach(file -> names.add(String.valueOf(file.getFileName()).replace(".java", "")));
    } catch (IOException e) {
      throw new UncheckedIOException(e);
    }
    return names;
  }

  private static Path sources(String folder) {
    return Checkout.path("tartan-tensor/src").resolve(folder);
  }

  /**
   * The methods, such as {@code Tensor.shape}, that are said not to be collective: by their own
   * Javadoc or, if that is silent, by their class's.
   */
  public static Set<String> notCollective() throws IOException {
    Set<String> methods = new TreeSet<>();
    for (Class<?> type : classes()) {
      String name = type.getSimpleName();
      Matcher member =
          DOCUMENTED.matcher(Files.readString(sources(PACKAGE).resolve(name + ".java")));
      boolean byDefault = member.find() && LOCAL.matcher(prose(member)).find();
      while (member.find()) {
        Matcher method = METHOD.matcher(member.group(2));
        String prose = prose(member);
        boolean isLocal =
            LOCAL.matcher(prose).find() || (byDefault && !COLLECTIVE.matcher(prose).find());
        if (isLocal
            && method.find()
            && !member.group(2).matches("(?s).*\\b(record|private)\\b.*")) {
          methods.add(name + "." + method.group(1));
        }
      }
    }
    return methods;
  }

  private static String prose(Matcher member) {
    return member.group(1).replaceAll("[\\s*]+", " ");
  }
}
