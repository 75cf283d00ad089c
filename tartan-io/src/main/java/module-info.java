import org.jspecify.annotations.NullMarked;

/** Reads and writes tensors in the formats that {@code TensorFiles} lists. */
@NullMarked
module dev.tartan.io {
  requires transitive dev.tartan;
  requires static transitive org.jspecify;
  requires aircompressor.v3;
  requires ch.randelshofer.fastdoubleparser;
  requires com.google.gson;
  requires de.siegmar.fastcsv;
  requires dev.hardwood.core;
  requires io.jhdf;
  // jHDF is an automatic module, so it cannot ask for these itself.
  requires com.ning.compress.lzf;
  requires org.apache.commons.lang3;
  requires org.slf4j;

  exports dev.tartan.io;
  exports dev.tartan.io.internal to
      dev.tartan.arrow,
      dev.tartan.cli;
}
