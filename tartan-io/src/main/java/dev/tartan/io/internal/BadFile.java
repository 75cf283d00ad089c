package dev.tartan.io.internal;

/** What one rank found wrong with a file. {@link FileJob} adds the name and tells the others. */
public final class BadFile extends RuntimeException {
  private static final long serialVersionUID = 1L;
  private static final int LONGEST_QUOTE = 40;

  private final String reason;
  private final long line;

  public BadFile(String reason) {
    this(0, reason);
  }

  /** A fault on a line, counted from 1. */
  public BadFile(long line, String reason) {
    super(reason);
    this.reason = reason;
    this.line = line;
  }

  public String reason() {
    return reason;
  }

  /** Returns the line, or 0 where none is to blame. */
  public long line() {
    return line;
  }

  public BadFile onLine(long number) {
    return new BadFile(number, reason);
  }

  /** Quotes a file's own text for a message: short, and with nothing that a terminal acts on. */
  public static String quote(String text) {
    String start = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
    return "'" + start.replaceAll("\\p{C}", "?") + "'";
  }
}
