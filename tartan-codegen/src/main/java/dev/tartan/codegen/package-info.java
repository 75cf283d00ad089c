/** Expands one template per loop shape into the kernels of tartan-array. */
@NullMarked
package dev.tartan.codegen;

import org.jspecify.annotations.NullMarked;
