/** The pictures of {@code tartan layout}. */
package dev.tartan.cli.draw;
