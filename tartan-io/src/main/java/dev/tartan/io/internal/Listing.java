package dev.tartan.io.internal;

import java.util.List;

/**
 * What a file holds.
 *
 * @param standsForOne whether its path names a tensor without an entry's name
 */
public record Listing(List<Entry> entries, boolean standsForOne) {
  static final Listing NONE = new Listing(List.of(), true);
}
