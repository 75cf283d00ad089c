package dev.tartan.comm.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.tartan.comm.internal.transport.CallSite;
import dev.tartan.comm.internal.transport.RankReport;
import dev.tartan.comm.internal.transport.Sharing;
import dev.tartan.comm.internal.transport.Tags;
import dev.tartan.comm.internal.transport.Transfer;
import dev.tartan.comm.internal.transport.Transport;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.reflect.Constructor;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Turns a call that failed or differed somewhere into the same exception on every rank. */
final class Disagreement {
  /** The operation whose failures are the caller's own, and so keep their message. */
  static final String AGREE = "agree";

  private static final String SEPARATOR = "\0";

  /** What one rank did. The last three are empty unless it failed. */
  private record Account(
      String operation,
      String sequence,
      String details,
      String site,
      String type,
      String cause,
      String message) {
    static Account parse(String text) {
      String[] fields = text.split(SEPARATOR, 7);
      return new Account(
          fields[0], fields[1], fields[2], fields[3], fields[4], fields[5], fields[6]);
    }

    String text() {
      return String.join(SEPARATOR, operation, sequence, details, site, type, cause, message);
    }
  }

  private Disagreement() {}

  /** Collective. It always throws. */
  static void raise(
      Transport transport,
      String operation,
      long sequence,
      String details,
      @Nullable Throwable failure) {
    Account mine =
        new Account(
            operation,
            Long.toString(sequence),
            details,
            CallSite.here(),
            typeOf(failure),
            typeOf(failure == null ? null : failure.getCause()),
            failure == null ? "" : Objects.toString(failure.getMessage(), failure.toString()));
    List<Account> accounts = exchange(transport, mine);
    if (accounts.stream().anyMatch(account -> !account.operation.equals(operation))) {
      throw new IllegalStateException("the ranks are in different collectives" + report(accounts));
    }
    if (accounts.stream().anyMatch(account -> !account.sequence.equals(mine.sequence))) {
      throw new IllegalStateException(
          "the ranks have made different numbers of collective calls" + report(accounts));
    }
    for (int rank = 0; rank < accounts.size(); rank++) {
      Account first = accounts.get(rank);
      if (!first.type.isEmpty()) {
        boolean verbatim = operation.equals(AGREE);
        boolean isMine = first.type.equals(mine.type) && first.message.equals(mine.message);
        if (verbatim
            && isMine
            && (failure instanceof RuntimeException || failure instanceof Error)) {
          throwUnchecked(failure);
        }
        String prefix = verbatim ? "" : operation + " on rank " + rank + ": ";
        Throwable rebuilt = rebuild(first.type, first.cause, prefix + first.message);
        rebuilt.addSuppressed(
            isMine && failure != null
                ? failure
                : new IllegalStateException("met by rank " + rank + " in " + first.site));
        throwUnchecked(rebuilt);
      }
    }
    throw new IllegalArgumentException(
        "the ranks gave " + operation + " different arguments" + report(accounts));
  }

  private static String typeOf(@Nullable Throwable thrown) {
    return thrown == null ? "" : thrown.getClass().getName();
  }

  private static void throwUnchecked(Throwable thrown) {
    if (thrown instanceof Error error) {
      throw error;
    }
    throw (RuntimeException) thrown;
  }

  private static RankReport report(List<Account> accounts) {
    RankReport report = new RankReport();
    for (int rank = 0; rank < accounts.size(); rank++) {
      Account account = accounts.get(rank);
      String failure = account.type.isEmpty() ? "" : ", which failed: " + account.message;
      report.add(
          rank, account.operation + "(" + account.details + ") in " + account.site + failure);
    }
    return report;
  }

  private static List<Account> exchange(Transport transport, Account mine) {
    byte[] text = mine.text().getBytes(UTF_8);
    long[] lengths = Sharing.start(transport, Tags.EXPLANATION, text.length).await();
    // Not from the pool: its being full may be the failure.
    Arena arena = Arena.ofAuto();
    MemorySegment[] texts = new MemorySegment[transport.size()];
    Arrays.setAll(texts, rank -> arena.allocate(lengths[rank]));
    Transfer.allGather(arena.allocateFrom(JAVA_BYTE, text), texts)
        .start(transport, Tags.EXPLANATION)
        .await();
    return Arrays.stream(texts)
        .map(bytes -> Account.parse(new String(bytes.toArray(JAVA_BYTE), UTF_8)))
        .toList();
  }

  private static Throwable rebuild(String type, String cause, String message) {
    if (type.equals(UncheckedIOException.class.getName())) {
      return new UncheckedIOException(
          message, make(IOException.class, cause, message).orElse(new IOException(message)));
    }
    return make(Throwable.class, type, message)
        .filter(made -> made instanceof RuntimeException || made instanceof Error)
        .orElse(new IllegalStateException(type + ": " + message));
  }

  /** An exception of the named class, or of its nearest superclass that can be made. */
  private static <T extends Throwable> Optional<T> make(
      Class<T> kind, String name, String message) {
    Class<?> type;
    try {
      type = Class.forName(name, false, Thread.currentThread().getContextClassLoader());
    } catch (ClassNotFoundException e) {
      return Optional.empty();
    }
    for (; kind.isAssignableFrom(type); type = type.getSuperclass()) {
      for (Constructor<?> constructor : type.getDeclaredConstructors()) {
        Class<?>[] parameters = constructor.getParameterTypes();
        if (parameters.length == 1
            && parameters[0].isInstance(message)
            && constructor.trySetAccessible()) {
          try {
            return Optional.of(kind.cast(constructor.newInstance(message)));
          } catch (ReflectiveOperationException e) {
            break;
          }
        }
      }
    }
    return Optional.empty();
  }
}
