package dev.tartan.io.internal.text;

import static java.nio.ByteOrder.LITTLE_ENDIAN;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * A block of whole lines and a place in it, moved word by word. One thread refills and reads it.
 */
public final class Cursor {
  /** Room after the text for a closing line break, and for reading eight bytes at once. */
  private static final int PADDING = 16;

  private static final long EACH_BYTE = 0x0101010101010101L;
  private static final long HIGH_BITS = EACH_BYTE << 7;
  private static final VarHandle EIGHT_BYTES =
      MethodHandles.byteArrayViewVarHandle(long[].class, LITTLE_ENDIAN);

  private byte[] bytes = new byte[PADDING];
  private int length;
  private int position;
  private int wordStart;

  public static boolean startsComment(int character) {
    return character == '%' || character == '#';
  }

  public byte[] bytes() {
    return bytes;
  }

  public int length() {
    return length;
  }

  /** Returns the bytes, grown if need be to hold {@code capacity} of them. */
  byte[] reserve(int capacity) {
    if (bytes.length < capacity + PADDING) {
      bytes = Arrays.copyOf(bytes, capacity + PADDING);
    }
    return bytes;
  }

  /** Starts on the first {@code textLength} bytes. */
  void rewind(int textLength) {
    length = textLength;
    position = 0;
    // Every loop below stops at a line break, so none has to test for the end.
    bytes[length] = '\n';
  }

  /** Moves to the next word on any line, past comments. Returns false at the end of the block. */
  boolean nextContent() {
    byte[] text = bytes;
    int at = position;
    for (; at < length; at++) {
      byte character = text[at];
      if (startsComment(character)) {
        while (!TextFile.isLineBreak(text[at])) {
          at++;
        }
      } else if (!isBlank(character) && !TextFile.isLineBreak(character)) {
        break;
      }
    }
    position = at;
    return at < length;
  }

  /** Moves to the next word on this line. Returns false if only a comment or nothing is left. */
  boolean hasWord() {
    byte[] text = bytes;
    int at = position;
    while (isBlank(text[at])) {
      at++;
    }
    position = at;
    return !TextFile.isLineBreak(text[at]) && !startsComment(text[at]);
  }

  /** Passes the word here, which then lies from {@link #wordStart} to {@link #position}. */
  void passWord() {
    wordStart = position;
    // Starting one byte on makes a stray control character part of a word, to be reported.
    int at = position + 1;
    long ends;
    while ((ends = bytesUpToSpace((long) EIGHT_BYTES.get(bytes, at))) == 0) {
      at += Long.BYTES;
    }
    position = at + (Long.numberOfTrailingZeros(ends) >>> 3);
  }

  /** Passes the word here and returns it as a whole number. */
  long integer() {
    long digits = (long) EIGHT_BYTES.get(bytes, position) ^ ('0' * EACH_BYTE);
    long others = ((digits + 0x76 * EACH_BYTE) | digits) & HIGH_BITS;
    int count = Long.numberOfTrailingZeros(others) >>> 3;
    if (count == 0 || (bytes[position + count] & 0xFF) > ' ') {
      passWord();
      return Numbers.integer(bytes, wordStart, position);
    }
    position += count;
    // Up to eight digits become pairs, fours and one number, with no branch on their count.
    digits <<= Long.SIZE - Byte.SIZE * count;
    digits = (digits * 10 + (digits >>> 8)) & 0x00FF00FF00FF00FFL;
    digits = (digits * 100 + (digits >>> 16)) & 0x0000FFFF0000FFFFL;
    return (digits * 10_000 + (digits >>> 32)) & 0xFFFFFFFFL;
  }

  /** Whether the last word passed has only digits. */
  boolean wordIsDigits() {
    return IntStream.range(wordStart, position).allMatch(i -> bytes[i] >= '0' && bytes[i] <= '9');
  }

  int wordStart() {
    return wordStart;
  }

  int position() {
    return position;
  }

  /** Returns the number of the current line within the block, counted from 1. */
  long line() {
    long line = 1;
    for (int i = 0; i < Math.min(position, length); i++) {
      line += TextFile.endsLine(i == 0 ? 0 : bytes[i - 1], bytes[i]) ? 1 : 0;
    }
    return line;
  }

  /** The lowest set bit marks the first byte that is a space or a control character. */
  private static long bytesUpToSpace(long word) {
    return (word - '!' * EACH_BYTE) & ~word & HIGH_BITS;
  }

  private static boolean isBlank(byte character) {
    return character == ' ' || character == '\t';
  }
}
