@org.jspecify.annotations.NullMarked
package dev.tartan.internal.reduce;
