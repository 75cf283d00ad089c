/** What the tests of every module share. */
@NullMarked
package dev.tartan.testkit;

import org.jspecify.annotations.NullMarked;
