import org.jspecify.annotations.NullMarked;

/** Exchanges arrays and tensors with Apache Arrow. */
@NullMarked
module dev.tartan.arrow {
  requires transitive dev.tartan.io;
  requires transitive org.apache.arrow.memory.core;
  requires transitive org.apache.arrow.vector;
  requires static transitive org.jspecify;
  requires static org.checkerframework.checker.qual;
  requires com.fasterxml.jackson.databind;
  requires com.github.luben.zstd_jni;
  requires flatbuffers.java;
  requires org.apache.arrow.format;
  requires org.apache.commons.compress;

  exports dev.tartan.arrow;
}
