/** The table of elementwise operations, and the models of their CPU loops. */
@NullMarked
package dev.tartan.codegen.elementwise;

import org.jspecify.annotations.NullMarked;
